import { dirname, resolve } from "node:path";
import process from "node:process";
import { runCli } from "./lib/cli/run.ts";

// A bundle or binary has another name, and its manual is installed beside it.
const checkout = import.meta.filename?.endsWith("main.ts") ? dirname(import.meta.filename) : undefined;
const manualDir = checkout ?? resolve(process.execPath, "../../share/skillroot");

process.exitCode = await runCli(process.argv.slice(2), { env: process.env, now: () => new Date(), manualDir });
