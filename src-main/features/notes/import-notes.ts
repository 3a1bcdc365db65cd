import { isDeepStrictEqual } from 'node:util';
import type { AgentId } from '#shared/model.ts';
import type { FolderFinder, FolderHints, MemoryOrigin, MemorySource } from '../../agents/memory-source.ts';
import { noteFileAt, placedUnder, saveNoteFile } from '../../archive/notes/files.ts';
import { noteIdFor } from '../../archive/notes/note-ids.ts';
import { placeFileNote } from '../../archive/notes/place.ts';
import { CLEANING_MS, storeNote, timeOfEdit } from '../../archive/notes/store.ts';
import { keepFor, privacyOf } from '../../archive/projects/keeping.ts';
import { isExcluded } from '../../archive/projects/placement.ts';
import { privacyIn } from '../../archive/projects/privacy.ts';
import { withoutForgotten } from '../../archive/projects/veils.ts';
import { currentCleaner } from '../../archive/tombstones/forget-rules.ts';
import { isErased } from '../../archive/tombstones/tombstones.ts';
import type { ReadDb } from '../../platform/database/database.ts';
import { rebase } from '../../platform/files/folder-paths.ts';
import { createQueue } from '../../platform/threads/queue.ts';
import type { Cleaner } from '../../text/cleaning/clean.ts';
import { chatIdOf } from '../../text/messages/arrival.ts';
import type { Writer } from '../contract/feature.ts';
import { findMemoryFiles, readMemoryFile } from './memory-files.ts';
import type { FoundFile } from './memory-files.ts';
import { foldersOf } from './origins.ts';

interface Scan {
  roots: readonly { agent: { id: AgentId; memory: MemorySource }; folder: string }[];
  /** For notes whose folder has no link. */
  projectId: string | null;
  /** Limits the scan to the memory at or around one changed path. */
  only?: string;
}

type NoteWriter = Pick<Writer, 'db' | 'write' | 'importPauses'>;

interface Context extends NoteWriter {
  agent: AgentId;
  projectId: string | null;
  findFolders?: FolderFinder;
  origins: MemoryOrigin[];
}

const inTurn = createQueue();

/** Brings the notes in step with the agents' memory files. Scans take turns, so that an older read never wins. */
export function importNotes(writer: NoteWriter, scan: Scan): Promise<void> {
  return inTurn(() => runScan(writer, scan));
}

async function runScan(writer: NoteWriter, { roots, projectId, only }: Scan): Promise<void> {
  for (const { agent, folder } of roots) {
    const findFolders = agent.memory.folderFinder?.(folder, folderHints(writer.db, agent.id));
    const files = await findMemoryFiles(folder, agent.memory, only);
    const origins = (files.length > 0 && (await agent.memory.origins?.(folder))) || [];
    const context = { ...writer, agent: agent.id, projectId, findFolders, origins };
    for (const file of files) {
      await importFile(context, file);
      if (origins.length > 0) followOrigins(context, file);
    }
  }
}

function folderHints(db: ReadDb, agent: AgentId): FolderHints {
  return {
    folders: () =>
      db.column(
        `SELECT folder FROM chats WHERE folder NOT NULL UNION SELECT folder FROM folder_links
         UNION SELECT folder FROM excluded_folders UNION SELECT folder FROM moved_folders`,
      ),
    folderOfSession: (sessionId) =>
      db.value<string | null>('SELECT folder FROM chats WHERE id = ?', chatIdOf(agent, sessionId)) ??
      undefined,
  };
}

async function importFile(context: Context, file: FoundFile): Promise<void> {
  const { db, write, importPauses } = context;
  const known = noteFileAt(db, file.path);
  const placedIn = db.value<string | null>('SELECT folder FROM notes WHERE id = ?', known?.noteId ?? null);
  const scope = placedIn ? null : file.scope;
  const isRead = known?.version === file.version;
  const isStored = isRead && known.problem === null;
  if (isStored && scope === null) return;

  const { text, problem } = await readMemoryFile(file);
  const { folder, guesses } =
    file.scope === null
      ? { folder: undefined, guesses: foldersOf(db, context.agent, context.origins) }
      : await findFolder(context, scope, text);
  const isGuessedAlike = isDeepStrictEqual(known?.guesses, guesses.map(withoutForgotten(db)));
  if (isRead && known.problem === problem && !folder && isGuessedAlike) return;

  await importPauses.lifted();
  const isKeptOut = [folder, ...guesses].some((each) => isExcluded(db, each, file.createdAt));
  if (isKeptOut || isExcluded(db, placedIn, Date.now())) return;
  const cleaner = currentCleaner(db);
  // A file is empty for a moment while it is rewritten, and a note outlives its file anyway.
  const cleanText = text.trim() && cleaner.text(text);
  const id = known?.noteId ?? (cleanText ? noteIdFor(db, context.agent, file.address, cleanText) : null);
  if (id && isErased(db, 'note', id)) return;

  write(() => {
    if (id && cleanText && !isStored) keepText(context, cleaner, { ...file, id, text: cleanText });
    if (id && scope !== null) {
      placeFileNote(db, id, { scope, folder, at: file.createdAt, fallback: context.projectId });
    }
    // With no folder it is in no project, yet it was made from that project's sessions.
    if (id && !placedIn && !folder)
      keepFor(db, 'notes', id, privacyIn(db)({ ownProject: context.projectId, keptFor: null }));
    saveNoteFile(db, { ...file, noteId: id, problem, guesses });
  });
}

/** A note that was made from sessions is as private as each of them, also if it was stored before that was known. */
function followOrigins({ db, write, agent, origins }: Context, file: FoundFile): void {
  const known = noteFileAt(db, file.path);
  const id = known?.version === file.version && known.noteId;
  if (!id) return;
  if (known.guesses.length === 0)
    write(() => saveNoteFile(db, { ...known, guesses: foldersOf(db, agent, origins) }));
  const chats = origins.flatMap(({ sessionId }) => (sessionId ? chatIdOf(agent, sessionId) : []));
  const projects = privacyOf(db, 'chats', chats);
  if (projects.length > 0) write(() => keepFor(db, 'notes', id, projects));
}

/** The folder that a scope means, or else those that it may be in. */
async function findFolder({ db, findFolders }: Context, scope: string | null, text: string) {
  if (scope === null) return { folder: undefined, guesses: [] };
  const { folders = [], above = [] } = (await findFolders?.(scope, text)) ?? {};
  if (folders.length === 1) return { folder: folders[0], guesses: [] };
  const isDeepest = (outer: string) => !above.some((inner) => inner !== outer && rebase(inner, outer, outer));
  return {
    // Once the user has said where an agent's notes belong, later ones beside them go there too.
    folder: placedUnder(db, scope).find(({ chosenFolder }) => chosenFolder)?.chosenFolder ?? undefined,
    guesses: folders.length > 0 ? folders : above.filter(isDeepest),
  };
}

function keepText(
  { db, agent }: Context,
  cleaner: Cleaner,
  file: FoundFile & { id: string; text: string },
): void {
  const { id, name, text, modifiedAt } = file;
  const stored = db.get<{ text: string; at: number }>(
    'SELECT text, updated_at AS at FROM notes WHERE id = ?',
    id,
  );
  if (stored?.text === text) return;
  // What the file says now is the latest version, even if an older copy was put back.
  const updatedAt = timeOfEdit(Math.max(modifiedAt, (stored?.at ?? 0) + CLEANING_MS + 1));
  storeNote(db, cleaner, { id, source: agent, kind: 'file', name, text, updatedAt, file: file.path });
}
