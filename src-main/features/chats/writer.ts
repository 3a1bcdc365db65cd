import type { z } from 'zod';
import type { chatOperations } from '#shared/api/chats.ts';
import { editChat } from '../../archive/chats/edits.ts';
import { findChat } from '../../archive/chats/rows.ts';
import { moveTo } from '../../archive/projects/keeping.ts';
import { ensureProject } from '../../archive/projects/projects.ts';
import { currentCleaner } from '../../archive/tombstones/forget-rules.ts';
import type { WriteDb } from '../../platform/database/database.ts';
import type { Feature, Writer } from '../contract/feature.ts';
import { hideUnattended } from './filters.ts';
import { foldedWith, idsOf, summariesOf } from './folding.ts';
import { readerView } from './reading.ts';

export function chatWriter({ db, write }: Writer): Feature<typeof chatOperations, 'writer'> {
  return {
    handlers: {
      'chats.rename': ({ chat, title }) =>
        write(() => editChat(db, findChat(db, chat).id, 'chosen_title', currentCleaner(db).title(title))),
      'chats.move': ({ chats, project }) =>
        write(() =>
          moveTo(db, 'chats', withEarlierSessions(db, chats), project && ensureProject(db, project)),
        ),
      'chats.mark': (request) => write(() => ({ changed: markRows(db, request) })),
      'chats.setView': (view) => write(() => readerView.write(db, view)),
      'chats.hideUnattended': ({ on }) => write(() => hideUnattended.write(db, on)),
    },
  };
}

/** One that stayed behind would show the agents all that was said in it, though the chat was made private. */
function withEarlierSessions(db: WriteDb, chats: string[]): string[] {
  const named = chats.map((chat) => findChat(db, chat).key);
  return idsOf(db, [...named, ...foldedWith(db, named).earlier]);
}

type Marking = z.output<(typeof chatOperations)['chats.mark']['input']>;

/** Gives the chats that were not so before. */
function markRows(db: WriteDb, { chats, mark, on, alone }: Marking): string[] {
  const named = chats.map((chat) => findChat(db, chat).key);
  const { earlier, later, forks } = foldedWith(db, named);
  // A fork that stayed behind would take the place of an archived row. One pin does for a conversation, and a pin on
  // an earlier session would pass to whichever of its continuations is used next.
  const others = mark === 'archived' ? [...earlier, ...later, ...forks] : on ? [] : [...earlier, ...later];
  const marked = summariesOf(db, alone ? named : [...named, ...others]);
  for (const { id } of marked) editChat(db, id, mark, Number(on));
  return marked.filter((chat) => chat[mark] !== on).map(({ id }) => id);
}
