import { review } from "../../review/review.ts";
import { usageError } from "../../util/diagnostic.ts";
import { addDiagnostics, type Invocation, openConfig, type Outcome } from "../invocation.ts";
import { blocks, wrap } from "../layout.ts";
import { reviewAsMarkdown, reviewAsText, reviewTotals } from "../reports/review.ts";

export function run(invocation: Invocation): Outcome {
  const { host, args, flags } = invocation;
  const isMarkdown = flags.reviewFormat === "markdown";
  if (flags.json && isMarkdown) throw usageError(host.cwd, "--json and --format markdown conflict.", "Give only one.");
  const result = review(openConfig(invocation), args, flags.against);
  const { diagnostics, ...facts } = result;
  addDiagnostics(invocation, diagnostics);
  return {
    json: () => facts,
    text(screen) {
      const report = isMarkdown ? reviewAsMarkdown(result, host.cwd) : reviewAsText(screen, result);
      return blocks(...report, wrap(screen, reviewTotals(result)));
    },
  };
}
