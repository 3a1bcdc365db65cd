import type { Computer } from '#testing/computer.ts';
import { SAMPLE_SESSIONS } from '../demo/sample.ts';

const CHATS = 25_000;
const HOUR = 3_600_000;
export const LONG_CHAT = { turns: 10_000, firstWord: 'aardvark', middleWord: 'zeppelin' };

/** The demo's turns, whose replies have lists, tables and code. */
const TURNS = SAMPLE_SESSIONS.flatMap(({ turns }) => turns).map(([prompt, ...moves]) => ({
  prompt,
  reply: moves.filter((move) => typeof move === 'string').join('\n\n'),
}));

function turnAt(index: number) {
  return TURNS[index % TURNS.length] as (typeof TURNS)[number];
}

/** A year of short chats, and one very long one. */
export function writeLongHistory(computer: Computer): void {
  for (let index = 1; index < CHATS; index++) {
    const { prompt, reply } = turnAt(index);
    const at = Date.now() - HOUR - (index / CHATS) * 365 * 24 * HOUR;
    computer.claudeSession({ cwd: `/home/dev/work/project-${index % 40}`, at }).turn(prompt, reply);
  }
  const long = computer.claudeSession({ at: Date.now() - 7 * HOUR });
  const words = { 0: LONG_CHAT.firstWord, [LONG_CHAT.turns / 2]: LONG_CHAT.middleWord };
  for (let index = 0; index < LONG_CHAT.turns; index++) {
    const { prompt, reply } = turnAt(index);
    long.turn(`${prompt} ${words[index] ?? index}`, `${reply}\n\nThat was step ${index}.`);
  }
}
