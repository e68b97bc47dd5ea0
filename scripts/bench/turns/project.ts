/** A scratch project for conversations to run in, with the Python module installed beside it. */

import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { ConversationOptions } from "../../../lib/mod.ts";
import { BINARY, ROOT } from "../../toolchain.ts";
import { LineProcess } from "./line_process.ts";

export const RULE = "Keep the API stable.";

export class Project {
  readonly top = realpathSync(mkdtempSync(join(tmpdir(), "skillroot-bench-")));

  constructor() {
    this.write("shop/.git/HEAD", "ref: refs/heads/main\n");
    this.write("shop/api/AGENTS.md", RULE);
    this.write("shop/.claude/agents/helper.md", "---\nname: helper\ndescription: Helps.\n---\nYou help.\n");
    mkdirSync(join(this.top, "site/bin"), { recursive: true });
    symlinkSync(BINARY, join(this.top, "site/bin/skillroot"));
    symlinkSync(join(ROOT, "python/skillroot"), join(this.top, "site/skillroot"));
  }

  write(path: string, text: string): string {
    mkdirSync(dirname(join(this.top, path)), { recursive: true });
    writeFileSync(join(this.top, path), text);
    return join(this.top, path);
  }

  options(more: ConversationOptions): ConversationOptions {
    return { cwd: join(this.top, "shop"), scope: ["project"], ...more };
  }

  /** Runs one of the scripts in this folder. */
  python(script: string): LineProcess {
    const command = ["python3", "-B", join(import.meta.dirname!, script)];
    return new LineProcess(command, { PYTHONPATH: join(this.top, "site") });
  }

  [Symbol.dispose](): void {
    rmSync(this.top, { recursive: true });
  }
}
