// Times a first sync each way, a new turn and an erasure, through the built command.
// Usage: node scripts/bench/sync.ts [--chats 5000] [--store folder|s3] [--runs 3]
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { Computer } from '#testing/computer.ts';
import { startS3 } from '../../src-main/features/sync/testing/s3-server.ts';
import { printFigures, row } from './figures.ts';
import { timed, until } from './timing.ts';

const TURNS_PER_CHAT = 10;

const { values } = parseArgs({
  options: {
    chats: { type: 'string', default: '5000' },
    store: { type: 'string', default: 's3' },
    runs: { type: 'string', default: '3' },
  },
});
const chats = Number(values.chats);

let seed = 1;
const random = () => (seed = (seed * 48_271) % 0x7fff_ffff) / 0x7fff_ffff;
const SYLLABLES = 'ba re to mi ku sa lo ne di fa go hu'.split(' ');

/** A few words are common and most are rare, as in real text, which decides how well it compresses and indexes. */
function prose(words: number): string {
  const word = () => Math.floor(20_000 ** random()).toString(SYLLABLES.length);
  const spell = (digit: string) => SYLLABLES[Number.parseInt(digit, SYLLABLES.length)] ?? '';
  return Array.from({ length: words }, () => word().replaceAll(/./g, spell)).join(' ');
}

async function time(what: string, work: () => Promise<unknown>): Promise<void> {
  row(what, await timed(work));
}

await using s3 = values.store === 's3' ? await startS3() : undefined;
for (let run = 0; run < Number(values.runs); run++) await measure();
console.log(
  `\n${chats} chats of ${TURNS_PER_CHAT * 2} messages, through ${s3 ? 'S3 on loopback' : 'a folder'}\n`,
);
printFigures();

async function measure(): Promise<void> {
  await using a = new Computer();
  await using b = new Computer();
  const location = s3 ? `s3://${(await s3.newBucket()).name}/vault` : path.join(a.home, 'vault');
  const place = { location, s3: s3?.access };

  for (let chat = 1; chat < chats; chat++) {
    const session = a.claudeSession();
    for (let turn = 0; turn < TURNS_PER_CHAT; turn++) session.turn(prose(30), prose(150));
  }
  const live = a.claudeSession().turn('Hello', 'Hello');
  await a.importAll();
  await Promise.all([a.serve(), b.serve()]);
  // A store that has been in use holds erasures, for which a new computer has to scrub.
  await a.call('erasure.forget', { text: 'a made-up password' });

  const { recoveryKey } = await a.call('sync.create', place);
  await time('First sync, sending', () => a.call('sync.run'));
  await b.call('sync.join', { ...place, recoveryKey });
  const receiving = time('First sync, receiving', () => b.call('sync.run'));
  await time('First sync, the newest chats', () =>
    until(async () => (await b.call('chats.totals')).chats > 0),
  );
  await receiving;
  const { messages } = await a.call('chats.totals');

  async function untilOtherHas(total: number): Promise<void> {
    while ((await b.call('chats.totals')).messages !== total) await sleep(100);
  }
  await untilOtherHas(messages);

  for (const turn of [1, 2, 3]) {
    live.turn(prose(30), prose(150));
    await time('A new turn, to the other computer', () => untilOtherHas(messages + turn * 2));
  }
  const [first] = (await a.call('chats.get', { chat: live.id })).messages;
  await a.call('erasure.erase', { messages: first ? [first.id] : [] });
  await time('An erasure, to the other computer', () => untilOtherHas(messages + 5));
}
