/** Matches any of these texts, literally and in any letter case. The reader counts and marks with the same pattern. */
export function occurrencesOf(texts: readonly string[]): RegExp {
  const literals = texts.map((text) => text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&'));
  return new RegExp(literals.toSorted((a, b) => b.length - a.length).join('|'), 'giu');
}
