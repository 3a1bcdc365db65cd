import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import type { Computer } from '#testing/computer.ts';
import { cacheFolder } from '../setup/cache.ts';

export const SIZES = {
  usual: { title: '1 GB', flags: ['--mb', '1000'] },
  large: { title: '10 GB', flags: ['--mb', '10000'] },
  many: { title: '25,000 small sessions', flags: ['--mb', '5300', '--session-kb', '4'] },
};
export type Size = keyof typeof SIZES;

export interface History {
  folder: string;
  sessions: number;
  /** Words that occur in one reply each. */
  needles: Array<{ word: string }>;
  queries: string[];
}

/** Generated once and kept, as the large one takes minutes. */
export function history(size: Size, seed: string): History {
  const folder = path.join(cacheFolder, `history-${size}-${seed}`);
  const manifest = path.join(folder, 'manifest.json');
  if (!fs.existsSync(manifest)) {
    console.error(`Generating ${SIZES[size].title} in ${folder}…`);
    const generator = path.join(import.meta.dirname, 'generate-history.mjs');
    execFileSync(process.execPath, [generator, folder, '--seed', seed, ...SIZES[size].flags]);
    execFileSync('sync'); // Or the first timing competes with the disk.
  }
  return { ...(JSON.parse(fs.readFileSync(manifest, 'utf8')) as History), folder };
}

/** Shows a computer the history through links, so that nothing is ever written into the kept copy. */
export async function attach(computer: Computer, { folder }: History): Promise<void> {
  for (const [agent, root, sessions] of [
    ['claude-code', '.claude', 'projects'],
    ['codex', '.codex', 'sessions'],
  ] as const) {
    const extra = path.join(computer.home, `old${root}`);
    fs.mkdirSync(extra);
    fs.symlinkSync(path.join(folder, root, sessions), path.join(extra, sessions));
    await computer.run(['agents', 'add-folder', agent, extra]);
  }
}
