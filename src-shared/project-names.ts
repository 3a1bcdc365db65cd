import { foldName } from './text.ts';

export const NO_PROJECT = 'No project';

/** A project of that name could not be told from having none. */
export function meansNoProject(name: string): boolean {
  return foldName(name.trim().replace(/\s+/g, ' ')) === foldName(NO_PROJECT);
}
