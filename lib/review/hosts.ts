/** The hosts that a text contacts. It finds what is written plainly, and not an address that a script builds. */

export interface HostUse {
  host: string;
  offset: number;
}

/** A URL, `user@host:`, or a bare host and path after a program that fetches. */
const ADDRESS =
  /\b(?:https?|wss?|ftp|ssh|git):\/\/([^\s"'`<>()/\\?#,;|]{1,300})|\b\w{1,32}@([\w.-]{1,200}\.[a-z]{2,20}):|\b(?:curl|wget) (?:-\S{1,20} ){0,9}["']?([\w.-]{1,200}\.[a-z]{2,20})\//gi;
/** In Markdown most addresses are for reading, so one counts only on a line that contacts it. */
const CONTACTS =
  /\b(?:curl|wget|iwr|irm|invoke-\w+|(?:web)?fetch|download|upload|post|send|clone|install|requests\.\w+)\b/i;
const CODE_COMMENT = /^\s*(?:# |\/\/ |\* )/;
/** These name XML's and JSON's vocabularies, and nothing is fetched from them. */
const NAMESPACES = ["www.w3.org", "schemas.openxmlformats.org", "schemas.microsoft.com", "purl.org", "json-schema.org"];

export function hostsInCommand(command: string): HostUse[] {
  return [...hostsIn(command, () => true)];
}

export function hostsInScript(text: string): HostUse[] {
  return [...hostsIn(text, (line) => !CODE_COMMENT.test(line))];
}

export function hostsInProse(text: string): HostUse[] {
  return [...hostsIn(text, (line) => CONTACTS.test(line.replace(/:\/\/\S*/g, "")))];
}

function* hostsIn(text: string, counts: (line: string) => boolean): Generator<HostUse> {
  // A backslash goes on with a command on the next line.
  for (const { 0: line, index } of text.replaceAll("\\\n", "  ").matchAll(/.+/g)) {
    const addresses = [...line.matchAll(ADDRESS)];
    for (const { 1: url, 2: login, 3: bare, index: at } of addresses.length > 0 && counts(line) ? addresses : []) {
      // What stands before an `@` is a user's name, however much it looks like a host.
      const host = (url ?? login ?? bare).replace(/^.*@/, "").replace(/(?::[^\]]*|[.*]+)$/, "").toLowerCase();
      if (host && !NAMESPACES.includes(host)) yield { host, offset: index + at };
    }
  }
}
