import path from 'node:path';
import { expect, test } from 'vitest';
import { addChat, testDatabase, upkeepOf } from '#testing/database.ts';
import { erase } from '../../archive/erasure/erase.ts';
import { workspacePaths } from '../../platform/workspace/paths.ts';
import { ImportPauses } from '../contract/import-pauses.ts';
import { writeBackup } from './backup-file.ts';
import { restore } from './restore.ts';
import { settledRecords } from './whole-workspace.ts';

const CHATS = 20;

test.for([
  { what: 'before most chats are there', failures: 0 },
  { what: 'at its end, if it could not before', failures: 1 },
])("a restore scrubs for its backup's erasures $what", async ({ failures }) => {
  using old = testDatabase();
  using db = testDatabase();
  const { signal } = new AbortController();
  for (let chat = 0; chat < CHATS; chat++) addChat(old, `c${chat}`, ['tide '.repeat(10_000), 'regretted']);
  old.transaction(() => erase(old, { messages: ['c0/1'] }));
  const home = path.dirname(db.file);
  const file = path.join(home, 'backup');
  await writeBackup(file, settledRecords(old, signal), { workspaceKey: db.key }, signal);

  const { indexer, scrubber } = upkeepOf(db);
  const chatsAtScrubs: unknown[] = [];
  async function finish() {
    if (!scrubber.isOwed) return;
    if (chatsAtScrubs.push(db.value('SELECT count(*) FROM chats')) <= failures) throw new Error('No room.');
    await scrubber.finish();
  }
  const writer = {
    db,
    key: db.key,
    paths: workspacePaths({ platform: process.platform, env: { AFTERWORD_HOME: home }, home }),
    write: (work) => db.transaction(() => work(db)),
    importPauses: new ImportPauses(() => {}),
    scrubber: { finish },
  };
  const added = await restore(writer as never, { file }, signal);

  expect(added).toEqual({ chats: CHATS, messages: 2 * CHATS - 1 });
  expect(chatsAtScrubs[0]).toBeLessThan(CHATS / 2);
  expect(chatsAtScrubs.slice(1)).toEqual(failures ? [CHATS] : []);
  expect(scrubber.isOwed).toBe(false);
  await indexer.stop();
});
