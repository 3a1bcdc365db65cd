import { expect, test } from 'vitest';
import { SECRET_MARK } from '#shared/model.ts';
import { addChat, addNote, testDatabase } from '#testing/database.ts';
import { storeArrivals } from '../../archive/arrivals/store.ts';
import { erase } from '../../archive/erasure/erase.ts';
import { forget } from '../../archive/erasure/forget.ts';
import { tickDeleted } from '../../archive/erasure/secrets-to-rotate.ts';
import { addFork, textsOf } from '../../archive/erasure/testing/chats.ts';
import { traces } from '../../archive/erasure/testing/traces.ts';
import { beginErasure, undoErasure } from '../../archive/erasure/undo.ts';
import { keepSuspects, removeSuspects } from '../../archive/erasure/verdicts.ts';
import { saveNoteFile } from '../../archive/notes/files.ts';
import { recordsIn, send } from '../../archive/replica/testing/snapshot.ts';
import { thinnerFor } from '../../archive/replica/thin.ts';
import { lastErasureRevision } from '../../archive/tombstones/last-erasure.ts';
import { chatIdOf } from '../../text/messages/arrival.ts';
import { WITHHELD } from '../quoting/shown.ts';
import { isRedactionOutdated, redactSomeAgain } from './redact-again.ts';
import { removedSecrets } from './removed.ts';
import { listSuspects } from './suspects.ts';

const TEXTS = ['Set DB_PASSWORD=Tundra88xq there', 'Harmless', 'the passphrase was Otter2031x'];

function storeUncleaned(db, chat, texts) {
  const messages = texts.map((text, position) => {
    const role = position % 2 ? 'assistant' : 'user';
    return { id: `s/${position}`, position, role, at: position, text, secrets: [] };
  });
  storeArrivals(db, [{ chat, messages }]);
}

/** As an earlier version stored it, and after this one has looked at it. */
function updated() {
  const db = testDatabase();
  const chat = { id: chatIdOf('claude-code', 's'), source: 'claude-code', sessionId: 's' };
  storeUncleaned(db, chat, TEXTS);
  addNote(db, 'note', 'Placeholder', { updatedAt: 0 });
  db.run('UPDATE notes SET text = ?', TEXTS[0]);
  while (isRedactionOutdated(db)) redactSomeAgain(db);
  return Object.assign(db, { chat: chat.id });
}
const withheld = (db) => db.column(WITHHELD).toSorted();

test('what newer rules only guess at stays, is offered, and is kept from models, on every computer', () => {
  using db = updated();
  using other = testDatabase();
  addChat(db, 's', TEXTS);
  send(db, other);
  send(other, db);

  for (const each of [db, other]) {
    expect(textsOf(each, db.chat)).toEqual(TEXTS);
    expect(withheld(each)).toEqual(['note', 's/0', 's/2']);
    expect(lastErasureRevision(each)).toBe(0);
  }
  expect(listSuspects(db).find(({ id }) => id === 's/0')).toMatchObject({
    excerpts: [{ before: 'Set DB_PASSWORD=', text: 'Tundra88xq', after: ' there' }],
  });
});

test('the user keeps one and removes the others, and reading the session again changes neither', async () => {
  using db = updated();
  using other = testDatabase();
  send(db, other);

  expect([keepSuspects(db, ['s/2']), removeSuspects(db, ['s/0', 's/2', 'note'])]).toEqual([1, 2]);
  addChat(db, 's', TEXTS);
  send(db, other);

  expect(textsOf(db, db.chat)).toEqual([`Set DB_PASSWORD=${SECRET_MARK} there`, ...TEXTS.slice(1)]);
  expect([withheld(db), withheld(other)]).toEqual([[], ['s/2']]);
  expect([await traces(db, 'Tundra88xq'), await traces(other, 'Tundra88xq')]).toEqual([[], []]);
});

test('a value that one message gives away goes from the earlier and later ones, and no fork brings it back', async () => {
  using db = testDatabase();
  const opening = { a: 'The camera: admin lantern482913' };
  const chat = addFork(db, 'one', opening, { agentTitle: 'Use lantern482913' });
  addFork(db, 'one', { ...opening, b: 'I saved the password `lantern482913`.' });
  addFork(db, 'one', { c: 'Try lantern482913 again' }, { agentTitle: 'Use lantern482913' });
  addFork(db, 'fork', opening);

  expect(textsOf(db, chat)).toHaveLength(3);
  expect(await traces(db, 'lantern482913')).toEqual([]);
});

test('a value that a fork gives away goes from the chat that it parted from, and leaves no trace', async () => {
  using db = testDatabase();
  const opening = { a: 'The camera: admin lantern482913' };
  const parent = addFork(
    db,
    'one',
    { ...opening, b: 'Try lantern482913' },
    { agentTitle: 'Use lantern482913' },
  );
  addFork(db, 'fork', { ...opening, c: 'I saved the password `lantern482913`.' });

  expect(textsOf(db, parent)).toEqual([`The camera: admin ${SECRET_MARK}`, `Try ${SECRET_MARK}`]);
  expect(await traces(db, 'lantern482913')).toEqual([]);
});

test('a fork that parted before a value was given away loses it, though it is imported later', async () => {
  using db = testDatabase();
  const opening = { a: 'The camera: admin lantern482913' };
  addFork(db, 'one', { ...opening, b: 'I saved the password `lantern482913`.' });
  addFork(db, 'fork', { ...opening, c: 'Try lantern482913' }, { agentTitle: 'Use lantern482913' });

  expect(await traces(db, 'lantern482913')).toEqual([]);
});

// Of two wordings of the same version, the one that sorts last would stay.
test.each(['lantern482913', 'Lantern482913'])(
  'a computer that read a chat before it gave %s away loses it too, and does not bring it back',
  async (value) => {
    using early = testDatabase();
    using late = testDatabase();
    const opening = { a: `The camera: admin ${value}` };
    addFork(
      late,
      'one',
      { ...opening, b: `I saved the password \`${value}\`.` },
      { agentTitle: `Use ${value}` },
    );
    addFork(early, 'one', opening, { agentTitle: `Use ${value}` });
    const backedUp = recordsIn(early);

    send(early, late);
    expect(await traces(late, value)).toEqual([]);
    send(late, early);

    expect(lastErasureRevision(early)).toBeGreaterThan(0);
    expect(await traces(early, value)).toEqual([]);
    expect(JSON.stringify(backedUp.map(thinnerFor(early)))).not.toContain(value);
  },
);

test('a value that is given away while its chat is being deleted goes once that is undone', async () => {
  using db = testDatabase();
  const opening = { a: 'The camera: admin lantern482913' };
  const deletion = beginErasure(db, { chats: [addFork(db, 'one', opening)] });
  addFork(db, 'one', { ...opening, b: 'I saved the password `lantern482913`.' });
  undoErasure(db, deletion);

  expect(db.column('SELECT id FROM messages ORDER BY id')).toEqual(['a', 'b']);
  expect(await traces(db, 'lantern482913')).toEqual([]);
});

test('a new secret takes nothing with it that the user has kept', () => {
  using db = testDatabase();
  const chat = { id: 'old', source: 'claude-code', sessionId: 's' };
  const texts = ['Try lantern482913 or harbour771204', 'I saved the password `lantern482913`.'];
  storeUncleaned(db, chat, texts);
  addChat(db, 's', texts, { id: 'old' });
  expect(keepSuspects(db, ['s/0'])).toBe(1);

  addFork(db, 's', { later: 'And the password `harbour771204`.' }, chat);

  expect(textsOf(db, 'old')).toContain(`Try lantern482913 or ${SECRET_MARK}`);
});

test('a note stays kept from models when another text is removed from it, and when it parts from a copy', () => {
  using db = updated();
  db.run("UPDATE notes SET text = text || ' for Project Halyard'");
  forget(db, 'Project Halyard');
  expect(db.value('SELECT text FROM notes')).toBe(`${TEXTS[0]} for ${SECRET_MARK}`);
  expect(withheld(db)).toContain('note');

  saveNoteFile(db, {
    path: '/gone/MEMORY.md',
    noteId: 'note',
    version: '',
    scope: null,
    problem: null,
    guesses: [],
  });
  addNote(db, 'note', 'Harmless now');
  const copy = db.value("SELECT id FROM notes WHERE id != 'note'");
  expect(withheld(db)).toEqual([copy, 's/0', 's/2']);
});

test('a secret stays on the list to rotate once its chat is deleted, and is listed once after an undo', () => {
  using db = testDatabase();
  const chat = addChat(db, 's', [TEXTS[0]!, 'Noted']);
  const listed = removedSecrets(db);
  undoErasure(db, beginErasure(db, { chats: [chat] }));
  expect(removedSecrets(db)).toEqual(listed);

  erase(db, { chats: [chat] });
  const { kind } = listed[0]!;
  expect(removedSecrets(db)).toMatchObject([
    { kind, deletedFrom: chat, title: 'A deleted chat', rotated: false },
  ]);
  tickDeleted(db, chat, kind, true);
  expect(removedSecrets(db)).toMatchObject([{ rotated: true }]);
});
