import type { syncOperations } from '#shared/api/sync.ts';
import { editField } from '../../archive/schema/stamped.ts';
import type { Feature, Writer } from '../contract/feature.ts';
import { account } from './account.ts';
import { findDevice } from './devices.ts';
import type { Engine } from './engine.ts';

export function syncWriter(writer: Writer): Feature<typeof syncOperations, 'writer'> {
  const { db, write } = writer;
  let loading: Promise<Engine> | undefined;
  let background: Promise<void> | undefined;
  let isStarted = false;

  // Without an account, none of the engine and its libraries is loaded.
  const engine = () => (loading ??= import('./engine.ts').then(({ Engine }) => new Engine(writer)));

  function keepInStep(): void {
    if (!isStarted || !account.read(db)) return;
    background ??= engine()
      .then((loaded) => loaded.keepInStep())
      .finally(() => (background = undefined));
  }

  return {
    handlers: {
      'sync.status': async () => (account.read(db) ? (await engine()).status() : null),
      async 'sync.create'(details) {
        const recoveryKey = await (await engine()).create(details);
        keepInStep();
        return { recoveryKey };
      },
      async 'sync.join'(details) {
        await (await engine()).join(details);
        keepInStep();
      },
      async 'sync.run'() {
        const loaded = await engine();
        await loaded.run();
        return loaded.status();
      },
      'sync.reconnect': async (place) => (await engine()).reconnect(place),
      'sync.renameDevice': ({ device, name }) =>
        write(() => editField(db, 'devices', findDevice(db, device).id, 'name', name)),
      'sync.removeDevice': async ({ device }) => ({
        recoveryKey: await (await engine()).removeDevice(device),
      }),
      'sync.signOut': async (options) => (await engine()).signOut(options),
    },
    start() {
      isStarted = true;
      keepInStep();
    },
    stop: async () => (await loading)?.stop(),
  };
}
