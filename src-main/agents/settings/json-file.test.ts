import fs from 'node:fs';
import path from 'node:path';
import * as fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { scratchFolder } from '#testing/scratch.ts';
import { Draft } from './draft.ts';
import { addHooks, HOOK_EVENTS, RELAY_NAME, removeHooks } from './entries.ts';
import { JsonFile } from './json-file.ts';

const OURS = { type: 'command', command: `sh ${RELAY_NAME}` };
const theirs = { hooks: [{ type: 'command', command: 'say done' }] };

function connectAndDisconnect(text: string, dialect = {}) {
  using scratch = scratchFolder();
  const file = path.join(scratch.path, 'settings.json');
  fs.writeFileSync(file, text);
  const edit = (draft: Draft, change: (json: JsonFile) => void) => {
    change(new JsonFile(draft, file, dialect));
    draft.save();
    return fs.readFileSync(file, 'utf8');
  };
  const first = new Draft();
  const connected = edit(first, (json) => addHooks(json, OURS));
  const again = edit(new Draft(first.blanks), (json) => addHooks(json, OURS));
  return { connected, again, restored: edit(new Draft(first.blanks), removeHooks) };
}

const hookLists = fc.dictionary(
  fc.constantFrom(...HOOK_EVENTS, 'PreToolUse'),
  fc.array(fc.constant(theirs), { maxLength: 2 }),
);
const settings = fc.record(
  { model: fc.stringMatching(/^[\w,/{[ ]*$/), hooks: hookLists, env: fc.constant({}) },
  { requiredKeys: [] },
);
const layouts = fc.record({
  indent: fc.constantFrom('', '  ', '    ', '\t'),
  newline: fc.constantFrom('\n', '\r\n'),
  comment: fc.constantFrom('', ' // mine, }', ' /* ], */'),
  comma: fc.constantFrom('', ',', ' ,'),
  start: fc.constantFrom('', '\uFEFF', '// Mine\n'),
  end: fc.constantFrom('', '\n', '\n\n'),
});

test('hooks are added once, and removing them restores the file byte for byte, however it is laid out', async () => {
  const holds = fc.property(settings, layouts, (value, { indent, newline, comment, comma, start, end }) => {
    const json = JSON.stringify(value, null, indent).replace(/(?<=["\]}])(?=\s*[\]}])/g, comma);
    const text = (start + json.replaceAll('\n', `${comment}\n`) + end).replaceAll('\n', newline);
    const { connected, again, restored } = connectAndDisconnect(text, { allowTrailingComma: comma !== '' });

    const added = HOOK_EVENTS.map((event) => [event, [...(value.hooks?.[event] ?? []), { hooks: [OURS] }]]);
    expect(parse(connected.trim())).toEqual({
      ...value,
      hooks: { ...value.hooks, ...Object.fromEntries(added) },
    });
    expect(again).toBe(connected);
    expect(restored).toBe(text);
  });
  await fc.assert(holds, { seed: 6, numRuns: 150 });
});

test.each(['', '\n', '{ }', '{\n}\n', '{\n  // Nothing yet\n}\n'])(
  'the blank file %j comes back as it was',
  (text) => {
    expect(connectAndDisconnect(text).restored).toBe(text);
  },
);

test.each(['afterword-hook-log.sh', 'my-afterword-hook', 'afterword-hook/notify'])(
  "the user's own hook ~/bin/%s is not taken for ours",
  (name) => {
    const text = JSON.stringify({
      hooks: { Stop: [{ hooks: [{ type: 'command', command: `~/bin/${name}` }] }] },
    });
    expect(connectAndDisconnect(text).restored).toBe(text);
  },
);

test('a file that we made stays if the user has added a comment to it', () => {
  using scratch = scratchFolder();
  const file = path.join(scratch.path, 'settings.json');
  const draft = new Draft();
  addHooks(new JsonFile(draft, file), OURS);
  draft.write(file, `// Mine\n${draft.read(file)}`);
  removeHooks(new JsonFile(draft, file));
  expect(draft.read(file)).toBe('// Mine\n{}\n');
});

test.each([
  ['{\n  "model": "x"\n  "hooks": {}\n}', 'is not valid JSON at line 3'],
  ['{"model": "x",}', 'is not valid JSON at line 1'],
  ['[]', 'does not hold a JSON object'],
  ['{"hooks": []}', 'has a hooks that is not an object'],
  ['{"hooks": {"Stop": "say done"}}', 'has a hooks.Stop that is not an array'],
])('%j is refused', (text, cause) => {
  expect(() => connectAndDisconnect(text)).toThrow(cause);
});

test('of a key that is written twice, the one that the agent reads is edited', () => {
  const hooks = `"hooks": ${JSON.stringify({ Stop: [theirs] })}`;
  const text = `{ ${hooks}, ${hooks} }`;
  const { connected, restored } = connectAndDisconnect(text);
  expect(JSON.parse(connected).hooks.Stop).toEqual([theirs, { hooks: [OURS] }]);
  expect(restored).toBe(text);
});

test('our hook is removed from a group that has two lists', () => {
  const group = `{ "hooks": [], "hooks": ${JSON.stringify([...theirs.hooks, OURS])} }`;
  const { restored } = connectAndDisconnect(`{ "hooks": { "Stop": [${group}] } }`);
  expect(JSON.parse(restored)).toEqual({ hooks: { Stop: [theirs] } });
});
