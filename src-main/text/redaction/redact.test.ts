import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { SECRET_MARK } from '#shared/model.ts';
import { redact, redactKnownShapes } from './redact.ts';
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

describe('by known shapes alone', () => {
  test('removes tokens with a published prefix, and private keys', () => {
    const text = fill('{"out":"ok\\ngh¦p_{a36}"}⏎-----BEG¦IN PRIV¦ATE KEY-----⏎{b64}⏎{b64}');
    expect(redactKnownShapes(text)).toEqual({
      text: fill(`{"out":"ok\\n${SECRET_MARK}"}⏎-----BEG¦IN PRIV¦ATE KEY-----⏎${SECRET_MARK}`),
      kinds: ['GitHub token', 'Private key'],
    });
  });

  test('leaves whatever takes judgement', () => {
    const guesses = ['DB_PASSWORD={a16}', 'the token is {a32}', 'acme_live_{a32}', 'cache-key-{h32}'].map(
      fill,
    );
    const texts = [...guesses, ...clean.map(({ text }) => text)];
    expect(texts.filter((text) => redactKnownShapes(text).text !== text)).toEqual([]);
  });
});

describe('a removed value that stands elsewhere too', () => {
  test.each([
    'lantern482913',
    'Sunshine42',
    'Tr0ub4dor&3',
    '{a12}',
    '{h32}',
    '90417356',
    'oven tackle noble frost',
  ])('is removed there, and given to the caller: %s', (template) => {
    const value = fill(template);
    expect(redact(`I typed ${value} twice.\n\nDB_PASSWORD="${value}"`)).toEqual({
      text: `I typed ${SECRET_MARK} twice.\n\nDB_PASSWORD="${SECRET_MARK}"`,
      kinds: ['Password', 'Password'],
      values: [value],
    });
  });

  test.each([
    'sunshine',
    'shop_dev',
    'server01',
    'orderService2',
    'admin123',
    '482913',
    '12345678',
    'db1.corp.net',
  ])('stays there if it could be something else: %s', (value) => {
    expect(redact(`I typed ${value} twice.\n\nDB_PASSWORD="${value}"`)).toMatchObject({
      text: `I typed ${value} twice.\n\nDB_PASSWORD="${SECRET_MARK}"`,
      values: [],
    });
  });

  test('stays where it is also the name of the user', () => {
    expect(redact('postgres://shop2024:shop2024@db/app')).toMatchObject({
      text: `postgres://shop2024:${SECRET_MARK}@db/app`,
      values: [],
    });
  });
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
      expect(redact(text)).toEqual({ text, kinds: [], values: [] });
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
