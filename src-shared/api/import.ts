import { z } from 'zod';
import { OWNER_ANYWHERE, query, returns } from './operation.ts';

export const importOperations = {
  'import.status': query({
    summary: 'Say how many sessions are waiting to be imported.',
    input: z.object({}),
    output: returns<{ waiting: number }>(),
    callers: OWNER_ANYWHERE,
    on: 'writer',
  }),
};
