import { beginning, count } from '#shared/text.ts';
import type { ToolCall, Utterance } from '../../agents/continuing.ts';
import { parseObject } from '../../agents/reading/json.ts';
import type { JsonObject } from '../../agents/reading/json.ts';
import type { Cleaner } from '../../text/cleaning/clean.ts';

// Bytes follow tokens more closely than characters do, from one script to another.
export const BYTES_PER_TOKEN = 4;
const TOKENS_AROUND = { message: 5, call: 20 };

export function tokensOfText(text: string): number {
  return TOKENS_AROUND.message + Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);
}

export function tokensOf(utterance: Utterance): number {
  if (utterance.role !== 'tools') return tokensOfText(utterance.text);
  const { name, input, result } = utterance.call;
  return TOKENS_AROUND.call + tokensOfText(name + JSON.stringify(input) + result);
}

/** Keeps both ends, as a command's verdict tends to come last. Only for text that has been cleaned. */
export function withoutMiddle(text: string, length: number): string {
  if (text.length <= length) return text;
  const half = Math.max(1, Math.floor(length / 2) - 20);
  const note = `[${count(text.length - 2 * half, 'character')} left out]`;
  return `${beginning(text, half)}\n${note}\n${text.slice(-half).toWellFormed()}`;
}

export function withinTokens(text: string, tokens: number): string {
  let kept = text;
  for (let length = tokens * BYTES_PER_TOKEN; tokensOfText(kept) > tokens && length > 1; length *= 0.8)
    kept = withoutMiddle(text, length);
  return kept;
}

/** Each string on its own, and then the whole, where a key can show that its value is a secret. */
export function cleanInput(input: JsonObject, cleaner: Cleaner): JsonObject {
  const json = cleaner.text(withStrings(input, (text) => cleaner.text(text)));
  return parseObject(json) ?? { input: json };
}

/** Cuts each long string, or else the whole if it is long by the number of its parts. */
export function shortInput(input: JsonObject, length: number): JsonObject {
  const json = withStrings(input, (text) => withoutMiddle(text, length));
  return (json.length <= 4 * length && parseObject(json)) || { input: withoutMiddle(json, length) };
}

function withStrings(input: JsonObject, change: (text: string) => string): string {
  return JSON.stringify(input, (_, value: unknown) => (typeof value === 'string' ? change(value) : value));
}

/** What both vendors' APIs accept. */
export function toolName({ name }: ToolCall, cleaner: Cleaner): string {
  return (
    cleaner
      .text(name)
      .replace(/[^\w-]/g, '_')
      .slice(0, 64) || 'Tool'
  );
}
