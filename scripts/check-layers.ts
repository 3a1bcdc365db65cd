// Fails if an import in src-main breaks the layers of docs/architecture.md.
import path from 'node:path';
import { breachesIn } from './layers/breaches.ts';

const breaches = await breachesIn(path.join(import.meta.dirname, '../src-main'));
for (const breach of breaches) console.error(breach);
process.exitCode = breaches.length > 0 ? 1 : 0;
