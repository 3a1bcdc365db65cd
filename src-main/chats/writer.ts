import type { chatOperations } from '#shared/api/chats.ts';
import type { Feature, Writer } from '../host/feature.ts';
import { ensureProject } from '../projects/projects.ts';
import { currentCleaner } from '../redaction/clean.ts';
import { editField } from '../workspace/revisions.ts';
import { hideUnattended } from './lists.ts';
import { readerView } from './reading.ts';
import { findChat } from './rows.ts';

export function chatWriter({ db, write }: Writer): Feature<typeof chatOperations, 'writer'> {
  function edit(chats: string[], field: string, value: string | number | null): void {
    for (const chat of chats) editField(db, 'chats', findChat(db, chat).id, field, value);
  }
  return {
    handlers: {
      'chats.rename': ({ chat, title }) =>
        write(() => edit([chat], 'chosen_title', currentCleaner(db).title(title))),
      'chats.move': ({ chats, project }) =>
        write(() => edit(chats, 'project_id', project && ensureProject(db, project))),
      'chats.mark': ({ chats, mark, on }) => write(() => edit(chats, mark, Number(on))),
      'chats.setView': (view) => write(() => readerView.write(db, view)),
      'chats.hideUnattended': ({ on }) => write(() => hideUnattended.write(db, on)),
    },
  };
}
