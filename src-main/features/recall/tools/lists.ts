import { count } from '#shared/text.ts';
import { withoutEarlierSessions } from '../../../archive/chats/conversations.ts';
import { selectChats } from '../../../archive/chats/rows.ts';
import { where } from '../../../platform/database/conditions.ts';
import { framed, inert, SPEAKERS } from '../../../text/quoting/frame.ts';
import { headingOf } from '../../quoting/origin.ts';
import { withMark } from '../../quoting/outdated.ts';
import { search } from '../../search/search.ts';
import type { Found, SearchRequest } from '../../search/search.ts';
import { noteLine, notesHere } from '../session/note-index.ts';
import { titleOf } from '../titles.ts';
import type { Vantage } from '../vantage.ts';
import { beingAnswered } from './being-answered.ts';

const HITS_PER_PAGE = 8;
const LINES_PER_PAGE = 20;
const EXCERPT_CHARACTERS = 400;

export function searchMemory(vantage: Vantage, { query, page }: { query: string; page: number }): string {
  return paged(hits(vantage, { query }, page), page, HITS_PER_PAGE, (hit) => describeHit(vantage, hit));
}

export function fileHistory(vantage: Vantage, { path, page }: { path: string; page: number }): string {
  const touching = (filters: SearchRequest['filters']) => hits(vantage, { query: '', filters }, page);
  // Both lists are newest first. A chat that edited the file has mostly read it too, which is the lesser news.
  const editors = new Map(touching({ edited: path }).map((hit) => [hit.chat?.id, hit]));
  return paged(touching({ file: path }), page, HITS_PER_PAGE, (hit) =>
    describeHit(vantage, editors.get(hit.chat?.id) ?? hit),
  );
}

export function recentChats(
  vantage: Vantage,
  { everywhere, page }: { everywhere: boolean; page: number },
): string {
  const conditions = withoutEarlierSessions(vantage.db, vantage.within('chats', { onlyHere: !everywhere }));
  const [sql, ...values] = where(conditions, 'ORDER BY updated_at DESC LIMIT ?');
  const chats = selectChats(vantage.db, sql, ...values, page * LINES_PER_PAGE + 1);
  return paged(
    chats,
    page,
    LINES_PER_PAGE,
    (chat) =>
      `${headingOf(vantage.db, chat)} ${titleOf(vantage, chat)} (${count(chat.messageCount, 'message')})`,
  );
}

export function listNotes(vantage: Vantage, { page }: { page: number }): string {
  return paged(notesHere(vantage), page, LINES_PER_PAGE, (note) =>
    withMark(vantage.outdated, note.id, noteLine(vantage, note)),
  );
}

function hits(vantage: Vantage, request: Pick<SearchRequest, 'query' | 'filters'>, page: number): Found[] {
  const scope = vantage.searchScope;
  const { found } = search(vantage.db, {
    ...request,
    scope: { ...scope, withoutMessages: [...(scope.withoutMessages ?? []), ...beingAnswered(vantage)] },
    limit: page * HITS_PER_PAGE + 1,
    snippetLength: EXCERPT_CHARACTERS,
  });
  return found;
}

function describeHit(vantage: Vantage, { chat, note, passages: [passage] }: Found): string {
  const { at, messageId: id, role, snippet, workedNext, byMeaning } = passage;
  const origin = headingOf(vantage.db, chat ?? note, { id, at });
  const title = chat ? titleOf(vantage, chat) : inert(note.name);
  const next = workedNext ? `\nWorked next: ${inert(workedNext.join(' · '))}` : '';
  return withMark(
    vantage.outdated,
    id,
    `${origin} ${title}\n${SPEAKERS[role]}${byMeaning ? ', found by meaning' : ''}: ${inert(snippet)}${next}`,
  );
}

function paged<Item>(items: Item[], page: number, size: number, describe: (item: Item) => string): string {
  const shown = items.slice((page - 1) * size, page * size);
  if (shown.length === 0) return page === 1 ? 'Nothing found.' : 'There are no more.';
  const more = items.length > page * size ? ` For more, call again with page ${page + 1}.` : '';
  return framed(`\`read\` opens an id.${more}`, shown.map(describe));
}
