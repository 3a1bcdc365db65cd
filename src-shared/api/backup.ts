import { z } from 'zod';
import { ChatReference } from './chats.ts';
import { command, OWNER, query, returns } from './operation.ts';

export const EXPORT_FORMATS = ['jsonl', 'markdown'] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

const Selection = z.object({
  format: z.enum(EXPORT_FORMATS),
  /** All chats, if left out. */
  chats: z.array(ChatReference).min(1).max(100_000).optional(),
});

export interface ExportPage {
  text: string;
  chats: number;
  /** Where the next page begins, or null after the last. */
  next: number | null;
}

export const backupOperations = {
  'workspace.check': query({
    summary: 'Read every page of the database. Damage fails the call and makes the workspace read-only.',
    input: z.object({}),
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
    on: 'writer',
  }),
};
