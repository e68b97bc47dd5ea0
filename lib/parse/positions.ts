/**
 * Where each key of a settings file is. The TOML library keeps no positions, and frontmatter that had to be repaired has
 * none, so those two are read by their lines. A key inside brackets or braces is then placed at the key around it.
 */

import { type Node, parseTree } from "jsonc-parser";

/** The way to a value. A number is a place in a list. */
export type KeyPath = readonly (string | number)[];

export interface KeyPosition {
  offset: number;
  length: number;
  children: Map<string | number, KeyPosition>;
}

const TOML_NAME = /"([^"]*)"|'([^']*)'|[\w-]+/g;
const TOML_LINE = /^([ \t]*)(\[{0,2})((?:[\w. \t-]|"[^"\n]*"|'[^'\n]*'){1,500})[=\]]/gm;
const YAML_LINE = /^( *)(- +)?(?:(["']?)([^\s"'#[{][^\n"':]{0,200})\3:(?!\S))?/gm;

function positionAt(offset: number, length: number = 0): KeyPosition {
  return { offset, length, children: new Map() };
}

function childOf(parent: KeyPosition, key: string | number, offset: number, length?: number): KeyPosition {
  if (!parent.children.has(key)) parent.children.set(key, positionAt(offset, length));
  return parent.children.get(key)!;
}

/** Of text that `parseJson` has accepted, and that is therefore not too deep. */
export function jsonPositions(text: string): KeyPosition {
  const placed = (node: Node | undefined, at: Pick<Node, "offset" | "length">): KeyPosition => {
    const position = positionAt(at.offset, at.length);
    node?.children?.forEach((child, index) => {
      const [key, value] = child.type === "property" ? child.children! : [];
      position.children.set(key?.value ?? index, key ? placed(value, key) : placed(child, child));
    });
    return position;
  };
  return placed(parseTree(text, [], { allowTrailingComma: true }), { offset: 0, length: 0 });
}

export function tomlPositions(text: string): KeyPosition {
  const root = positionAt(0);
  let table = root;
  for (const { 1: indent, 2: brackets, 3: dotted, index } of text.matchAll(TOML_LINE)) {
    const [offset, length] = [index + indent.length + brackets.length, dotted.trimEnd().length];
    let position = brackets ? root : table;
    for (const [bare, double, single] of dotted.matchAll(TOML_NAME)) {
      // A header goes on from the last table of a list.
      const parent = position.children.get(position.children.size - 1) ?? position;
      position = childOf(parent, double ?? single ?? bare, offset, length);
    }
    if (brackets === "[[") position = childOf(position, position.children.size, offset, length);
    if (brackets) table = position;
  }
  return root;
}

export function yamlPositions(text: string): KeyPosition {
  const root = positionAt(0);
  const open = [{ column: -1, position: root }];
  const enter = (column: number, key: string | undefined, offset: number): void => {
    while (open.at(-1)!.column >= column) open.pop();
    const parent = open.at(-1)!.position;
    open.push({ column, position: childOf(parent, key ?? parent.children.size, offset, key?.length) });
  };
  for (const { 1: indent, 2: dash = "", 3: mark, 4: key, index } of text.matchAll(YAML_LINE)) {
    const column = indent.length + dash.length;
    // A dash may stand in the column of the key that holds its list.
    if (dash) enter(indent.length + 0.5, undefined, index + column);
    if (key) enter(column, key.trimEnd(), index + column + mark.length);
  }
  return root;
}
