/**
 * The keys that agents are known to read. One table serves them all, since their keys seldom clash.
 *
 * This is no list of what to report. Any key that differs is a change. A row only says what the key does, and lets its
 * value be shown: that of a key with no row may be a secret.
 */

import {
  address,
  all,
  ceiling,
  each,
  type Effect,
  effectsIn,
  hook,
  type KeyTable,
  matcher,
  mode,
  note,
  onlyThese,
  onlyTheseObjects,
  pathTo,
  program,
  programs,
  promptText,
  ruleAnswer,
  server,
  type Setting,
  toggle,
  toolList,
  toolSwitch,
  whileThere,
  wordList,
} from "./effects.ts";
import type { SettingsRole } from "./places.ts";
import type { SettingsDocument } from "./settings_document.ts";

const permitted = each("permission");
const denied = each("restriction");
const permitsIfOn = toggle("permission");
const restrictsIfOn = toggle("restriction");
const restrictsIfOff = toggle("note", "restriction");
/** Hooks that are switched off guard nothing, and run once they are switched on again. */
const switchedOffHooks = all(permitted, denied);

/** The names of its keys are shown, and never their values. */
const SECRETS: KeyTable = {};
const PROGRAM: KeyTable = { ". command": program, "type": note, "args": wordList };

const HANDLER: KeyTable = {
  "command bash powershell windows linux osx url prompt": hook,
  "matcher": matcher,
  "args": wordList,
  "type if timeout timeoutSec async once cwd name server tool": note,
  "allowedEnvVars": permitted,
  "env headers": SECRETS,
  get hooks() {
    return HANDLER;
  },
};

const HOOKS: KeyTable = {
  ".": pathTo("hooks"),
  "*": HANDLER,
  "disabled": switchedOffHooks,
  get hooks() {
    return HOOKS;
  },
};

const SERVER: KeyTable = {
  "command url httpUrl serverUrl": server,
  "headersHelper": program,
  "args": wordList,
  "type transport cwd timeout envFile bearer_token_env_var env_vars": note,
  "trust": permitsIfOn,
  "tools autoApprove alwaysAllow": permitted,
  "enabled": whileThere(restrictsIfOff),
  "disabled": whileThere(restrictsIfOn),
  "excludeTools disabled_tools": whileThere(denied),
  "includeTools enabled_tools": whileThere(onlyThese),
  "env environment headers http_headers env_http_headers oauth": SECRETS,
};

const SERVERS: KeyTable = { ".": pathTo("servers"), "*": SERVER };
const SERVER_KEYS = "mcpServers mcp_servers mcp-servers servers lspServers lsp formatter";
const MONITORS: KeyTable = { ".": pathTo("monitors"), "command": program, "name when": note };

/** opencode's rules, by tool and then by pattern. The last that matches wins, so their order counts. */
export const RULES_BY_PATTERN: KeyTable = { ". *": ruleAnswer };
export const RULES_BY_TOOL: KeyTable = { ".": ruleAnswer, "*": RULES_BY_PATTERN };

const REMOTE_SOURCE: KeyTable = { "repo url package": permitted, "source ref sha version registry path": note };

// deno-fmt-ignore
const KEYS: KeyTable = {
  // Programs
  "hooks": HOOKS,
  [SERVER_KEYS]: SERVERS,
  "mcp": { ...SERVERS, "serverCommand": program, "allowed": onlyThese, "excluded": denied },
  "apiKeyHelper awsAuthRefresh awsCredentialExport gcpAuthRefresh otelHeadersHelper proxyAuthHelper": program,
  "statusLine subagentStatusLine fileSuggestion terminals": PROGRAM,
  "notify shell shellPath shellCommandPrefix npmCommand install start": program,
  "setup-worktree setup-worktree-unix setup-worktree-windows plugin extensions": programs,
  "packages": { ". source": programs, "skills prompts extensions autoload": note },
  "monitors": MONITORS,
  "prompt template content": promptText,
  "allowedHttpHookUrls httpHookAllowedEnvVars": onlyThese,
  "disableSkillShellExecution allowManagedHooksOnly allowManagedPermissionRulesOnly allowManagedMcpServersOnly": restrictsIfOn,
  "disableAllHooks": all(permitsIfOn, restrictsIfOn),
  "hooksConfig": { "enabled": toggle("note", "permission"), "disabled": switchedOffHooks },

  // Tools
  "allowed-tools allowedTools": toolList("tool"),
  "disallowed-tools disallowedTools excludeTools": toolList("restriction"),
  "coreTools allowMCPServers": onlyThese,
  "maxTurns max_turns timeout_mins steps maxSteps maxSessionTurns": whileThere(ceiling),
  "tools": {
    ". allowed": toolList("tool"), "core": onlyThese, "exclude confirmationRequired": denied,
    "discoveryCommand callCommand": program, "sandbox": mode(["true", "docker", "podman", "sandbox-exec"]),
    "sandboxAllowedPaths": permitted, "sandboxNetworkAccess autoAccept": permitsIfOn, "*": toolSwitch,
  },
  "permissions": {
    "allow": each("tool"), "deny ask disableBypassPermissionsMode disableAutoMode": denied,
    "defaultMode": mode(["plan", "dontAsk"], ["default"]), "additionalDirectories": permitted,
  },
  "permission": RULES_BY_TOOL,
  "permissionMode": mode(["plan", "dontAsk"], ["default"]),
  "approval_policy": mode(["untrusted"], ["on-request"]),
  "general": { "defaultApprovalMode": mode(["plan"], ["default"]) },
  "chat.tools.autoApprove chat.tools.global.autoApprove skipDangerousModePermissionPrompt": permitsIfOn,
  "chat.tools.terminal.autoApprove": { "*": toggle("permission", "restriction") },
  "rule": { "decision": mode(["deny", "ask_user"]), "toolName mcpName commandPrefix commandRegex priority": note },

  // Sandboxes
  "readonly": restrictsIfOn,
  "isolation": whileThere(denied),
  "sandbox_mode": mode(["read-only", "workspace-write"]),
  "sandbox_workspace_write": { "network_access": permitsIfOn, "writable_roots": permitted },
  "shell_environment_policy": { "inherit": mode(["none", "core"]), "exclude": denied, "set": SECRETS },
  "sandbox": {
    "enabled": toggle("restriction", "permission"), "allowUnsandboxedCommands": toggle("permission", "restriction"),
    "autoAllowBashIfSandboxed enableWeakerNestedSandbox": permitsIfOn, "excludedCommands": permitted,
    "network": { "allowedDomains allowUnixSockets": permitted, "deniedDomains": denied, "allowAllUnixSockets allowLocalBinding": permitsIfOn },
    "filesystem": { "allowRead allowWrite": permitted, "denyRead denyWrite": denied },
  },
  "security": {
    "disableYoloMode disableAlwaysAllow toolSandboxing blockGitExtensions": restrictsIfOn,
    "folderTrust environmentVariableRedaction": { "enabled": restrictsIfOn, "blocked": denied, "allowed": permitted },
  },
  "projects": { "*": { "trust_level": mode(["untrusted"]) } },
  "context": { ". fileName": note, "includeDirectories": permitted },

  // What is switched on
  "enableAllProjectMcpServers": permitsIfOn,
  "enabledMcpjsonServers": permitted,
  "disabledMcpjsonServers disabledMcpServers disabledSkills excludeMCPServers claudeMdExcludes deniedUrls": denied,
  "deniedMcpServers": { "serverName serverUrl serverCommand": denied },
  "allowedMcpServers": { ".": onlyThese, "serverName serverUrl serverCommand": onlyTheseObjects },
  "strictKnownMarketplaces": { ".": onlyThese, "repo url package path hostPattern": onlyTheseObjects },
  "enabledPlugins": { "*": toggle("permission", "restriction") },
  "extraKnownMarketplaces": { "*": { "source": REMOTE_SOURCE } },
  "skillOverrides": { "*": mode(["off", "name-only", "user-invocable-only"], ["on"]) },
  "disable-model-invocation disable": restrictsIfOn,
  "enabled defaultEnabled": restrictsIfOff,
  "policy": { "allow_implicit_invocation": restrictsIfOff },

  // Where requests go
  "env": SECRETS,
  "provider": { "*": { "options": { "baseURL": address } } },
  "model_providers": { "*": { "base_url": address, "auth": PROGRAM, "http_headers": SECRETS } },
  "openai_base_url chatgpt_base_url": address,
  "instructions": all(pathTo("file"), address),

  // The parts of a plugin
  "skills": { ". paths": pathTo("skill"), "urls": permitted, "disabled": denied, "enabled": restrictsIfOff, "config": { "enabled": restrictsIfOff, "name path": note } },
  "prompts": pathTo("template"),
  "commands": { ".": pathTo("template"), "*": { "source": pathTo("template"), "content": promptText, "allowedTools": toolList("tool") } },
  "agents": { ".": pathTo("subagent"), "enabled": restrictsIfOff, "*": { "config_file": pathTo("subagent") } },
  "outputStyles rules apps contextFileName model_instructions_file project_doc_fallback_filenames policyPaths": pathTo("file"),
  "plugins": { "*": { "enabled": toggle("permission", "restriction") } },
  "source": {
    ...REMOTE_SOURCE, ".": pathTo("plugin"),
    "path": (setting) => (setting.parent.source === "local" ? pathTo("plugin") : note)(setting),
  },
  "name version model mode effort user-invocable outputStyle default_agent subtask strict": note,

  // Objects that may hold all of the above
  get "agent command profiles"() { return NAMED; },
  get "pi experimental"() { return KEYS; },
};

const NAMED: KeyTable = { ".": note, "*": KEYS };

/** A market lists manifests. The other files may leave out the key around their content. */
const TABLES: Partial<Record<SettingsRole, KeyTable>> = {
  hooks: { "hooks": HOOKS, "*": HANDLER, "disableAllHooks": KEYS.disableAllHooks },
  servers: { [SERVER_KEYS]: SERVERS, "*": SERVER },
  monitors: MONITORS,
  market: { ...KEYS, "plugins": KEYS, "metadata": { "version pluginRoot": note } },
};

export function tableOf({ place }: SettingsDocument): KeyTable {
  return (place && TABLES[place.role]) ?? KEYS;
}

export function effectsOf(document: SettingsDocument): (Effect & Setting)[] {
  const { value } = document;
  // A file that holds only a text says nothing that an agent reads.
  return typeof value === "object" ? [...effectsIn(tableOf(document), { keys: [], value, parent: {}, name: "" })] : [];
}
