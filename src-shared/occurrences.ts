/** Matches any of these texts, literally, in any letter case and across a line's end. The reader counts and marks with the same pattern. */
export function occurrencesOf(texts: readonly string[]): RegExp {
  const literals = texts.map((text) =>
    text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&').replace(/\s+/g, '\\s{1,100}'),
  );
  return new RegExp(literals.toSorted((a, b) => b.length - a.length).join('|'), 'giu');
}
