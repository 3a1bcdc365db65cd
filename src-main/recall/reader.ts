import type { Asker } from '#shared/api/memory.ts';
import type { recallOperations } from '#shared/api/recall.ts';
import { findChat } from '../chats/rows.ts';
import type { Feature, Reader } from '../host/feature.ts';
import { recollect } from './choosing/recollect.ts';
import { givenTo, withheldPassages } from './given.ts';
import { fileHistory, listNotes, recentChats, searchMemory } from './mcp/lists.ts';
import { read } from './mcp/read.ts';
import { noteIndex } from './note-index.ts';
import { vantageOf } from './vantage.ts';

export function recallReader({ db, paths }: Reader): Feature<typeof recallOperations, 'reader'> {
  const from = ({ asker }: { asker: Asker }) => vantageOf(db, paths, asker);
  return {
    handlers: {
      'recall.forPrompt': (input) => recollect(from(input), input.prompt, input.unrecorded),
      'recall.noteIndex': (input) => noteIndex(from(input)),
      'recall.given': ({ chat }) => givenTo(db, findChat(db, chat).key),
      'recall.withheld': () => withheldPassages(db),
      'memory.search': (input) => searchMemory(from(input), input),
      'memory.read': (input) => read(from(input), input),
      'memory.recent_chats': (input) => recentChats(from(input), input),
      'memory.file_history': (input) => fileHistory(from(input), input),
      'memory.notes': (input) => listNotes(from(input), input),
    },
  };
}
