export interface MemoryFile {
  path: string;
  name: string;
  /** Its path under the agent's root, with forward slashes. The note's id is made from it. */
  address: string;
  /** Whether it is about one folder, and not about all of the user's work. */
  scoped: boolean;
}

/** What an agent's folder provides so that its memory becomes notes. */
export interface MemorySource {
  /** The memory file at this address, which need not exist, or undefined if it would be something else. */
  identify(root: string, address: string): MemoryFile | undefined;
  /** The addresses under the root that may be memory files. */
  addresses(root: string): Promise<string[]>;
  /** Makes a function that works out which folder a scoped file is about. It may cache for one scan. */
  folderFinder(root: string, chatFolders: () => string[]): FolderFinder;
}

export type FolderFinder = (file: MemoryFile, text: string) => Promise<string | undefined>;
