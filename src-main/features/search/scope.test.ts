import { afterAll, expect, test } from 'vitest';
import { addNote, testDatabase } from '#testing/database.ts';
import { search } from './search.ts';
import { addMessages, addToolRun, found, marked, sessionsFor } from './testing/finding.ts';

const db = testDatabase();
afterAll(() => db[Symbol.dispose]());

const day = (date) => Date.parse(`${date}T12:00`);
const now = new Date(day('2026-06-20'));

db.run("INSERT INTO projects (id, name, private, revision) VALUES ('p', 'Tax Office', 1, 0)");
addMessages(db, 'asked', [{ text: 'lighthouse?', at: day('2026-03-01') }], {
  source: 'claude-code',
  projectId: 'p',
});
addMessages(db, 'answered', [
  { text: 'windmill', at: day('2026-05-01') },
  { role: 'assistant', text: 'lighthouse', at: day('2026-06-19') },
]);
addMessages(db, 'rewound', [{ text: 'lighthouse', undone: true, at: day('2025-01-01') }]);
addNote(db, 'note', 'lighthouse', { updatedAt: day('2026-04-01') });
addToolRun(
  db,
  'edits',
  [
    { kind: 'read', detail: 'README.md' },
    { kind: 'edit', detail: 'src/app.ts' },
  ],
  { folder: '/work/shop' },
);
addToolRun(db, 'reads', [{ kind: 'read', detail: 'C:\\shop\\src\\App.ts' }]);
addToolRun(db, 'runs', [
  { kind: 'command', detail: 'npm test -- src/app.ts' },
  { kind: 'edit', detail: 'src/my-app.ts' },
]);

test.for([
  ['lighthouse', 'answered asked note rewound'],
  ['lighthouse agent:claude', 'asked'],
  ['lighthouse AGENT:Codex', 'answered note rewound'],
  ['lighthouse project:"tax office"', 'asked'],
  ['project:"Tax Office"', 'asked'],
  ['lighthouse project:nowhere', ''],
  ['project:Shop', 'edits'],
  ['lighthouse from:me', 'asked rewound'],
  ['lighthouse from:agent', 'answered'],
  ['from:agent', 'answered'],
  ['from:notes', 'note'],
  ['lighthouse after:2026-04', 'answered note'],
  ['lighthouse before:2026-06', 'asked note rewound'],
  ['lighthouse on:2026-03-01', 'asked'],
  ['lighthouse on:yesterday', 'answered'],
  ['windmill after:7d', ''],
  ['file:app.ts', 'edits reads'],
  ['edited:app.ts', 'edits'],
  ['edited:./src/app.ts', 'edits'],
  ['edited:/work/shop/src/app.ts', 'edits'],
  ['edited:/work/other/src/app.ts', ''],
  ['edited:app', 'edits runs'],
  ['edited:src/', 'edits runs'],
  ['ran:"npm test"', 'runs'],
  ['ran:readme', ''],
  ['readme edited:app.ts', 'edits'],
  ['readme ran:npm', ''],
])('%s finds: %s', ([query, expected]) => {
  expect(sessionsFor(db, query, { now }).sort().join(' ')).toBe(expected);
});

test('a date alone counts only the chats that have a message then', () => {
  const totalOf = (query) => search(db, { query, limit: 1, now }).total;
  expect(['on:2026-05-15', 'on:2026-05-01', 'on:2026-05-01 from:agent'].map(totalOf)).toEqual([0, 1, 0]);
});

test('a day that the calendar lacks is no filter, and is reported', () => {
  const results = search(db, { query: 'on:2026-02-29', limit: 5, now });
  expect(results).toMatchObject({ found: [], filters: {}, falseDates: ['on:2026-02-29'] });
});

test('a chip filters as the typed term does, and the step that matched is shown', () => {
  expect(marked(db, '', { filters: { edited: 'app.ts' } })).toBe('edited src/[app.ts]');
});

test('what was undone ranks last, and says so', () => {
  expect(found(db, 'lighthouse').at(-1).passages[0]).toMatchObject({ messageId: 'rewound/0', undone: true });
});

test.for([
  [{ chats: [['projects.private IS NOT 1']] }, 'answered note rewound'],
  [{ chats: [['source = ?', 'codex']], notes: false }, 'answered rewound'],
  [{ notes: [['folder = ?', '/elsewhere']], withoutUndone: true }, 'answered asked'],
  [{ withoutMessages: ['asked/0', 'answered/1'] }, 'note rewound'],
])('a scope leaves out what its caller may not see: %j', ([scope, expected]) => {
  expect(sessionsFor(db, 'lighthouse', { scope }).sort().join(' ')).toBe(expected);
});

test('nothing typed widens a scope', () => {
  const scope = { chats: [['projects.private IS NOT 1']], notes: false };
  expect(sessionsFor(db, 'project:"Tax Office"', { scope })).toEqual([]);
  expect(sessionsFor(db, 'lighthouse from:notes', { scope })).toEqual([]);
});
