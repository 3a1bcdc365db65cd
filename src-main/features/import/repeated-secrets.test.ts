import { expect, test } from 'vitest';
import { SECRET_MARK } from '#shared/model.ts';
import { agents } from '../../agents/registry.ts';
import { currentCleaner } from '../../archive/tombstones/forget-rules.ts';
import { lastErasureRevision } from '../../archive/tombstones/last-erasure.ts';
import { commitPieces } from './commit.ts';
import { createParser } from './parser/parser.ts';
import { cleaned, unpack } from './protocol.ts';
import { currentScopes } from './settings.ts';
import { Bench } from './testing/bench.ts';

/** Only its last reply says that the value in its first prompt is a password. */
function givingAway(bench: Bench, turnsBetween: number) {
  const session = bench.claudeSession().turn('The camera: admin lantern482913', 'Found it');
  for (let turn = 0; turn < turnsBetween; turn++) session.turn(`Step ${turn}`, 'It passed. '.repeat(150));
  return session.turn('Save it', 'I saved the password `lantern482913`.');
}

test('a piece that is cleaned again on its way still has its secrets removed from the whole chat', async () => {
  using bench = new Bench();
  const { db } = bench;
  const { id } = givingAway(bench, 0);
  const [parser, roots] = [createParser(agents), [bench.roots['claude-code']]];
  const { changed } = parser.list({ agent: 'claude-code', roots });
  const jobs = changed.map((session) => ({ session, roots, since: 0, quietSince: 0 }));
  const pieces = (await parser.read({ jobs, rules: [] })).map(unpack);

  commitPieces(
    db,
    pieces.map((piece) => cleaned(piece, currentCleaner(db))),
    currentScopes(db),
  );

  expect(bench.texts('claude-code', id)?.[0]).toBe(`The camera: admin ${SECRET_MARK}`);
});

test('a value that a later piece of the same batch gives away is never stored, and so calls for no scrub', async () => {
  using bench = new Bench();
  const { id } = givingAway(bench, 200);
  await bench.import();

  expect(bench.texts('claude-code', id)?.[0]).toBe(`The camera: admin ${SECRET_MARK}`);
  expect(lastErasureRevision(bench.db)).toBe(0);
});
