import { readFileSync } from 'node:fs';

/** A text, the secrets in it, and the pieces around them. */
export interface Sample {
  template: string;
  text: string;
  secrets: string[];
  surroundings: string[];
}

const LOWER = 'abcdefghijklmnopqrstuvwxyz';
const DIGITS = '0123456789';
const ALPHANUMERIC = LOWER + LOWER.toUpperCase() + DIGITS;
const ALPHABETS: Record<string, string> = {
  a: ALPHANUMERIC,
  b: `${ALPHANUMERIC}+/`,
  d: DIGITS,
  h: `${DIGITS}abcdef`,
  l: LOWER + DIGITS,
  p: `${ALPHANUMERIC}!#%*^~+`,
  u: `${ALPHANUMERIC}-_`,
  U: LOWER.toUpperCase() + DIGITS,
  w: LOWER,
};

const CONTEXTS: ((text: string) => string)[] = [
  (text) => text,
  (text) => `This fails for me:\n\n\`\`\`\n${text}\n\`\`\`\nAny idea why?`,
  (text) => JSON.stringify({ output: `ok\n${text}\ndone` }),
  (text) => `\u001B[32m${text}\u001B[0m\n`,
  (text) => text.replaceAll(/^/gm, '+  '),
  (text) => `看一下 ✅\r\n${text.replaceAll('\n', '\r\n')}\r\nmerci`,
];

/** Expands `{a32}` to 32 random characters of alphabet `a`, `{uuid}` to a UUID, `⏎` to a line break; drops `¦`. */
export function filler(seed: number): (template: string) => string {
  let state = seed;
  const below = (limit: number) => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  const draw = (alphabet: string, length: number) =>
    Array.from({ length }, () => alphabet[below(alphabet.length)]).join('');
  return (template) =>
    template
      .replaceAll('{uuid}', '{h8}-{h4}-4{h3}-a{h3}-{h12}')
      .replaceAll(/\{([abdhlpuUw])(\d+)\}/g, (_, name, length) => draw(ALPHABETS[name]!, Number(length)))
      .replaceAll('⏎', '\n')
      .replaceAll('␛', '\u001B')
      .replaceAll('¦', '');
}

/** Each line of a file in this folder, filled in and set in every context. Secrets stand between `«` and `»`. */
export function samples(file: 'secrets' | 'clean', seed: number): Sample[] {
  const fill = filler(seed);
  const templates = readFileSync(new URL(`${file}.txt`, import.meta.url), 'utf8')
    .split('\n')
    .filter((line) => line && !line.startsWith('## '));
  return templates.flatMap((template) =>
    CONTEXTS.map((context) => {
      const marked = context(fill(template));
      const pieces = marked.split(/[«»]/);
      return {
        template,
        text: pieces.join(''),
        secrets: pieces.filter((_, index) => index % 2 === 1),
        surroundings: pieces.filter((_, index) => index % 2 === 0),
      };
    }),
  );
}

/** Whether eight characters in a row of any secret are still in the text. */
export function leaks(text: string, { secrets, surroundings }: Sample): boolean {
  return secrets.some((secret) =>
    Array.from({ length: Math.max(1, secret.length - 7) }, (_, at) => secret.slice(at, at + 8)).some(
      (piece) => text.includes(piece) && !surroundings.some((around) => around.includes(piece)),
    ),
  );
}
