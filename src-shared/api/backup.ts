import { z } from 'zod';
import { ChatReference } from './chats.ts';
import { OWNER, query, returns } from './operation.ts';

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
  'archive.page': query({
    summary: 'Give the next few chats of an export, as text.',
    input: Selection.extend({ from: z.int().min(0).default(0) }),
    output: returns<ExportPage>(),
    callers: OWNER,
    on: 'writer',
  }),
};
