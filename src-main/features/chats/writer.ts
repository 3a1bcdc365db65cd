import type { chatOperations } from '#shared/api/chats.ts';
import { editChat } from '../../archive/chats/edits.ts';
import type { Choice } from '../../archive/chats/edits.ts';
import { findChat } from '../../archive/chats/rows.ts';
import { moveTo } from '../../archive/projects/keeping.ts';
import { ensureProject } from '../../archive/projects/projects.ts';
import { currentCleaner } from '../../archive/tombstones/forget-rules.ts';
import type { Feature, Writer } from '../contract/feature.ts';
import { hideUnattended } from './lists.ts';
import { readerView } from './reading.ts';

export function chatWriter({ db, write }: Writer): Feature<typeof chatOperations, 'writer'> {
  function edit(chats: string[], field: Choice, value: string | number): void {
    for (const chat of chats) editChat(db, findChat(db, chat).id, field, value);
  }
  return {
    handlers: {
      'chats.rename': ({ chat, title }) =>
        write(() => edit([chat], 'chosen_title', currentCleaner(db).title(title))),
      'chats.move': ({ chats, project }) =>
        write(() =>
          moveTo(
            db,
            'chats',
            chats.map((chat) => findChat(db, chat).id),
            project && ensureProject(db, project),
          ),
        ),
      'chats.mark': ({ chats, mark, on }) => write(() => edit(chats, mark, Number(on))),
      'chats.setView': (view) => write(() => readerView.write(db, view)),
      'chats.hideUnattended': ({ on }) => write(() => hideUnattended.write(db, on)),
    },
  };
}
