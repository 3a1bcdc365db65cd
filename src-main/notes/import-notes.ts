import { messageOf } from '#shared/errors.ts';
import type { AgentId } from '#shared/model.ts';
import { chatIdOf } from '../chats/arrival.ts';
import type { Writer } from '../host/feature.ts';
import { currentFolder, isExcluded, projectForFolder } from '../projects/placement.ts';
import { currentCleaner } from '../redaction/clean.ts';
import type { ReadDb, WriteDb } from '../workspace/database.ts';
import { findMemoryFiles, readMemoryFile } from './memory-files.ts';
import type { FoundFile } from './memory-files.ts';
import type { FolderFinder, FolderHints, MemorySource } from './memory-source.ts';
import { noteIdFor } from './note-ids.ts';
import { fillPlace, storeNote } from './store.ts';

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
}

let previousScan: Promise<unknown> = Promise.resolve();

/** Brings the notes in step with the agents' memory files. Scans take turns, so that an older read never wins. */
export function importNotes(writer: NoteWriter, scan: Scan): Promise<void> {
  const done = previousScan.then(() => runScan(writer, scan));
  previousScan = done.catch(() => {});
  return done;
}

async function runScan(writer: NoteWriter, { roots, projectId, only }: Scan): Promise<void> {
  for (const { agent, folder } of roots) {
    const findFolders = agent.memory.folderFinder?.(folder, folderHints(writer.db, agent.id));
    const context = { ...writer, agent: agent.id, projectId, findFolders };
    for (const file of await findMemoryFiles(folder, agent.memory, only)) await importFile(context, file);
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

interface KnownFile {
  noteId: string | null;
  version: string;
  /** That of its note. */
  folder: string | null;
  seeksFolder: number;
}

async function importFile(context: Context, file: FoundFile): Promise<void> {
  const { db, write, importPauses } = context;
  const known = db.get<KnownFile>(
    `SELECT note_id AS noteId, version, folder, scope NOT NULL AND notes.id NOT NULL AND folder IS NULL AS seeksFolder
     FROM note_files LEFT JOIN notes ON notes.id = note_id WHERE path = ?`,
    file.path,
  );
  const changed = known?.version !== file.version;
  if (!changed && !known.seeksFolder) return;

  const { text, problem } = await readMemoryFile(file).then(
    (content) => ({ text: content, problem: null }),
    (error: unknown) => ({ text: '', problem: messageOf(error) }),
  );
  const folders = known?.folder ? [known.folder] : await candidateFolders(context, file, text);
  const folder = folders.length === 1 ? folders[0] : undefined;
  await importPauses.lifted();
  if (folders.some((each) => isExcluded(db, each)) || (!changed && !folder)) return;

  write(() => {
    // A file is empty for a moment while it is rewritten, and a note outlives its file anyway.
    const noteId = text.trim() ? keepNote(context, file, text, known?.noteId) : (known?.noteId ?? null);
    if (noteId && folder && !known?.folder) placeNote(db, noteId, folder, context.projectId);
    db.run(
      'INSERT OR REPLACE INTO note_files VALUES (?, ?, ?, ?, ?)',
      file.path,
      noteId,
      file.version,
      file.scope,
      problem,
    );
  });
}

async function candidateFolders(
  { findFolders }: Context,
  { scope }: FoundFile,
  text: string,
): Promise<string[]> {
  return scope !== null && findFolders ? findFolders(scope, text) : [];
}

function keepNote({ db, agent }: Context, file: FoundFile, raw: string, knownId?: string | null): string {
  const cleaner = currentCleaner(db);
  const text = cleaner.text(raw);
  const id = knownId ?? noteIdFor(db, agent, file.address, text);
  const stored = db.get<{ text: string; at: number }>(
    'SELECT text, updated_at AS at FROM notes WHERE id = ?',
    id,
  );
  if (stored?.text !== text) {
    // What the file says now is the latest version, even if an older copy was put back.
    const updatedAt = Math.max(file.modifiedAt, (stored?.at ?? 0) + 1);
    storeNote(db, cleaner, { id, source: agent, kind: 'file', name: file.name, text, updatedAt });
  }
  return id;
}

function placeNote(db: WriteDb, id: string, folder: string, fallback: string | null): void {
  fillPlace(db, id, { folder: currentFolder(db, folder), projectId: projectForFolder(db, folder, fallback) });
}
