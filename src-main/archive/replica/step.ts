import { z } from 'zod';
import { OUTCOMES, SOURCE_ID, STEP_KINDS } from '#shared/model.ts';

const Line = z.string().max(100_000);
const MOST_MADE = 1_000;

/** A step as it travels and as it is exported. Its fields are in the order in which they are read from the archive. */
export const Step = z.object({
  kind: z.enum(STEP_KINDS),
  detail: z.string(),
  outcome: z.enum(OUTCOMES).optional(),
  commits: z
    .array(z.object({ hash: Line, subject: Line, branch: Line.min(1).optional() }))
    .max(MOST_MADE)
    .optional(),
  pullRequests: z
    .array(z.object({ number: z.int(), url: Line }))
    .max(MOST_MADE)
    .optional(),
  error: Line.min(1).optional(),
  diff: Line.min(1).optional(),
  kept: z.object({ agent: z.string().regex(SOURCE_ID), at: z.int() }).optional(),
});
