import type { ReadDb } from '../workspace/database.ts';
import { setting } from '../workspace/settings.ts';

/** Plain data that recognises the texts that the user had removed everywhere. */
export type ForgetRules = readonly never[];

export function readForgetRules(db: ReadDb): ForgetRules {
  return setting<ForgetRules>('forget-rules', []).read(db);
}
