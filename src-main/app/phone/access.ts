import os from 'node:os';
import type { PhoneAccess } from '#shared/api/phone.ts';
import { AfterwordError } from '#shared/errors.ts';
import { DEFAULT_PHONE_PORT } from '#shared/phone.ts';

/** Home networks first. The last is the range that Tailscale uses. */
const PRIVATE_RANGES = [
  /^192\.168\./,
  /^10\./,
  /^172\.(1[6-9]|2\d|3[01])\./,
  /^100\.(6[4-9]|[7-9]\d|1[01]\d|12[0-7])\./,
];

/** Networks of containers and virtual machines, which no phone is on. */
const VIRTUAL = /^(docker|br-|veth|virbr|vmnet|vboxnet|bridge|lxc|lxd|podman|cni)/i;

export function privateAddresses(interfaces = os.networkInterfaces()): string[] {
  const addresses = Object.entries(interfaces)
    .filter(([name]) => !VIRTUAL.test(name))
    .flatMap(([, entries = []]) => entries.map(({ address }) => address));
  return PRIVATE_RANGES.flatMap((range) => addresses.filter((address) => range.test(address)));
}

/** A socket outlives its address, so having opened one does not show that phones can still reach it. */
export function hasLeft({ address }: PhoneAccess, interfaces = os.networkInterfaces()): boolean {
  const isHeld = Object.values(interfaces).some((entries) =>
    entries?.some((entry) => entry.address === address),
  );
  return !isHeld && PRIVATE_RANGES.some((range) => range.test(address));
}

export type AccessChoice = { [Field in keyof PhoneAccess]?: PhoneAccess[Field] | undefined };

/** Fills in the defaults, which never include a public address, and refuses what would be unsafe. */
export function completeAccess(choice: AccessChoice, offered = privateAddresses()): PhoneAccess {
  const { url, port = DEFAULT_PHONE_PORT, tls = { kind: 'generated' } } = choice;
  const address = choice.address ?? (tls.kind === 'proxy' ? '127.0.0.1' : offered[0]);
  if (!address) refuse('This computer is on no private network. Join one, or give the address to listen on.');
  if (tls.kind === 'proxy' && !/^(127\.|::1$)/.test(address))
    refuse('Plain HTTP is served on loopback only. Run the proxy on this computer, and listen on 127.0.0.1.');
  if (!url && (tls.kind === 'proxy' || /^[0.:]+$/.test(address)))
    refuse('Give the https:// address that phones will open.');
  return { address, port, url, tls };
}

function refuse(reason: string): never {
  throw new AfterwordError('invalid-input', reason);
}

/** The only origin that is served. */
export function originOf({ url, address, port }: PhoneAccess): URL {
  return new URL(url ?? `https://${address.includes(':') ? `[${address}]` : address}:${port}`);
}
