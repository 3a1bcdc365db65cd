import { z } from 'zod';
import type { Added } from '../added.ts';
import { ABSOLUTE_PATH } from '../paths.ts';
import { ChatReference, Id } from './fields.ts';
import type { PreviewRow } from './handoff.ts';
import { NewPassphrase, Secret } from './locking.ts';
import { command, OWNER, query, returns } from './operation.ts';

const ExportFormat = z.enum(['jsonl', 'markdown', 'html']);
export type ExportFormat = z.infer<typeof ExportFormat>;

/** Absolute, as the host's working folder is not the caller's. */
const Path = z.string().regex(ABSOLUTE_PATH, 'It must be an absolute path.');

const Selection = z.object({
  format: ExportFormat,
  /** The ids of messages to leave out of an HTML page, which holds one chat. */
  without: z.array(Id).max(100_000).optional(),
  /** All chats, if left out. */
  chats: z.array(ChatReference).min(1).max(100_000).optional(),
});

export interface ExportPage {
  text: string;
  chats: number;
  /** Where the next page begins, or null after the last. */
  next: number | null;
}

const Schedule = z.object({
  every: z.enum(['day', 'week', 'never']),
  keep: z.int().min(1).max(100),
  /** Null is the `backups` folder of the workspace. */
  folder: Path.nullable(),
});
export type Schedule = z.infer<typeof Schedule>;

export interface BackupFile {
  file: string;
  /** ISO 8601. */
  at: string;
  bytes: number;
}

export interface BackupStatus extends Schedule {
  /** Where `folder` points. */
  location: string;
  /** Newest first. */
  backups: BackupFile[];
  /** Some still hold erased text, or do not open with the current recovery key. */
  outdated: boolean;
  running: boolean;
  /** Why the last attempt failed. */
  problem: string | null;
  /** Workspaces that were set aside, and their backups. Erasure does not reach them. */
  leftovers: string[];
  /** The backups whose restore stopped halfway, so that some of their chats are missing. */
  unfinishedRestores: string[];
}

const Backup = z.object({ file: Path, secret: Secret.optional() });
export type Backup = z.infer<typeof Backup>;

export interface Restored extends Added {
  /** Where the old workspace went, if it could not be merged into. */
  setAside: string | null;
}

export const backupOperations = {
  'workspace.check': query({
    summary: 'Read every page of the database. Damage fails the call and makes the workspace read-only.',
    input: z.object({}),
    callers: OWNER,
  }),
  'workspace.checkTable': query({
    summary: 'Check the next table by name, with its indexes, and say which that was. Null after the last.',
    input: z.object({ after: z.string() }),
    output: returns<string | null>(),
    callers: OWNER,
  }),
  'workspace.retry': command({
    summary: 'Open a read-only workspace afresh, in case the cause has passed.',
    input: z.object({}),
    callers: OWNER,
    on: 'host',
  }),

  'archive.page': query({
    summary: 'Give the next few chats of an export, as text.',
    input: Selection.extend({ from: z.int().min(0).default(0) }),
    output: returns<ExportPage>(),
    callers: OWNER,
  }),
  'archive.preview': query({
    summary: "List the messages that a chat's HTML page would have.",
    input: z.object({ chat: ChatReference }),
    output: returns<PreviewRow[]>(),
    callers: OWNER,
  }),
  'archive.save': query({
    summary: 'Export chats to a file, which is not encrypted.',
    input: Selection.extend({ file: Path }),
    output: returns<{ chats: number }>(),
    callers: OWNER,
    on: 'writer',
  }),
  'archive.import': command({
    summary: 'Merge a JSON Lines export into the workspace: all of it, or on any error nothing.',
    input: z.object({ file: Path }),
    output: returns<Added>(),
    callers: OWNER,
  }),

  'backup.save': query({
    summary: 'Write a backup that opens with the given passphrase.',
    input: z.object({
      file: Path,
      passphrase: NewPassphrase,
      /** Replace the file only if it opens with this passphrase, and holds nothing that the workspace lacks. */
      onlyIfSuperseded: z.boolean().optional(),
    }),
    output: returns<BackupFile>(),
    callers: OWNER,
    on: 'writer',
  }),
  'backup.status': query({
    summary: 'Give the schedule and the scheduled backups.',
    input: z.object({}),
    output: returns<BackupStatus>(),
    callers: OWNER,
    on: 'writer',
  }),
  'backup.configure': command({
    summary: 'Change the schedule. A new folder takes the place of the old one.',
    input: Schedule.partial(),
    callers: OWNER,
  }),
  'backup.now': command({
    summary: 'Make a scheduled backup without waiting for its time.',
    input: z.object({}),
    output: returns<BackupFile>(),
    callers: OWNER,
    evenIfReadOnly: true,
  }),
  'backup.refresh': command({
    summary: 'Wait until no scheduled backup holds erased text, and name the files that still may.',
    input: z.object({}),
    output: returns<{ outdated: string[]; leftovers: string[]; problem: string | null }>(),
    callers: OWNER,
    evenIfReadOnly: true,
  }),
  'backup.outdate': command({
    summary: 'Have the scheduled backups replaced, because a key has changed.',
    input: z.object({}),
    callers: [],
  }),
  'backup.find': query({
    summary: 'Look for a text inside the scheduled backups, in any letter case.',
    input: z.object({ text: z.string().min(1) }),
    output: returns<{ searched: string[]; found: string[]; unreadable: string[] }>(),
    callers: OWNER,
    on: 'writer',
  }),
  'backup.deleteLeftovers': command({
    summary: 'Delete the workspaces that were set aside, and their backups.',
    input: z.object({}),
    callers: OWNER,
    evenIfReadOnly: true,
  }),

  'restore.choices': query({
    summary: "List the backups in the workspace's folder, newest first. Works when nothing else does.",
    input: z.object({}),
    output: returns<BackupFile[]>(),
    callers: OWNER,
    on: 'host',
  }),
  'restore.needs': query({
    summary: 'Say what the user must give to open a backup.',
    input: z.object({ file: Path }),
    output: returns<'nothing' | 'passphrase' | 'recovery key'>(),
    callers: OWNER,
    on: 'host',
  }),
  'restore.run': command({
    summary:
      'Verify a backup, then merge it in. A damaged workspace is first set aside; a locked one only if asked.',
    input: Backup.extend({ setAsideIfLocked: z.boolean().default(false) }),
    output: returns<Restored>(),
    callers: OWNER,
    on: 'host',
  }),
  'restore.repair': command({
    summary: 'With no backup: set a damaged workspace aside, and keep all that can still be read from it.',
    input: z.object({}),
    output: returns<Restored>(),
    callers: OWNER,
    on: 'host',
  }),
  'restore.merge': command({
    summary: 'Merge in what can be saved from a database that was just set aside, and then a backup.',
    input: z.object({ backup: Backup.optional() }),
    output: returns<Added>(),
    callers: [],
  }),
};
