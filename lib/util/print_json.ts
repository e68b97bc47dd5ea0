/** JSON as every command prints it. */

/** Indentation multiplies the size of a value by its depth. No real frontmatter reaches this. */
const DEEPEST_INDENTED = 10;
/** YAML aliases make a few lines into many values. The list of 20,000 usual skills has fewer than this. */
const MOST_VALUES_INDENTED = 1_000_000;

/** Indented, unless it is too deep or too large for that. */
export function prettyJson(value: unknown, isIndented: boolean = isWorthIndenting(value)): string {
  return wellFormed(JSON.stringify(value, null, isIndented ? 2 : 0));
}

export function jsonLine(value: unknown): string {
  return wellFormed(JSON.stringify(value));
}

/** `JSON.stringify` escapes a surrogate only if it is alone, and jq and others refuse such an escape. */
function wellFormed(json: string): string {
  if (!json.includes("\\ud")) return json;
  return json.replace(/\\(?:\\|ud[89a-f][\da-f]{2})/g, (escape) => escape === "\\\\" ? escape : "\ufffd");
}

function isWorthIndenting(whole: unknown): boolean {
  let values = 0;
  const fits = (value: unknown, depth: number): boolean => {
    if (++values > MOST_VALUES_INDENTED) return false;
    if (typeof value !== "object" || value === null) return true;
    return depth < DEEPEST_INDENTED && Object.values(value).every((part) => fits(part, depth + 1));
  };
  return fits(whole, 0);
}
