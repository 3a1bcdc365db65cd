import type { Embed } from '../../archive/vectors/vector-index.ts';
import type { ReadDb } from '../../platform/database/database.ts';
import type { ReaderHostMethods } from '../../platform/host/reader-pool.ts';
import type { Remote } from '../../platform/threads/link.ts';
import { MODEL } from '../../text/meaning/model.ts';
import { unpacked } from '../../text/meaning/vectors.ts';
import { chosenModel, impressionOf } from './model-files.ts';

/**
 * A reader's way to the model, or none while that is off or its files have changed. Queries are synchronous, so the
 * vector comes back through shared memory, which a thread can wait on.
 */
export function modelFor(db: ReadDb, host: Remote<ReaderHostMethods>): () => Embed | undefined {
  // The screens ask the same again after every change.
  let last: { text: string; vector: Float32Array } | undefined;

  function embed(folder: string, text: string, patienceMs: number) {
    const known = last?.text === text ? last.vector : undefined;
    if (known) return () => known;
    const length = new Int32Array(new SharedArrayBuffer(4)).fill(-1);
    const bytes = new Uint8Array(new SharedArrayBuffer(MODEL.width));
    host('embed', { folder, text, length, bytes }).catch(() => {});
    return () => {
      Atomics.wait(length, 0, -1, patienceMs);
      if (Atomics.load(length, 0) <= 0) return undefined;
      return (last = { text, vector: unpacked(bytes) }).vector;
    };
  }

  return () => {
    const chosen = chosenModel.read(db);
    if (!chosen || chosen.impression !== impressionOf(chosen.folder)) return undefined;
    return (text, patienceMs) => embed(chosen.folder, text, patienceMs);
  };
}
