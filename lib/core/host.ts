import { resolve } from "node:path";
import process from "node:process";

/** All that skillroot knows of its surroundings, apart from the file system. */
export interface Host {
  /** An absolute path. */
  readonly cwd: string;
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly now: () => Date;
  /** Where skillroot's own manual would be, if it was shipped. */
  readonly manualDir?: string;
}

/** This process's surroundings, with any part replaced. */
export function createHost({ cwd = ".", env = process.env, now, manualDir }: Partial<Host> = {}): Host {
  return { cwd: resolve(cwd), env, now: now ?? (() => new Date()), manualDir };
}

/** An empty variable counts as unset. */
export function variable(host: Host, name: string): string | undefined {
  return host.env[name] || undefined;
}

export function homeOf(host: Host): string | undefined {
  const home = variable(host, process.platform === "win32" ? "USERPROFILE" : "HOME");
  return home && resolve(host.cwd, home);
}

/** A path as a person typed it. `~/` is expanded here because callers that are not shells leave it as it is. */
export function resolveTyped(host: Host, typed: string, base: string = host.cwd): string {
  const home = /^~(?:$|[\\/])/.test(typed) && homeOf(host);
  return home ? resolve(home, `.${typed.slice(1)}`) : resolve(base, typed);
}

export function pathVariable(host: Host, name: string): string | undefined {
  const value = variable(host, name);
  return value && resolveTyped(host, value);
}
