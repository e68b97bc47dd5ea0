/** A real temporary folder for each test, in which `proj` is the working folder and `home` is home. */

import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import process from "node:process";
import { type CatalogOptions, type Diagnostic, loadCatalog } from "../../lib/mod.ts";

export const IS_WINDOWS = process.platform === "win32";

export function manifest(name: string, description = "Makes tea.", extra = "", body = "Boil water.") {
  return `---\nname: ${name}\ndescription: ${description}\n${extra}---\n${body}\n`;
}

export const names = (items: readonly { name: string }[]) => items.map(({ name }) => name);

/** The codes of the warnings and errors, in order. */
export const codes = ({ diagnostics }: { diagnostics: readonly Diagnostic[] }) =>
  diagnostics.filter(({ severity }) => severity !== "info").map(({ code }) => code);

/** Asserts the keys of `expected`, and ignores the rest. */
export function assertHas(actual: object | null | undefined, expected: object) {
  const record: Record<string, unknown> = { ...actual };
  assert.deepEqual(Object.fromEntries(Object.keys(expected).map((key) => [key, record[key]])), expected);
}

export class Sandbox {
  readonly top = realpathSync.native(mkdtempSync(join(tmpdir(), "skillroot-")));
  env: Record<string, string> = { HOME: this.at("home"), USERPROFILE: this.at("home") };

  constructor() {
    this.mkdir("proj");
    this.mkdir("home");
  }

  [Symbol.dispose]() {
    rmSync(this.top, { recursive: true, force: true });
  }

  at(path: string) {
    return join(this.top, path);
  }

  mkdir(path: string) {
    mkdirSync(this.at(path), { recursive: true });
    return this.at(path);
  }

  remove(path: string) {
    rmSync(this.at(path), { recursive: true });
  }

  /** Writes text, bytes, or any other value as JSON. */
  write(path: string, content: unknown) {
    this.mkdir(dirname(path));
    const isRaw = typeof content === "string" || content instanceof Uint8Array;
    writeFileSync(this.at(path), isRaw ? content : JSON.stringify(content));
    return this.at(path);
  }

  skill(
    folder: string,
    { name = basename(folder), description = "Makes tea.", extra = "", body = "Boil water." } = {},
  ) {
    return this.write(`${folder}/SKILL.md`, manifest(name, description, extra, body));
  }

  skills(parent: string, ...folders: string[]) {
    return folders.map((folder) => this.skill(`${parent}/${folder}`));
  }

  link(path: string, target: string) {
    this.mkdir(dirname(path));
    symlinkSync(target, this.at(path));
    return this.at(path);
  }

  checkout(folder: string, version = "1.0.0", name = "prometheus-skill-pack") {
    this.write(`${folder}/.claude-plugin/plugin.json`, { name, version });
    return this.mkdir(`${folder}/skills`);
  }

  catalog(options: CatalogOptions = {}) {
    return loadCatalog({ cwd: this.at("proj"), env: this.env, now: () => new Date(2030, 0, 2), ...options });
  }

  /** Asserts exactly these skills and exactly these warnings, each in order. */
  loads(skills: string[], warnings: string[] = [], options: CatalogOptions = {}) {
    const catalog = this.catalog(options);
    assert.deepEqual({ skills: names(catalog.skills), warnings: codes(catalog) }, { skills, warnings });
    return catalog;
  }
}

type Body = (box: Sandbox) => unknown;

export function test(name: string, body: Body, ignore = false) {
  Deno.test({ name, ignore }, async () => {
    using box = new Sandbox();
    await body(box);
  });
}

/** For links, pipes, permissions, shells, and names that Windows forbids. */
export function posixTest(name: string, body: Body) {
  test(name, body, IS_WINDOWS);
}

/** For what also needs `/dev/full`, or a file system that tells letter case apart and takes any bytes in a name. */
export function linuxTest(name: string, body: Body) {
  test(name, body, process.platform !== "linux");
}
