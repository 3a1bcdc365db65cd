import { createHash } from 'node:crypto';
import { afterEach, expect, test, vi } from 'vitest';
import { snapshot } from '../../archive/replica/testing/snapshot.ts';
import { PATIENCE_MS } from './ledger.ts';
import { decryptAll, testDevice } from './testing/device.ts';
import type { TestDevice } from './testing/device.ts';
import { SimulatedUser } from './testing/simulated-user.ts';
import { UnrulyNetwork } from './testing/unruly-network.ts';

const SEEDS = Array.from({ length: Number(process.env.SYNC_SEEDS ?? 6) }, (_, index) => index + 1);
const STEPS = 120;
const place = { location: '/simulated' };

function seeded(seed: number) {
  let draws = 0;
  return () => createHash('sha256').update(`${seed} ${draws++}`).digest().readUInt32BE() / 2 ** 32;
}

afterEach(() => vi.useRealTimers());

test.each(SEEDS)('three devices converge, lose nothing and keep nothing erased (seed %i)', async (seed) => {
  vi.useFakeTimers({ toFake: ['Date'] });
  const pass = (ms: number) => vi.setSystemTime(Date.now() + ms);
  const random = seeded(seed);
  const network = new UnrulyNetwork(random);
  const user = new SimulatedUser(random);
  using held = new DisposableStack();
  const addDevice = () => {
    const store = network.addStore();
    return Object.assign(held.use(testDevice(async () => store)), { store });
  };
  const devices = [addDevice(), addDevice(), addDevice()] as const;
  const stolen = addDevice();

  async function settle(all: readonly TestDevice[]) {
    for (let round = 0; round < 12; round++) {
      const { writes } = network;
      for (const device of all) {
        network.deliver();
        await device.engine.run();
      }
      if (network.writes === writes) return;
    }
    throw new Error('The devices keep writing.');
  }

  const keys = [await devices[0].engine.create(place)];
  await settle([devices[0]]);
  for (const device of [...devices.slice(1), stolen])
    await device.engine.join({ ...place, recoveryKey: keys[0]! });
  await settle([...devices, stolen]);

  const act = (device?: TestDevice) => device && (pass(1000), user.act(device.db));
  network.hasFaults = true;
  network.meanwhile = (index) => random() < 0.02 && act(devices[index]);
  for (let step = 0; step < STEPS; step++) {
    // The third is offline for the middle of the run.
    const isOffline = (index: number) => index === 2 && step > STEPS / 4 && step < (STEPS * 3) / 4;
    const index = Math.floor(random() * 3);
    const device = devices[index]!;
    act(device);
    if (random() < 0.03) pass(PATIENCE_MS);
    if (random() < 0.5) network.deliver(random());
    if (random() < 0.6 && !isOffline(index)) await device.engine.poll().catch(() => device.restart());
    if (seed % 2 === 0 && step >= STEPS / 2 && keys.length === 1 && index === 0) {
      const id = stolen.engine.status().devices[0]!.id;
      await device.engine.removeDevice(id).then(
        (key) => keys.push(key),
        () => device.restart(),
      );
    }
  }
  network.hasFaults = false;
  network.meanwhile = () => {};
  network.deliver();
  await settle(devices);

  // A newcomer has only the store to go by.
  const newcomer = addDevice();
  await newcomer.engine.join({ ...place, recoveryKey: keys.at(-1)! });
  await settle([newcomer, ...devices]);
  for (const device of devices) expect(snapshot(device.db)).toEqual(snapshot(newcomer.db));
  pass(PATIENCE_MS);
  await settle([newcomer, ...devices]);

  const { db } = newcomer;
  const isKept = (id: string) => !user.erasedIds.has(id);
  const entries = [...user.sessions].flatMap(([chat, messages]) =>
    messages.filter(({ id }) => isKept(chat) && isKept(id)).map(({ id }) => `${chat} ${id}`),
  );
  const stored =
    "SELECT chats.id || ' ' || messages.id FROM entries JOIN chats ON chats.key = chat JOIN messages ON messages.key = message";
  expect(db.column<string>(stored).toSorted()).toEqual(entries.toSorted());
  expect(db.column<string>('SELECT id FROM notes').toSorted()).toEqual(
    [...user.notes].filter(isKept).toSorted(),
  );
  for (const { id, title } of db.all<{ id: string; title: string }>(
    'SELECT id, chosen_title AS title FROM chats',
  )) {
    expect(title).toBe(user.titles.get(id) ?? null);
  }

  const opened = await Promise.all(keys.map((key) => decryptAll(newcomer.store, key)));
  const everything = [...opened, JSON.stringify(snapshot(db))].join();
  expect(opened.at(-1)).toContain(newcomer.texts()[0]);
  expect(user.erasedWords.size).toBeGreaterThan(0);
  expect([...user.erasedWords].filter((word) => everything.includes(word))).toEqual([]);
  const isHeld = (id: string) => entries.some((entry) => entry.endsWith(` ${id}`));
  const wentWithChats = [...user.sessions.values()].flat().filter(({ id }) => !isHeld(id));
  expect(wentWithChats.filter(({ id }) => everything.includes(`<${id}>`))).toEqual([]);
  for (const device of devices)
    expect(device.engine.status()).toMatchObject({ rejected: [], hasUnsent: false });
  expect(newcomer.engine.status().devices.filter((it) => !it.hasConfirmed)).toHaveLength(
    keys.length === 1 ? 1 : 0,
  );
});
