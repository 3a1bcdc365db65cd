import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

/** Whether the `electron` package in this folder can name a runtime without downloading one. */
export function hasElectron(electronPackage: string): boolean {
  return (
    Boolean(process.env.ELECTRON_OVERRIDE_DIST_PATH) || fs.existsSync(path.join(electronPackage, 'path.txt'))
  );
}

/** Left to itself, the package ignores proxies and the system's certificates. Gives the cause if it fails. */
export function downloadElectron(electronPackage: string): string | undefined {
  const { status, stderr } = spawnSync(
    process.execPath,
    ['--use-system-ca', '--no-warnings', path.join(electronPackage, 'install.js')],
    { env: { ...process.env, ELECTRON_GET_USE_PROXY: 'true' }, encoding: 'utf8' },
  );
  if (status === 0) return undefined;
  const cause = /^\w*Error: (.+)/m.exec(stderr)?.[1] ?? `status ${status}`;
  return `Electron could not be downloaded (${cause}). Behind a proxy, set HTTPS_PROXY. You can also set ELECTRON_MIRROR to a mirror of its releases, or ELECTRON_OVERRIDE_DIST_PATH to the folder of an unpacked Electron.`;
}
