import { scrub, testDatabase } from '#testing/database.ts';
import { ImportPauses } from '../../contract/import-pauses.ts';
import { folderOf } from '../account.ts';
import { Engine } from '../engine.ts';
import { kindOf, unseal } from '../objects.ts';
import { openStore } from '../stores/open.ts';
import type { Store } from '../stores/store.ts';

/** A real workspace and its sync engine, in this process. Use it with `using`. */
export function testDevice(open = openStore) {
  const db = testDatabase();
  const importPauses = new ImportPauses(() => {});
  const write = <Result>(work: (open: typeof db) => Result) => db.transaction(() => work(db));
  const scrubber = { finish: () => scrub(db) };
  const newEngine = () => new Engine({ db, importPauses, write, announce() {}, scrubber }, open);
  return {
    db,
    scrubber,
    write,
    importPauses,
    engine: newEngine(),
    texts: () => db.column<string>('SELECT text FROM messages ORDER BY id'),
    restart() {
      this.engine.stop();
      this.engine = newEngine();
    },
    [Symbol.dispose]() {
      this.engine.stop();
      db[Symbol.dispose]();
    },
  };
}

export type TestDevice = ReturnType<typeof testDevice>;

/** Puts the devices in one account, named A, B, C, and gives its recovery key. */
export async function shareAccount(
  place: Parameters<typeof openStore>[0],
  first: TestDevice,
  ...others: TestDevice[]
) {
  const recoveryKey = await first.engine.create({ ...place, deviceName: 'A' });
  await first.engine.run();
  for (const [index, device] of others.entries()) {
    await device.engine.join({ ...place, recoveryKey, deviceName: 'BCD'[index] });
  }
  await syncAll(...others, first, ...others);
  return recoveryKey;
}

export async function syncAll(...devices: TestDevice[]) {
  for (const device of devices) await device.engine.run();
}

/** All that the key opens in the store. */
export async function decryptAll(store: Store, key: string) {
  const paths = (await store.list(folderOf(key))).filter((path) => kindOf(path));
  const objects = await Promise.all(paths.map(async (path) => unseal(key, path, (await store.get(path))!)));
  return objects.flatMap(({ lines }) => lines).join('\n');
}
