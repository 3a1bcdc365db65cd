import type { projectOperations } from '#shared/api/projects.ts';
import { findChat } from '../../archive/chats/rows.ts';
import { erasedWithFolder } from '../../archive/erasure/erase-folder.ts';
import { unplacedChats } from '../../archive/folders/contents.ts';
import { privacyOf } from '../../archive/projects/keeping.ts';
import { listProjects } from '../../archive/projects/projects.ts';
import type { Feature, Reader } from '../contract/feature.ts';
import { busiestFolders, folderOverview } from './overview.ts';

export function projectReader({ db }: Reader): Feature<typeof projectOperations, 'reader'> {
  return {
    handlers: {
      'projects.list': () => listProjects(db),
      'projects.countPrivate': ({ chats }) =>
        chats.filter((chat) => privacyOf(db, 'chats', [findChat(db, chat).id]).length > 0).length,
      'folders.busiest': ({ limit }) => busiestFolders(db, limit),
      'folders.list': () => folderOverview(db),
      'folders.contents'({ folder }) {
        const { chats, messages, notes } = erasedWithFolder(db, folder);
        return {
          chats: chats.length,
          messages: messages.length,
          notes: notes.length,
          unplaced: unplacedChats(db).length,
        };
      },
    },
  };
}
