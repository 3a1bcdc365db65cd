/** A colour code, raw or spelled out, a string escape in up to three layers of JSON, or HTML's quote. */
const ESCAPE =
  /(?:\x1b|\\{1,4}(?:u001[bB]|x1[bB]|033|e))\[[\d;]{0,32}[mK]|\\{1,7}(?:([nrt"'/])|u([\da-fA-F]{4}))|&(quot);/g;

const NAMED: Record<string, string> = { n: '\n', r: '\r', t: '\t', quot: '"' };

function decode(name: string | undefined, codeUnit: string | undefined): string {
  if (name) return NAMED[name] ?? name;
  return codeUnit ? String.fromCharCode(Number.parseInt(codeUnit, 16)) : '';
}

/** The text as it would be shown, so that no scanner has to know about escapes and colour codes. */
export function withoutEscapes(text: string): string {
  if (!text.includes('\\') && !text.includes('\x1b') && !text.includes('&quot;')) return text;
  return text.replace(ESCAPE, (_, letter?: string, codeUnit?: string, entity?: string) =>
    decode(letter ?? entity, codeUnit),
  );
}

/**
 * Maps the edges of spans in `withoutEscapes(text)` back to `text`. Ask in rising order.
 * A colour code that touches an edge stays outside the span.
 */
export function escapedOffsets(text: string): Record<'start' | 'end', (offset: number) => number> {
  const escapes = text.matchAll(ESCAPE);
  let next = escapes.next().value;
  let shift = 0;

  const passEscapes = (offset: number, includeTouching: boolean) => {
    for (; next; next = escapes.next().value) {
      const at = next.index - shift;
      const shown = decode(next[1] ?? next[3], next[2]).length;
      if (at > offset || (at === offset && (shown > 0 || !includeTouching))) break;
      shift += next[0].length - shown;
    }
    return offset + shift;
  };
  return { start: (offset) => passEscapes(offset, true), end: (offset) => passEscapes(offset, false) };
}
