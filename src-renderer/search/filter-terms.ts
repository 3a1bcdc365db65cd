// A chip is a view of a term in the query, so the query alone says what is searched, and Back restores all of it.

/** `name:value`, quoted where it must be. */
export function filterTerm(name: string, value: string): string {
  const bare = value.replace(/["“”]/g, ' ').trim();
  return /\s/.test(bare) ? `${name}:"${bare}"` : `${name}:${bare}`;
}

/** The query with `terms` in place of any of those names. They go first, so that typing goes on at the end. */
export function withTerms(query: string, names: readonly string[], terms: string): string {
  const existing = new RegExp(
    String.raw`(?<!\S)(?:${names.join('|')}):(?:["“][^"“”]+["”]|[^\s/]\S*|/(?!/)\S*)\s*`,
    'gi',
  );
  const rest = query.replace(existing, '').trimStart();
  return terms ? `${terms} ${rest}` : rest;
}

/** For a query that is one path or file name, the query for the chats that edited it. */
export function editorsQuery(query: string): string | undefined {
  const path = query.trim();
  return /^(?:[a-z]:)?[^\s:"]*[^\s:".]\.[a-z]\w{0,7}$/i.test(path) ? filterTerm('edited', path) : undefined;
}
