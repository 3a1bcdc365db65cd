import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { cached } from '../../scripts/setup/cache.ts';

/** The oldest that package.json admits. */
const OLDEST_NODE = '22.15.0';

/** An official build of Node, such as `linux-x64` or `win-x64`. Gives the path of its program. */
export async function nodeBuild(system: string, version = OLDEST_NODE) {
  const name = `node-${system}`;
  const folder = await cached(`${name}-${version}`, async (prefix) =>
    // Forced, as it may be for another system.
    execFileSync('npm', ['install', '--force', '--loglevel=error', '--prefix', prefix, `${name}@${version}`]),
  );
  return path.join(folder, 'node_modules', name, 'bin', system.startsWith('win') ? 'node.exe' : 'node');
}
