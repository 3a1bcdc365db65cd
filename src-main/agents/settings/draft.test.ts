import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '#testing/scratch.ts';
import { Draft } from './draft.ts';

test('a file that the agent has locked or changed meanwhile is left alone', () => {
  using scratch = scratchFolder();
  const file = path.join(scratch.path, '.claude.json');
  fs.writeFileSync(file, 'first');
  const draft = new Draft();
  draft.write(file, 'ours');

  fs.mkdirSync(`${file}.lock`);
  expect(() => draft.save()).toThrow('is changing');
  fs.utimesSync(`${file}.lock`, 1, 1);
  fs.writeFileSync(file, 'second');
  expect(() => draft.save()).toThrow('is changing');
  fs.writeFileSync(file, 'first');
  draft.save();

  expect([fs.readFileSync(file, 'utf8'), fs.readdirSync(scratch.path)]).toEqual(['ours', ['.claude.json']]);
});
