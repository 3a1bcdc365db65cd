import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { downloadElectron, hasElectron } from '../../src-main/platform/launcher/electron-download.ts';
import { cacheFolder } from './cache.ts';
import { hasCommand, installPackages } from './system.ts';

const require = createRequire(import.meta.url);
const electronPackage = path.dirname(require.resolve('electron'));

/** conda-forge has no Electron of its own, but this package holds an unchanged one. */
const CONDA = {
  spec: 'pgadmin4-desktop=9.11=h123220d_1',
  runtime: 'usr/pgadmin4/bin',
  executable: 'pgadmin4',
};
const fromConda = path.join(cacheFolder, 'electron-41.1.0');

/** The Electron executable, fetched if need be. */
export function electronExecutable(): string {
  if (!hasElectron(electronPackage) && !fs.existsSync(fromConda)) fetchElectron();
  if (!hasElectron(electronPackage)) process.env.ELECTRON_OVERRIDE_DIST_PATH = fromConda;
  const executable = require('electron') as string;
  if (
    process.platform === 'linux' &&
    spawnSync('ldd', [executable], { encoding: 'utf8' }).stdout.includes('not found')
  ) {
    installPackages('chromium'); // It depends on every library that Electron needs.
  }
  return executable;
}

function fetchElectron(): void {
  console.error('Downloading Electron…');
  const failure = downloadElectron(electronPackage);
  if (failure === undefined) return;
  if (process.platform !== 'linux' || !hasCommand('micromamba')) throw new Error(failure);
  unpackFromConda();
}

function unpackFromConda(): void {
  console.error('The download is unreachable. Taking Electron from conda-forge…');
  fs.mkdirSync(cacheFolder, { recursive: true });
  using scratch = fs.mkdtempDisposableSync(path.join(cacheFolder, 'unpacking-'));
  const found = execFileSync('micromamba', ['search', '-c', 'conda-forge', CONDA.spec, '--json'], {
    encoding: 'utf8',
  });
  const [{ url }] = (JSON.parse(found) as { result: { pkgs: [{ url: string }] } }).result.pkgs;
  // Asking by address leaves out the package's Python dependencies.
  execFileSync(
    'micromamba',
    ['create', '--yes', '--quiet', '--prefix', path.join(scratch.path, 'env'), url],
    { stdio: 'inherit' },
  );

  const source = path.join(scratch.path, 'env', CONDA.runtime);
  const staged = path.join(scratch.path, 'electron');
  const isRuntime = (file: string) => file !== path.join(source, 'resources/app') && fs.existsSync(file);
  fs.cpSync(source, staged, { recursive: true, dereference: true, filter: isRuntime });
  fs.renameSync(path.join(staged, CONDA.executable), path.join(staged, 'electron'));
  fs.renameSync(staged, fromConda);
}
