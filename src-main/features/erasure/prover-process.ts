import { json } from 'node:stream/consumers';
import type { Sought } from './prover.ts';
import { findTraces } from './traces.ts';

async function answer(): Promise<void> {
  const sought = (await json(process.stdin)) as Sought;
  process.stdout.write(JSON.stringify(await findTraces({ ...sought, key: Uint8Array.from(sought.key) })));
}

void answer();
