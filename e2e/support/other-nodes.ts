import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { cached } from '../../scripts/setup/cache.ts';

/** The oldest that package.json admits. */
const OLDEST_NODE = '22.15.0';
const NPM_OF_OLDEST_NODE = '10.9.2';

/** An official build of Node, such as `linux-x64` or `win-x64`. Gives the path of its program. */
export async function nodeBuild(system: string, version = OLDEST_NODE) {
  const name = `node-${system}`;
  const folder = await cached(`${name}-${version}`, async (prefix) =>
    // Forced, as it may be for another system.
    execFileSync('npm', ['install', '--force', '--loglevel=error', '--prefix', prefix, `${name}@${version}`]),
  );
  return path.join(folder, 'node_modules', name, 'bin', system.startsWith('win') ? 'node.exe' : 'node');
}

/** A PATH that leads to the oldest Node and to the npm that comes with it, which runs every install script. */
export async function pathWithOldestNode() {
  const node = await nodeBuild(`${process.platform}-${process.arch}`);
  const npm = await cached(`npm-${NPM_OF_OLDEST_NODE}`, async (prefix) =>
    execFileSync('npm', ['install', '--loglevel=error', '--prefix', prefix, `npm@${NPM_OF_OLDEST_NODE}`]),
  );
  return [path.dirname(node), path.join(npm, 'node_modules/.bin'), process.env.PATH].join(path.delimiter);
}
