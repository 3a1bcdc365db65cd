/** The last part of a path, which may come from any operating system. */
export function baseName(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? path;
}

/** What stands for a chat's or note's place in a list: its project, or else its folder, told apart by a slash. */
export function placeName({
  project,
  folder,
}: Record<'project' | 'folder', string | null>): string | undefined {
  return project ?? (folder ? `${baseName(folder).replace(/\/$/, '')}/` : undefined);
}
