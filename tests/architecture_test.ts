import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { withSlashes } from "../lib/util/paths.ts";
import { ROOT } from "../scripts/toolchain.ts";

const SOURCES = new Map(
  readdirSync(join(ROOT, "lib"), { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(".ts"))
    .map((file) => [withSlashes(file), readFileSync(join(ROOT, "lib", file), "utf8").replace(/\/\*\*.*?\*\//gs, "")]),
);

function importsOf(file: string) {
  return Array.from(
    SOURCES.get(file)!.matchAll(/(?:from |import\()"(\.[^"]+)"/g),
    ([, path]) => posix.join(file, "..", path),
  );
}

Deno.test("imports follow the order of the folders in docs/dev/architecture.md, and form no cycle", () => {
  const page = readFileSync(join(ROOT, "docs/dev/architecture.md"), "utf8");
  const layers = ["mod.ts", ...Array.from(page.matchAll(/^\| `([a-z]+)` /gm), ([, folder]) => folder)];
  const layerOf = (file: string) => layers.indexOf(file.split("/")[0]);
  const done = new Set<string>();
  const visit = (file: string, trail: string[]) => {
    assert.ok(!trail.includes(file), `a cycle: ${[...trail, file].join(" > ")}`);
    if (done.has(file)) return;
    for (const imported of importsOf(file)) {
      assert.ok(layerOf(file) >= 0 && layerOf(imported) >= layerOf(file), `${file} imports ${imported}`);
      visit(imported, [...trail, file]);
    }
    done.add(file);
  };
  for (const file of SOURCES.keys()) visit(file, []);
});

const matching = (pattern: RegExp) => [...SOURCES].filter(([, source]) => pattern.test(source)).map(([file]) => file);

Deno.test("only fs/ touches the file system, and only a reader opens a file that was found", () => {
  const importsFs = /^import (?!type )[^;]*"(?:node:)?fs(?:\/promises)?"|(?:import|getBuiltinModule)\("(?:node:)?fs/m;
  assert.deepEqual(matching(importsFs).filter((file) => !file.startsWith("fs/")), ["cli/terminal.ts"]);
  assert.deepEqual(matching(/\b(?:readSync|readFileSync|readFile|createReadStream)\(/), ["fs/disk.ts"]);
  assert.deepEqual(matching(/\b(?:fs|DISK)\.read\(/).sort(), ["catalog/output.ts", "fs/reader.ts"]);
});

Deno.test("loading uses only the file system that it is given, and resolving uses none", () => {
  const isCore = (file: string) => /^(?:parse|match|load|agents)\//.test(file) && file !== "load/config.ts";
  assert.deepEqual(matching(/\bDISK\b/).filter(isCore), []);
  assert.deepEqual(matching(/^let /m).filter(isCore), []);
  for (const file of ["load/resolve.ts", "load/filter.ts"]) assert.doesNotMatch(SOURCES.get(file)!, /\bfs\b|reader/i);
});

Deno.test("a type's name means one type, and an exported name one thing", () => {
  const declared = /^(?:export (?:async )?(?:function\*?|const)|(?:export )?(?:interface|type|class)) (\w+)/gm;
  const names = [...SOURCES].filter(([file]) => !file.startsWith("cli/commands/"))
    .flatMap(([, source]) => [...new Set(Array.from(source.matchAll(declared), ([, name]) => name))]);
  assert.deepEqual(names.filter((name, at) => names.indexOf(name) !== at), []);
});

Deno.test("lib/ uses neither runtime's own API, and each stand-in library has one importer", () => {
  assert.deepEqual(matching(/\b(?:Deno|Bun)\.[a-z]/), []);
  assert.deepEqual(matching(/from "(?:js-yaml|commander)"/), ["cli/command_line.ts", "parse/yaml.ts"]);
});
