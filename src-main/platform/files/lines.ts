import { AfterwordError } from '#shared/errors.ts';

/** V8's longest string is twice this. */
export const LONGEST_LINE_MB = 250;

export class LineTooLong extends AfterwordError {
  constructor() {
    super('failed', `A line is longer than ${LONGEST_LINE_MB} MB.`);
  }
}

/**
 * Lines of UTF-8 text. Only LF ends one: `readline` also breaks at U+2028, which may stand raw in a JSON string.
 * Bytes that are not UTF-8 are an error, or without `strict` become U+FFFD.
 */
export async function* linesOf(
  chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  { strict = true } = {},
): AsyncGenerator<string> {
  const decoder = new TextDecoder('utf-8', { fatal: strict });
  let unfinished = '';
  for await (const chunk of chunks) {
    const [first = '', ...rest] = decoder.decode(chunk, { stream: true }).split('\n');
    unfinished += first;
    if (unfinished.length > LONGEST_LINE_MB * 1e6) throw new LineTooLong();
    for (const next of rest) {
      yield unfinished;
      unfinished = next;
    }
  }
  if ((unfinished += decoder.decode())) yield unfinished;
}
