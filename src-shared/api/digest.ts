import { z } from 'zod';
import type { Source } from '../model.ts';
import type { Made } from './chats.ts';
import { ProjectName } from './fields.ts';
import { OWNER, query, returns } from './operation.ts';

/** What one chat did in the period. */
export interface ChatDigest extends Made {
  id: string;
  title: string;
  source: Source;
  /** ISO 8601. */
  updatedAt: string;
  /** The beginnings of its first prompts that say something. */
  asked: { messageId: string; text: string }[];
  /** The beginning of its last reply. */
  outcome: { messageId: string; text: string } | null;
  leftOpen: string[];
}

export interface Digest {
  /** ISO 8601. */
  since: string;
  /** The most recently active first, each with its chats in the order of time. */
  projects: { name: string; isPrivate: boolean; chats: ChatDigest[] }[];
  /** Older chats of the period that are past the limit. */
  omitted: number;
}

export const DigestRequest = z.object({
  /** As for `after:` in a search: `7d`, `yesterday`, `2027-03-01`. */
  since: z.string().trim().min(1).max(100).default('7d'),
  project: ProjectName.optional(),
});
export type DigestRequest = z.output<typeof DigestRequest>;

export const digestOperations = {
  'digest.get': query({
    summary: 'Say for each project what was asked, what came of it, what was made and what was left open.',
    input: DigestRequest,
    output: returns<Digest>(),
    callers: OWNER,
  }),
  'digest.forModel': query({
    summary: 'The same, of only what the assistant may be shown.',
    input: DigestRequest,
    output: returns<Digest>(),
    callers: [],
  }),
};
