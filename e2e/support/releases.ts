import path from 'node:path';
import { projectRoot } from './scratch.ts';

/** A folder for each release, with a locked `workspace`, a `backup`, a sync `store` and a `manifest.json`. */
export const releases = path.join(projectRoot, 'e2e/fixtures/releases');

export const RELEASE_PASSPHRASE = 'only a fixture, and no secret';

/** Each release has had this removed everywhere. */
export const FORGOTTEN_TEXT = 'last failover';
