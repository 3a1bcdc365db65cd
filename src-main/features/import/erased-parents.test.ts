import { expect, test } from 'vitest';
import { erase } from '../../archive/erasure/erase.ts';
import { recordsIn, send } from '../../archive/replica/testing/snapshot.ts';
import { thinnerFor } from '../../archive/replica/thin.ts';
import { lastErasureRevision } from '../../archive/tombstones/last-erasure.ts';
import { readArchive } from '../backup/archive-file.ts';
import { mergeArchive } from '../backup/archive.ts';
import { exportPage } from '../backup/export.ts';
import { Bench, MINUTE, recorded, recording } from './testing/bench.ts';

test('a later fork of a deleted chat gets none of its turns, not even those that were never read', async () => {
  using bench = new Bench();
  const parent = bench.claudeSession().turn('Read', 'A');
  await bench.import();
  erase(bench.db, { chats: [bench.chat('claude-code', parent.id)!.id] });
  parent.resume().turn('Never read', 'B');
  const fork = parent.fork(bench.home, { at: Date.now() + MINUTE }).turn('Own', 'C');
  expect((await bench.import()).texts('claude-code', fork.id)).toEqual(['Own', 'C']);
});

test("an erased prompt does not return as a fork's title that is written after its turns", async () => {
  using bench = new Bench();
  const parent = bench.claudeSession().turn('The code is quillon', 'A');
  await bench.import();
  erase(bench.db, { messages: [bench.chat('claude-code', parent.id)!.messages[0]!.id] });
  const fork = parent.fork(bench.home).turn('Sort the invoices', 'B');
  await bench.import();
  fork.append([{ type: 'custom-title', customTitle: 'The code is quillon (Branch)', sessionId: fork.id }]);
  expect((await bench.import()).chat('claude-code', fork.id)!.title).toBe('Sort the invoices');
});

test('a stand-in for a message that was erased on another computer leaves the disk and old copies', async () => {
  const continued = recording('imported-then-continued');
  const { claudeSessionId: id, prompts, replies } = continued.imported;
  const ledger = 'external_agent_session_imports.json';
  using here = new Bench().add(continued);
  here.write('codex', ledger, recorded('codex', ledger));
  await here.import();
  const backup = recordsIn(here.db);
  const { text } = exportPage(here.db, { format: 'jsonl', from: 0 });
  using there = new Bench();
  there.claudeSession({ id, at: Date.parse('2027-01-01T10:00:00Z') }).turn(prompts[0], replies[1]);
  await there.import();
  erase(there.db, { messages: there.db.column("SELECT id FROM messages WHERE text = 'Ruff.'") });
  send(there.db, here.db);
  const scrubbed = lastErasureRevision(here.db);
  await here.import();
  expect(here.db.column('SELECT text FROM messages')).not.toContain('Ruff.');
  expect(lastErasureRevision(here.db)).toBeGreaterThan(scrubbed);

  const thinned = JSON.stringify(backup.map(thinnerFor(here.db)));
  expect(thinned).not.toContain('Ruff.');
  expect(thinned).toContain(prompts[0]);
  const lines = readArchive(here.write('codex', 'export.jsonl', text), new AbortController().signal);
  mergeArchive(here.db, await Array.fromAsync(lines, (line) => JSON.parse(line)));
  expect(here.db.column('SELECT text FROM messages')).not.toContain('Ruff.');
});
