/** How a folder is walked, as plain data. The walker knows these rules and nothing of scopes. */

export interface WalkRules {
  /** At a `SKILL.md`: take it and stop, take it and go on below, or treat it as any other file. */
  skillFiles: "stop" | "descend" | "plain";
  /** Which other files to take. */
  otherFiles: "none" | "root-markdown" | "all";
  /** Which folders to enter. `unlinked` keeps the walk inside its root. */
  folders: "all" | "unlinked" | "none";
  /** Folder names never entered, each with the reason that `why` gives. */
  skip: ReadonlyMap<string, string>;
  skipDotNames: boolean;
  ignoreFiles: boolean;
}

const CLUTTER: ReadonlyMap<string, string> = new Map([
  [".git", "Folders named .git are never searched."],
  ["node_modules", "Folders named node_modules are never searched. List the package in settings to load it."],
]);

/** Every skill there is, which is what `check` and `why` look for. */
export const EVERY_SKILL: WalkRules = {
  skillFiles: "descend",
  otherFiles: "root-markdown",
  folders: "all",
  skip: CLUTTER,
  skipDotNames: false,
  ignoreFiles: false,
};

export const EVERY_FILE: WalkRules = { ...EVERY_SKILL, skillFiles: "plain", otherFiles: "all" };

export const SKILLS: WalkRules = { ...EVERY_SKILL, skillFiles: "stop", skipDotNames: true, ignoreFiles: true };

/** Folders that other agents read too, where a loose file is not a skill. */
export const SHARED_SKILLS: WalkRules = { ...SKILLS, otherFiles: "none" };

export const PACK_WITH_IMPORTED: WalkRules = { ...EVERY_SKILL, otherFiles: "none" };

export const PACK: WalkRules = {
  ...PACK_WITH_IMPORTED,
  skip: new Map([...CLUTTER, ["imported", "A pack's imported folders load only with UAR_LOAD_IMPORTED_SKILLS=true."]]),
};

export const TEMPLATES: WalkRules = { ...SKILLS, skillFiles: "plain", folders: "none" };

export const BUNDLED_FILES: WalkRules = { ...EVERY_FILE, folders: "unlinked", skipDotNames: true };
