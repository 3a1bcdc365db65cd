import type { Action } from '../ui/overlays.ts';

/** The menu of a project in the sidebar, in groups. Loaded when it opens. */
export async function projectActions(_project: { id: string; name: string }): Promise<Action[][]> {
  return [];
}

/** The plus beside "Projects" in the sidebar. */
export function askForNewProject(): void {}
