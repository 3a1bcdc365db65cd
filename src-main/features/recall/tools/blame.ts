import path from 'node:path';
import { describeChange, describeUnexplained } from '#shared/blame.ts';
import { AfterwordError } from '#shared/errors.ts';
import { chatSummary, findChat } from '../../../archive/chats/rows.ts';
import { checkoutOf } from '../../../platform/files/checkouts.ts';
import { rebase } from '../../../platform/files/folder-paths.ts';
import { framed, inert, SPEAKERS } from '../../../text/quoting/frame.ts';
import { blame } from '../../blame/blame.ts';
import { headingOf } from '../../quoting/origin.ts';
import { titleOf } from '../titles.ts';
import type { Vantage } from '../vantage.ts';

const MOST_CHANGES = 8;

export function blameLines(
  vantage: Vantage,
  request: { path: string; line?: number; lastLine?: number },
): string {
  const { db, asker, searchScope } = vantage;
  const { lastLine: last, line: first = last && 1 } = request;
  const file = path.resolve(asker.cwd, request.path);
  // The agent itself may not be allowed to look elsewhere.
  if (!rebase(file, checkoutOf(asker.cwd)?.root ?? asker.cwd, asker.cwd))
    throw new AfterwordError('forbidden', "That file is outside this session's folder and repository.");
  const found = blame(db, { file, first, last }, searchScope);
  const { changes } = found;
  const rest = first ? describeUnexplained(found, false) : [];
  if (changes.length === 0) return rest[0] ?? 'No chat is known to have made that.';
  const described = changes.slice(0, MOST_CHANGES).map((change) => {
    const { chatId, messageId: id, at, source } = change;
    const chat = chatSummary(db, findChat(db, chatId).key);
    return [
      `${headingOf(db, chat, { id, at, source })} ${titleOf(vantage, chat)}`,
      describeChange(change),
      ...(change.prompt ? [`${SPEAKERS.user}: ${inert(change.prompt)}`] : []),
      ...(change.reason ? [`${SPEAKERS.assistant}: ${inert(change.reason)}`] : []),
    ].join('\n');
  });
  const more = changes.length > MOST_CHANGES ? ' There are older changes: ask for fewer lines.' : '';
  return framed(`\`read\` opens an id.${more}`, [...described, ...rest]);
}
