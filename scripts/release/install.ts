/** Usage: deno task install --prefix DIR [--with bun|deno] */

import { join } from "node:path";
import { parseArgs } from "node:util";
import { BINARY, bundle, typedPath } from "../toolchain.ts";
import { thirdPartyNotices } from "./notices.ts";
import { compile, compilerNamed, executableName, platformNamed, THIS_PLATFORM } from "./platforms.ts";
import { stage } from "./stage.ts";

const { values } = parseArgs({
  args: Deno.args,
  options: { prefix: { type: "string" }, with: { type: "string", default: "bun" } },
});
if (!values.prefix) throw new Error("Say where to install with --prefix DIR, such as --prefix ~/.local.");
const [prefix, platform, compiler] = [
  typedPath(values.prefix),
  platformNamed(THIS_PLATFORM),
  compilerNamed(values.with),
];
const binary = compiler === "bun" ? BINARY : join(BINARY, "../deno", executableName(platform));

bundle();
compile(compiler, platform, binary);
stage(prefix, binary, platform, thirdPartyNotices(compiler));
console.log(`Installed ${join(prefix, "bin", executableName(platform))}`);
