/** Finds the keys that `JSON.parse` would merge. A parser that reports them takes many times as long over a request. */

export interface WrittenKey {
  /** A key of the object, or that and a key of its value. */
  keys: string[];
  /** Where its value starts, but for any whitespace. */
  valueAt: number;
}

/** The keys of the top two levels, in order. `json` must be a valid object. */
export function writtenKeys(json: string): WrittenKey[] {
  const found: WrittenKey[] = [];
  const marks = /["{}[\]:]/g;
  let [depth, outer, start, end] = [0, "", 0, 0];
  for (let mark; (mark = marks.exec(json));) {
    if (mark[0] === '"') {
      [start, end] = [mark.index, endOfString(json, mark.index)];
      marks.lastIndex = end;
    } else if (mark[0] !== ":") depth += "{[".includes(mark[0]) ? 1 : -1;
    else if (depth <= 2) {
      const key: string = JSON.parse(json.slice(start, end));
      if (depth === 1) outer = key;
      found.push({ keys: depth === 1 ? [key] : [outer, key], valueAt: marks.lastIndex });
    }
  }
  return found;
}

function endOfString(json: string, start: number): number {
  for (let quote = json.indexOf('"', start + 1);; quote = json.indexOf('"', quote + 1)) {
    let backslashes = 0;
    while (json[quote - backslashes - 1] === "\\") backslashes++;
    if (backslashes % 2 === 0) return quote + 1;
  }
}
