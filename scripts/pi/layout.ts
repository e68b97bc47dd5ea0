/** A folder layout to load with both programs. `proj` is the working folder, and `home` is home. */
export interface Layout {
  name: string;
  /** A path that ends in `/` is a skill named after its folder. Objects are written as JSON. `<top>` holds it all. */
  files: Record<string, string | object>;
  cwd?: string;
  env?: Record<string, string>;
  /** Passed as `--skills`. */
  skillPaths?: string[];
  /** pi lets any project switch on what the user has switched off. skillroot needs an approved one. */
  approve?: true;
  /** The items that are known to differ. `docs/dev/agents.md` gives the reason for each layout that has some. */
  differs?: string[];
  /** The same for the older pi, where it is not like the newer. */
  differsInOld?: string[];
}

export function skills(...folders: string[]): Record<string, string> {
  return Object.fromEntries(folders.map((folder) => [`${folder}/`, ""]));
}

export const described = (description: string): string => `---\ndescription: ${description}\n---\nBody.\n`;
