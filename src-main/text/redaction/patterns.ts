const SIGNS = String.raw`[\s>+#-]{0,40}`;
const LINE_NUMBER = String.raw`\d{1,6}[\t→:]`;
const LOG_SOURCE = String.raw`[\w-]{1,30} {1,9}\| `;
const LOG_TIME = String.raw`\d{4}-\d\d-\d\d[T ][\d:.]{8,18}Z? `;

/** What may precede a line's own text: indentation, a quote, diff or comment sign, a line number, a log's prefix. */
export const MARGIN = String.raw`${SIGNS}(?:(?:${LINE_NUMBER}|${LOG_SOURCE}|${LOG_TIME}){1,2}\s{0,40})?`;

/** A group that matches any of these patterns, which are given apart by white space. */
export function anyOf(patterns: string): string {
  return `(?:${patterns.trim().split(/\s+/).join('|')})`;
}

/** Matches a whole string that is one of these words, in any letter case. */
export function oneOf(words: string): RegExp {
  return new RegExp(`^${anyOf(words)}$`, 'i');
}

/** Runs a sticky pattern at an offset, or a global one from it. Unlike `matchAll`, it copies no pattern. */
export function matchAt(pattern: RegExp, text: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset;
  return pattern.exec(text);
}

export function endOf(match: RegExpExecArray): number {
  return match.index + match[0].length;
}

/** The words of an identifier in any style, in lower case: `myAPIKey2` gives my, api, key, 2. */
export function wordsOf(identifier: string): string[] {
  return (identifier.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? []).map((word) => word.toLowerCase());
}

export function hasBothCases(text: string): boolean {
  return /[a-z]/.test(text) && /[A-Z]/.test(text);
}
