const [QUOTE, BACKSLASH, COMMA] = [0x22, 0x5c, 0x2c];
const [OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [0x5b, 0x5d, 0x7b, 0x7d];

interface Limits {
  values: number;
  depth: number;
}

/** Which limit a JSON text passes. Parsing builds all of it first, at some twenty times the size for `[{},{},…]`. */
export function limitPassed(json: string, limits: Limits): keyof Limits | undefined {
  let [values, depth] = [0, 0];
  for (let at = 0; at < json.length; at++) {
    const code = json.charCodeAt(at);
    if (code === QUOTE) at = closingQuote(json, at);
    else if (code === CLOSE_LIST || code === CLOSE_OBJECT) depth--;
    else if (code === COMMA || code === OPEN_LIST || code === OPEN_OBJECT) {
      if (code !== COMMA && ++depth > limits.depth) return 'depth';
      if (++values > limits.values) return 'values';
    }
  }
  return undefined;
}

function closingQuote(json: string, opening: number): number {
  for (let quote = opening; (quote = json.indexOf('"', quote + 1)) !== -1;) {
    let before = quote - 1;
    while (json.charCodeAt(before) === BACKSLASH) before--;
    if ((quote - before) % 2 === 1) return quote;
  }
  return json.length;
}
