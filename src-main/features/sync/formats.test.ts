import fs from 'node:fs';
import path from 'node:path';
import zlib from 'node:zlib';
import { identityToRecipient } from 'age-encryption';
import { expect, test } from 'vitest';
import { addChat } from '#testing/database.ts';
import { scratchFolder } from '#testing/scratch.ts';
import { toLines } from '#testing/sessions.ts';
import { erase } from '../../archive/erasure/erase.ts';
import { forget } from '../../archive/erasure/forget.ts';
import { keepLine, keptLines } from '../../archive/erasure/kept-records.ts';
import { keepFor, moveTo } from '../../archive/projects/keeping.ts';
import {
  ensureProject,
  removeProject,
  renameProject,
  setProjectPrivate,
} from '../../archive/projects/projects.ts';
import { hasUntriedRecords } from '../../archive/replica/format.ts';
import { tryKeptRecords } from '../../archive/replica/merge.ts';
import { recordsIn } from '../../archive/replica/testing/snapshot.ts';
import { editField } from '../../archive/schema/stamped.ts';
import { deviceId } from '../../platform/database/settings.ts';
import { addToolRun } from '../search/testing/finding.ts';
import { folderOf } from './account.ts';
import { encrypt, kindOf, newPath, unseal } from './objects.ts';
import { folderStore } from './stores/folder.ts';
import { decryptAll, shareAccount, syncAll, testDevice } from './testing/device.ts';

async function setUp() {
  const held = new DisposableStack();
  const location = path.join(held.use(scratchFolder()).path, 'vault');
  const [a, b] = [held.use(testDevice()), held.use(testDevice())];
  const chat = addChat(a.db, 'one', ['Hello', 'It is quokka']);
  const key = await shareAccount({ location }, a, b);
  const store = folderStore(location);
  return Object.assign(held, {
    a,
    b,
    chat,
    opened: () => decryptAll(store, key),
    /** What a computer that knows only format 1 reads. */
    async inFirstFormat() {
      const paths = (await store.list(folderOf(key))).filter((name) => kindOf(name) !== 'additions');
      const pieces = await Promise.all(
        paths.map(async (name) => unseal(key, name, (await store.get(name))!)),
      );
      return pieces.flatMap(({ lines }) => lines).join('\n');
    },
    async plant(records: object[]) {
      const name = newPath(key, 'chats');
      const packed = zlib.zstdCompressSync(toLines([{ format: 99, path: name }, ...records]));
      fs.writeFileSync(path.join(location, name), await encrypt(await identityToRecipient(key), packed));
    },
    async newcomer() {
      const device = held.use(testDevice());
      await device.engine.join({ location, recoveryKey: key });
      await device.engine.run();
      return device;
    },
  });
}

test("a newer version's piece gives what is known, and the rest outlives the piece", async () => {
  using setup = await setUp();
  const { a, b, plant, opened } = setup;
  const known = recordsIn(a.db).find(({ type }) => type === 'chat')!;
  const added = { ...known, id: 'new', source: 'later-agent', mood: 'calm' };
  const unknown = { type: 'highlight', message: 'one/0', colour: 'ultramarine' };
  await plant([unknown, added, { type: 'highlight', message: 'one/1', note: 'about quokka' }]);

  await syncAll(a, b);
  expect(b.db.value("SELECT source FROM chats WHERE id = 'new'")).toBe('later-agent');
  expect(a.engine.status()).toMatchObject({
    rejected: [],
    warnings: [expect.stringContaining('on this computer')],
  });

  a.write((db) => erase(db, { messages: ['one/1'] }));
  await syncAll(a, b, a);
  expect(await opened()).not.toContain('quokka');
  expect(await opened()).toContain(JSON.stringify(unknown));
  expect(keptLines(b.db)).toEqual([JSON.stringify(unknown)]);

  a.write((db) => forget(db, 'Ultramarine'));
  await syncAll(a, b, a);
  expect((await opened()) + keptLines(b.db).join()).not.toContain('ultramarine');
});

test('no computer is said to need an update before the first sync has brought its version', async () => {
  using scratch = scratchFolder();
  using held = new DisposableStack();
  // So many that their pieces arrive in several groups.
  const [newcomer, first, ...others] = Array.from({ length: 5 }, () => held.use(testDevice()));
  const location = path.join(scratch.path, 'vault');
  await newcomer.engine.join({ location, recoveryKey: await shareAccount({ location }, first, ...others) });
  const seen = new Set<string>();
  const transaction = newcomer.db.transaction.bind(newcomer.db);
  newcomer.db.transaction = (work) => {
    const result = transaction(work);
    newcomer.engine.status()?.warnings.forEach((warning) => seen.add(warning));
    return result;
  };
  await newcomer.engine.run();
  expect([newcomer.engine.status()?.devices.length, ...seen]).toEqual([5]);
});

test('kept records are tried again after an update', () => {
  using device = testDevice();
  const { db } = device;
  addChat(db, 'one', ['Hello', 'It is quokka']);
  for (const record of [{ type: 'tombstone', kind: 'message', id: 'one/1' }, { type: 'highlight' }])
    keepLine(db, JSON.stringify(record));
  expect(hasUntriedRecords(db)).toBe(true);

  tryKeptRecords(db);

  expect([device.texts(), keptLines(db), hasUntriedRecords(db)]).toEqual([
    ['Hello'],
    ['{"type":"highlight"}'],
    false,
  ]);
});

test('a run of more steps than format 1 holds arrives whole, and in part where only that is known', async () => {
  using setup = await setUp();
  const { a, b, inFirstFormat } = setup;
  addToolRun(
    a.db,
    'run',
    Array.from({ length: 700 }, (_, index) => ({ kind: 'command', detail: `step-${index}.` })),
  );

  await syncAll(a, b, a);

  expect(b.db.value('SELECT count(*) FROM steps')).toBe(700);
  expect((await inFirstFormat()).match(/step-\d+/g)).toHaveLength(500);
});

test('format 1 has a chat that is kept private in that project, which no newer computer takes for a move', async () => {
  using setup = await setUp();
  const { a, b, chat, inFirstFormat, newcomer } = setup;
  const [own, project] = [ensureProject(a.db, 'Own'), ensureProject(a.db, 'Client')];
  moveTo(a.db, 'chats', [chat], own);
  setProjectPrivate(a.db, project, true);
  keepFor(a.db, 'chats', chat, [project]);
  removeProject(a.db, project);

  await syncAll(a, b, a);
  expect(await inFirstFormat()).toContain(`"project_id":"${project}"`);
  expect(await inFirstFormat()).not.toMatch(new RegExp(`"project_id":"${own}"|"removed":1`));
  const place = ({ db }) =>
    db.all(
      `SELECT project_id, kept_for, chats.stamps -> '$.project_id' AS stamp, sum(removed) FROM chats, projects`,
    );
  for (const device of [b, await newcomer()]) expect(place(device)).toEqual(place(a));
  expect(place(a)).toMatchObject([{ project_id: own, kept_for: project }]);

  moveTo(b.db, 'chats', [chat], null);
  await syncAll(b, a, b);
  expect(await inFirstFormat()).not.toContain(`"project_id":"${project}"`);
  expect((await newcomer()).texts()).toEqual(['Hello', 'It is quokka']);
});

test("a project's former name, a folder and a branch leave the store", async () => {
  using setup = await setUp();
  const { a, b, opened } = setup;
  const project = ensureProject(a.db, 'Quincefalcon');
  setProjectPrivate(a.db, project, true);
  addChat(a.db, 'two', ['Hi'], {
    projectId: project,
    folder: '/work/quincefalcon',
    branch: 'fix/QuinceFalcon',
  });
  editField(b.db, 'devices', deviceId.read(b.db), 'name', 'quincefalcon-laptop');
  await syncAll(a, b);

  renameProject(a.db, project, 'Client');
  a.write((db) => forget(db, 'quincefalcon'));
  await syncAll(a, b, a);

  expect((await opened()) + JSON.stringify(recordsIn(b.db))).not.toMatch(/quincefalcon/i);
});
