import type { Device } from './api/sync.ts';

export function isBucket(location: string): boolean {
  return /^s3:\/\//i.test(location);
}

/** "Erased here; waiting for Laptop and Studio", or null once every device has confirmed. */
export function erasureNotice(devices: readonly Device[]): string | null {
  const names = devices.filter((device) => device.isMember && !device.hasConfirmed).map(({ name }) => name);
  return names.length === 0 ? null : `Erased here; waiting for ${new Intl.ListFormat('en').format(names)}`;
}
