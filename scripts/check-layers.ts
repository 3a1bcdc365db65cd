// Fails if an import in src-main breaks the layers of docs/architecture.md.
import path from 'node:path';
import { breachesIn } from './layers/breaches.ts';

/** Known breaches that are on their way out. Add none. */
const TEMPORARY_EXCEPTIONS = [
  'agents/claude-code > archive/projects',
  'agents/reading > agents/agent.ts',
  'agents/settings > agents/sharing.ts',
];

const breaches = await breachesIn(path.join(import.meta.dirname, '../src-main'), TEMPORARY_EXCEPTIONS);
for (const breach of breaches) console.error(breach);
process.exitCode = breaches.length > 0 ? 1 : 0;
