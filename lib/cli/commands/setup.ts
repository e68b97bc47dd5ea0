/** `sources`, `pack` and `trust`: where a load looks, which pack it takes, and what the project may supply. */

import { readPackExtras } from "../../agents/pi/pack.ts";
import { unreadAgents, unreadAgentsNote } from "../../explain/unloaded.ts";
import { DISK } from "../../fs/file_system.ts";
import type { Catalog } from "../../load/catalog.ts";
import { type Fate, type InstructionFile, isItem, ofKind } from "../../load/entry.ts";
import { type PackSource, type Source, SOURCE_KINDS, type SourceKind } from "../../load/profile.ts";
import { findPlaces } from "../../trust/places.ts";
import { recordTrust, trustStorePath } from "../../trust/store.ts";
import { describeTrust, Trust } from "../../trust/trust.ts";
import { type Report, usageError } from "../../util/diagnostic.ts";
import { prettyJson } from "../../util/print_json.ts";
import { groupBy } from "../../util/values.ts";
import { addDiagnostics, type Invocation, openCatalog, type Outcome } from "../invocation.ts";
import { blocks, type Cell, heading, table, wrap } from "../layout.ts";
import { safeLine, type Screen } from "../terminal.ts";

const TITLES: Record<SourceKind, string> = {
  skills: "Skills, highest first",
  templates: "Templates",
  subagents: "Subagents",
  extensions: "Extensions (reported, never loaded)",
};

export function runSources(invocation: Invocation): Outcome {
  const catalog = openCatalog(invocation);
  const { sources, trust, agents } = catalog.store.layout;
  const choice = agents.get("pi")?.choice?.reason;
  const note = unreadAgentsNote(catalog);
  const kinds = SOURCE_KINDS.filter((kind) =>
    kind === "skills" || kind === "templates" || sources.some((source) => source.kind === kind)
  );
  return {
    json: () => ({
      sources: sources.map(({ kind, scope, path, agent, reader }) => ({
        kind,
        scope,
        path,
        exists: reader.fs.exists(path),
        agent,
      })),
      systemPrompt: catalog.systemPrompt?.path ?? null,
      appendSystemPrompt: catalog.appendSystemPrompt?.path ?? null,
      contextFiles: catalog.contextFiles.map(({ path }) => path),
      trusted: trust.decision.level !== "untrusted",
      choice: choice ?? null,
      otherAgents: unreadAgents(catalog),
    }),
    text: (screen) =>
      blocks(
        ...kinds.map((kind) => section(screen, TITLES[kind], sourceRows(screen, catalog, kind))),
        section(screen, "Instruction files", instructionRows(screen, catalog)),
        choice ? wrap(screen, `--as auto: ${choice}`) : [],
        wrap(screen, screen.prose(describeTrust(trust.decision))),
        note ? wrap(screen, screen.prose(note)) : [],
      ),
  };
}

function section(screen: Screen, title: string, rows: Cell[][]): string[] {
  return [heading(screen, title), ...rows.length > 0 ? table(screen, rows, "wrap") : ["  none"]];
}

function sourceRows(screen: Screen, catalog: Catalog, kind: SourceKind): Cell[][] {
  const found = groupBy(catalog.store.entries.filter(isItem), ({ source }) => source.path);
  const state = ({ path, agent, mayRepeat }: Source): string => {
    if (kind === "extensions") return "exists";
    const own = found.get(path)?.filter(({ source }) => source.agent === agent && source.kind === kind) ?? [];
    const count = (...fates: Fate[]): number => own.filter(({ fate }) => fates.includes(fate)).length;
    const repeated = mayRepeat ? count("alias", "shadowed") : 0;
    return `${count("active")} active${repeated > 0 ? `, ${repeated} found above` : ""}`;
  };
  return catalog.store.layout.sources.filter((source) => source.kind === kind).map((source): Cell[] => {
    const path = screen.prose(source.path);
    if (source.reader.fs.exists(source.path)) return [source.scope, { text: state(source), style: "green" }, path];
    return [source.scope, "absent", path].map((text) => ({ text, style: "dim" }));
  });
}

function instructionRows(screen: Screen, { systemPrompt, appendSystemPrompt, contextFiles, store }: Catalog): Cell[][] {
  const passedOver = ofKind(store.entries, "instructions").filter(({ fate, source, problem }) =>
    fate === "skipped" && !problem && source.fills !== undefined && store.layout.agents.get("pi")?.choice?.addsOthers
  );
  const row = (role: string, file?: InstructionFile): Cell[][] =>
    file ? [[file.scope, role, screen.prose(file.path)]] : [];
  return [
    ...row("system", systemPrompt),
    ...row("append", appendSystemPrompt),
    ...contextFiles.flatMap((file) => row("context", file)),
    ...passedOver.map(({ path, source, reason }): Cell[] =>
      [source.scope, "not read", `${screen.prose(path)}: ${screen.prose(reason!)}`].map((text) => ({
        text,
        style: "dim",
      }))
    ),
  ];
}

const BECAUSE: Record<PackSource, string> = {
  flag: "named by --pack",
  env_override: "named by UAR_BUILTIN_SKILLS_DIR",
  sibling_checkout: "at PROMETHEUS_SKILL_SYSTEM_DIR, or beside this folder",
  installed_plugin: "the highest version installed",
  embedded_submodule: "in this folder's crates",
};

export function runPack(invocation: Invocation): Outcome {
  const catalog = openCatalog(invocation);
  const { pack, skills, store: { layout } } = catalog;
  const extraRoots = layout.pack?.extraRoots ?? [];
  const { mcpServers, unsupportedHooks, diagnostics } = readPackExtras(catalog);
  addDiagnostics(invocation, diagnostics);
  const mcpConfig = invocation.flags.mcpConfig ? { mcpServers } : undefined;
  return {
    json: () => ({ pack, extraRoots, mcpServers: Object.keys(mcpServers), unsupportedHooks, mcpConfig }),
    text(screen) {
      if (mcpConfig) return `${screen.document(prettyJson(mcpConfig))}\n`;
      const row = (label: string, values: string[], note: string = ""): Cell[][] =>
        values.length === 0 ? [] : [[{ text: label, style: "dim" }, screen.prose(values.join(", ") + note)]];
      const active = skills.filter(({ scope }) => scope === "pack").length;
      const title = pack
        ? [heading(screen, safeLine(`${pack.name ?? "Unnamed pack"} ${pack.version ?? ""}`.trim()))]
        : wrap(screen, "No pack was found. Name one with --pack or UAR_BUILTIN_SKILLS_DIR.");
      const rows = [
        ...pack ? [...row("root", [pack.root]), ...row("source", [pack.source], ` (${BECAUSE[pack.source]})`)] : [],
        ...row("extra roots", extraRoots),
        ...pack || extraRoots.length > 0 ? row("skills", [`${active} active`]) : [],
        ...row("MCP servers", Object.keys(mcpServers), " (not started; see --mcp-config)"),
        ...row("hooks", unsupportedHooks, " (not supported)"),
      ];
      return blocks([...title, ...table(screen, rows, "wrap")]);
    },
  };
}

export async function runTrust(invocation: Invocation): Promise<Outcome> {
  const { host, flags, args: [action] } = invocation;
  const folder = DISK.canonical(host.cwd);
  const report: Report = (finding) => invocation.diagnostics.push(finding);
  const places = findPlaces(DISK, host, report);
  const [userFolder] = places.userFolders;
  const store = userFolder ? trustStorePath(userFolder) : null;
  if (action) {
    if (!store) {
      throw usageError(host.cwd, "There is no user folder to record it in.", "Set HOME or RPI_CODING_AGENT_DIR.");
    }
    await recordTrust(store, folder, action === "forget" ? undefined : action === "allow");
  }

  // What was recorded may not be what holds: a variable, or the other user folder's store, can outrank it.
  const trust = new Trust(DISK, host, places, flags.approve, report).decision;
  return {
    json: () => ({
      folder,
      store,
      trusted: trust.level !== "untrusted",
      approved: trust.level === "approved",
      decidedBy: trust.decidedBy,
    }),
    text(screen) {
      const done = action
        ? `${action === "forget" ? "Nothing is now recorded" : `Recorded "${action}"`} for ${folder}. `
        : "";
      return blocks(wrap(screen, screen.prose(done + describeTrust(trust))));
    },
  };
}
