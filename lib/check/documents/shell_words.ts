/** A command line, split as a shell would split it. Nothing is expanded. */

const TOKEN = /(?:"[^"]*"|'[^']*'|\\[^]|\$\([^()]*\)|[^\s;|&<>()"'\\])+|&&|\|\||[;|&<>()\n]/g;

/** Its words without their quotes, and the operators between them. */
export function shellWords(line: string): string[] {
  const unquoted = (word: string): string => word.replace(/"([^"]*)"|'([^']*)'|\\([ "'])/g, "$1$2$3");
  return Array.from(line.matchAll(TOKEN), ([word]) => unquoted(word));
}
