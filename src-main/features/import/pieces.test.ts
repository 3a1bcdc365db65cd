import fs from 'node:fs';
import path from 'node:path';
import { zstdCompressSync } from 'node:zlib';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Bench, HOUR, MINUTE, recorded, recording, RECORDINGS } from './testing/bench.ts';
import type { Recording } from './testing/bench.ts';

const PLAIN = RECORDINGS.filter(
  ({ files, noChat }) => !noChat && files.every((file) => file.endsWith('.jsonl')),
);
const CODEX = PLAIN.filter(({ agent }) => agent === 'codex');

async function importedWhole(sample: Recording) {
  using bench = new Bench().add(sample);
  return (await bench.import()).snapshot();
}

const cut = fc.record({
  at: fc.nat(1000),
  atLineEnd: fc.boolean(),
  silentFor: fc.constantFrom(0, MINUTE, HOUR),
  restart: fc.boolean(),
  // What can befall a file between two reads.
  after: fc.constantFrom('append', 'append', 'append', 'rewrite in place', 'replace'),
});

describe('however a file arrives, the chat is the same', () => {
  test.each(PLAIN)(
    '$agent $scenario, cut at any byte, with silences, rewrites and restarts between',
    async (sample) => {
      const whole = await importedWhole(sample);
      const cutUp = fc.asyncProperty(fc.array(cut, { minLength: 3, maxLength: 12 }), async (cuts) => {
        using bench = new Bench();
        for (const address of sample.files) {
          const bytes = recorded(sample.agent, address);
          let written = 0;
          for (const { at, atLineEnd, silentFor, restart, after } of cuts.toSorted((a, b) => a.at - b.at)) {
            const byte = Math.floor((bytes.length * at) / 1001);
            const end = Math.max(written, atLineEnd ? bytes.indexOf('\n', byte) + 1 : byte);
            if (after === 'replace')
              fs.rmSync(path.join(bench.roots[sample.agent], address), { force: true });
            const append = after === 'append';
            bench.write(sample.agent, address, bytes.subarray(append ? written : 0, end), {
              append,
              silentFor,
            });
            written = end;
            await (restart ? bench.restart() : bench).import();
          }
          bench.write(sample.agent, address, bytes.subarray(written), {
            append: true,
            silentFor: HOUR + MINUTE,
          });
        }
        expect((await bench.import()).snapshot()).toEqual(whole);
      });
      await fc.assert(cutUp, {
        seed: sample.scenario.length,
        numRuns: Number(process.env.PROPERTY_RUNS ?? 3),
      });
    },
  );

  test('compressed, unpacked again, archived and deleted', async () => {
    using bench = new Bench();
    for (const sample of CODEX) bench.add(sample);
    const whole = (await bench.import()).snapshot();
    const files = CODEX.flatMap((sample) => sample.files).map((address) =>
      path.join(bench.roots.codex, address),
    );
    const afterEach = async (change: (file: string) => void) => {
      files.forEach(change);
      expect((await bench.import()).snapshot()).toEqual(whole);
    };
    const archived = (file: string) =>
      path.join(bench.roots.codex, 'archived_sessions', `${path.basename(file)}.zst`);

    await afterEach((file) => fs.writeFileSync(`${file}.zst`, zstdCompressSync(fs.readFileSync(file))));
    await afterEach((file) => fs.rmSync(file));
    await afterEach((file) => fs.renameSync(`${file}.zst`, archived(file)));

    using fresh = new Bench();
    for (const file of files)
      fresh.write(
        'codex',
        path.relative(bench.roots.codex, archived(file)),
        fs.readFileSync(archived(file)),
        { silentFor: HOUR },
      );
    expect((await fresh.import()).snapshot()).toEqual(whole);

    await afterEach((file) => fs.rmSync(archived(file)));
  });

  test.each([
    ['CRLF', (text: string) => text.replaceAll('\n', '\r\n')],
    ['a byte order mark', (text: string) => `\uFEFF${text}`],
    ['blank lines', (text: string) => `\n${text.replaceAll('\n', '\n \n\n')}`],
    ['no final newline', (text: string) => text.trimEnd()],
    [
      'spaces in the JSON',
      (text: string) => text.replace(/^\{.*\}$/gms, (lines) => lines.split('\n').map(spaced).join('\n')),
    ],
    ['no newlines between records', (text: string) => text.replace(/\n(?!$)/g, '')],
    ['runs of NUL between records', (text: string) => text.replaceAll('\n', '\n\0\0\0\0')],
  ])('with %s', async (_name, change) => {
    const samples = PLAIN.filter(({ scenario }) => scenario !== 'torn-last-line');
    using clean = new Bench();
    using changed = new Bench();
    for (const sample of samples) {
      clean.add(sample);
      changed.add(sample, (bytes) => change(bytes.toString()));
    }
    expect((await changed.import()).snapshot()).toEqual((await clean.import()).snapshot());
  });

  test('a copy of a file in another folder adds nothing, even an older one', async () => {
    const sample = recording('rewind_branch');
    const bytes = recorded(sample.agent, sample.files[0]!);
    using bench = new Bench().add(sample);
    bench.write(sample.agent, `projects/moved/${sample.sessionId}.jsonl`, bytes);
    bench.write(
      sample.agent,
      `projects/older/${sample.sessionId}.jsonl`,
      bytes.subarray(0, bytes.length * 0.7),
    );
    expect((await bench.import()).snapshot()).toEqual(await importedWhole(sample));
  });
});

function spaced(line: string) {
  return JSON.stringify(JSON.parse(line), null, 1).replaceAll('\n', '');
}
