import type { Call } from './calls.ts';

const PATCHED_FILE = /^\*\*\* (?:Add|Update|Delete) File: (.+)/gm;

/** An edit for each file of an `apply_patch` call, which several agents offer. */
export function stepsOfPatch(patch: string): Call[] {
  const files = Array.from(patch.matchAll(PATCHED_FILE));
  return files.map(({ 0: heading, 1: file = '', index }, place) => {
    const hunks = patch.slice(index + heading.length, files[place + 1]?.index).replace(/^\r?\n/, '');
    const [own = ''] = hunks.split('\n*** End Patch', 1);
    const movedTo = /^\*\*\* Move to: (.+)/.exec(own)?.[1];
    return { kind: 'edit', detail: file.trim(), change: { patch: own }, movedTo };
  });
}
