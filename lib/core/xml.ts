const ENTITIES: Record<string, string> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  "\t": "&#9;",
  "\n": "&#10;",
  "\r": "&#13;",
};

// deno-lint-ignore no-control-regex
const NEEDS_CARE = /[&<>\0-\x08\v-\x1f\ud800-\udfff\ufffe\uffff]/g;

/** Text for an XML element. Characters that XML forbids, lone surrogates among them, are dropped. */
export function xmlText(text: string): string {
  const isInPair = (offset: number): boolean =>
    text.codePointAt(offset)! > 0xffff || text.codePointAt(offset - 1)! > 0xffff;
  return text.replace(NEEDS_CARE, (found, offset: number) => ENTITIES[found] ?? (isInPair(offset) ? found : ""));
}

/** Text for a double-quoted XML attribute, where a parser would turn raw tabs and newlines into spaces. */
export function xmlAttribute(text: string): string {
  return xmlText(text).replace(/["\t\n]/g, (found) => ENTITIES[found]);
}
