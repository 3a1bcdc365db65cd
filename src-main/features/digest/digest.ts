import type { Digest, DigestRequest } from '#shared/api/digest.ts';
import { AfterwordError } from '#shared/errors.ts';
import type { ChatSummary } from '#shared/model.ts';
import { ABSOLUTE_PATH } from '#shared/paths.ts';
import { foldName } from '#shared/text.ts';
import { selectChats } from '../../archive/chats/rows.ts';
import { itemsFrom } from '../../archive/folders/contents.ts';
import { where } from '../../platform/database/conditions.ts';
import type { ReadDb } from '../../platform/database/database.ts';
import { projectName } from '../quoting/origin.ts';
import { SHOWN } from '../quoting/shown.ts';
import { requiredPeriod } from '../search/dates.ts';
import type { Scope } from '../search/scope.ts';
import { digestOfChat } from './chat-digest.ts';

const MOST_CHATS = 500;

export function digestOf(db: ReadDb, request: DigestRequest, scope: Scope = {}): Digest {
  const since = requiredPeriod(request.since, new Date()).start;
  const conditions = where(
    [SHOWN.chats, ['updated_at >= ?', since], ...(scope.chats ?? [])],
    'ORDER BY updated_at DESC',
  );
  const active = inProject(db, selectChats(db, ...conditions), request.project);
  const byProject = Map.groupBy(active.slice(0, MOST_CHATS), (chat) => projectName(db, chat));
  const projects = Array.from(byProject, ([name, chats]) => ({
    name,
    isPrivate: chats.some(({ privateTo }) => privateTo.length > 0),
    chats: chats
      .toReversed()
      .flatMap((chat) => digestOfChat(db, chat, since, scope.withoutMessages ?? []) ?? []),
  }));
  return {
    since: new Date(since).toISOString(),
    projects: projects.filter(({ chats }) => chats.length > 0),
    omitted: Math.max(0, active.length - MOST_CHATS),
  };
}

/** Without a project, a chat goes by the name of its repository or folder. */
function inProject(db: ReadDb, chats: ChatSummary[], name: string | undefined): ChatSummary[] {
  if (name === undefined) return chats;
  if (ABSOLUTE_PATH.test(name)) {
    const fromThere = new Set(itemsFrom(db, 'chats', name).map(({ id }) => id));
    if (fromThere.size > 0) return chats.filter(({ id }) => fromThere.has(id));
  }
  const isInIt = (chat: ChatSummary) => foldName(projectName(db, chat)) === foldName(name);
  const chosen = chats.filter(isInIt);
  const exists = () =>
    db
      .column<string>('SELECT name FROM projects WHERE NOT removed')
      .some((each) => foldName(each) === foldName(name)) ||
    selectChats(db, 'GROUP BY folder, project_id').some(isInIt);
  if (chosen.length === 0 && !exists())
    throw new AfterwordError('not-found', `There is no project or folder named ${name}.`);
  return chosen;
}
