import fs from 'node:fs';
import path from 'node:path';
import type { Computer } from '#testing/computer.ts';
import { row, timed } from './timing.ts';
import type { Baseline } from './timing.ts';

/** Prints the time and the peak memory of a command that hosts for itself. */
export async function commandRows(
  what: string,
  computer: Computer,
  args: string[],
  baseline: Baseline,
): Promise<void> {
  const report = path.join(computer.home, 'peak-memory');
  const { command } = computer;
  computer.command = ['/usr/bin/time', '-o', report, '-f', '%M', ...command];
  row(what, await timed(() => computer.run(args)), baseline);
  computer.command = command;
  console.log(`| Its peak memory | ${Math.round(Number(fs.readFileSync(report, 'utf8')) / 1000)} MB | |`);
}
