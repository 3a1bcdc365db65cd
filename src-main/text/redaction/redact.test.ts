import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { SECRET_MARK } from '#shared/model.ts';
import { redact } from './redact.ts';
import { filler, leaks, samples } from './testing/samples.ts';
import { STRESS_SHAPES, stressText } from './testing/stress.ts';

const SEEDS = [1, 2, 3, 4];
const withSecrets = SEEDS.flatMap((seed) => samples('secrets', seed));
const clean = SEEDS.flatMap((seed) => samples('clean', seed));
const fill = filler(1);

describe('on generated samples', () => {
  const results = withSecrets.map((sample) => ({ sample, text: redact(sample.text).text }));

  test('removes 99.5% of secrets, and misses no shape more than now and then', () => {
    const missed = results
      .filter(({ sample, text }) => leaks(text, sample))
      .map(({ sample }) => sample.template);
    expect(missed.filter((template) => missed.filter((other) => other === template).length > 3)).toEqual([]);
    expect(missed.length / results.length).toBeLessThan(0.005);
  });

  test('keeps the text around a secret', () => {
    const damaged = results.filter(
      ({ sample, text }) => !sample.surroundings.every((piece) => text.includes(piece)),
    );
    expect(damaged.map(({ text }) => text)).toEqual([]);
  });

  test('leaves hashes, ids, paths, placeholders and code about secrets as they are', () => {
    expect(clean.filter(({ text }) => redact(text).text !== text).map(({ text }) => text)).toEqual([]);
  });

  test('names one kind for each mark', () => {
    for (const sample of withSecrets) {
      const { text, kinds } = redact(sample.text);
      expect(kinds).toHaveLength(text.split(SECRET_MARK).length - 1);
    }
  });
});

test.each([
  ['GITHUB_TOKEN=gh¦p_{a36}', ['GitHub token']],
  ['Authorization: Bearer ey¦J{a20}.ey¦J{a40}.{u43}', ['JSON Web Token']],
  ['postgres://app:{a16}@db/app', ['Password in an address']],
  ['-----BEG¦IN PRIV¦ATE KEY-----⏎{b64}⏎{b64}', ['Private key']],
  ['mysql -p{a16} && export API_KEY={a32}', ['Password in a command', 'API key']],
  ['nothing to see', []],
])('names each secret once, by its most telling kind: %s', (template, kinds) => {
  expect(redact(fill(template)).kinds).toEqual(kinds);
});

test('keeps JSON valid, however many times it was encoded', () => {
  let text = fill('password="{a16}"⏎token:\t{a32}⏎done');
  let expected = `password="${SECRET_MARK}"\ntoken:\t${SECRET_MARK}\ndone`;
  for (let layer = 0; layer < 3; layer++) {
    text = JSON.stringify(text);
    expected = JSON.stringify(expected);
    expect(redact(text).text).toBe(expected);
  }
});

test.each(['+', '-', '# ', '    12→', '    12\t', 'web-1  | ', 'web-1  | 2026-03-01T10:00:00.120Z '])(
  'finds secrets in lines that begin with %j',
  (margin) => {
    for (const lead of [
      'acme_',
      'api_key: >-⏎  ',
      '- name: DB_PASSWORD⏎  value: ',
      '<key>API_SECRET</key>⏎<string>',
      '-----BEG¦IN PRIV¦ATE KEY-----⏎',
    ]) {
      const secret = fill('{a40}');
      const text = fill(`${lead}${secret}</string>`).replaceAll(/^/gm, margin);
      expect(redact(text).text).not.toContain(secret);
    }
  },
);

test('finds a token that a colour code cuts in two', () => {
  expect(redact(fill('␛[31mgh¦p_␛[0m{a36}␛[K found')).text).toBe(fill(`␛[31m${SECRET_MARK}␛[K found`));
});

test('a second pass changes nothing, whatever pieces a text is made of', async () => {
  const piece = fc
    .tuple(fc.constantFrom(...samples('secrets', 1), ...samples('clean', 1)), fc.nat(30), fc.nat(120))
    .map(([{ text }, start, length]) => text.slice(start, start + length));
  const glue = fc.constantFrom('', ' ', '\n', '"', '\\', '=', SECRET_MARK);
  await fc.assert(
    fc.property(fc.array(fc.oneof(piece, piece, glue, fc.string()), { maxLength: 8 }), (pieces) => {
      const { text } = redact(pieces.join(''));
      expect(redact(text)).toEqual({ text, kinds: [] });
    }),
    { seed: 1, numRuns: 3000 },
  );
});

// A quadratic rule would need many minutes at this size.
test.each(STRESS_SHAPES)(
  'still finds the secret after a megabyte of %j and %j',
  { timeout: 60_000 },
  (head, unit) => {
    const token = fill('gh¦p_{a36}');
    const { text } = redact(`${stressText(head, unit, 2 ** 20)}\n${token}\n`);
    expect(text.includes(token)).toBe(false);
  },
);
