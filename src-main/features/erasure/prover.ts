import type { Findings } from '#shared/api/erasure.ts';
import { askProcess } from '../../platform/threads/process.ts';

export interface Sought {
  /** The archive. */
  file: string;
  key: Uint8Array;
  text: string;
}

/** Has a separate process look for a text. It only reads. */
export async function prove({ key, ...sought }: Sought): Promise<Findings> {
  return JSON.parse(await askProcess('prover', { ...sought, key: [...key] })) as Findings;
}
