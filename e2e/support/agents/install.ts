import { exec } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { cached } from '../../../scripts/setup/cache.ts';

const VERSIONS = { '@anthropic-ai/claude-code': '2.1.358', '@openai/codex': '0.177.4' };

/** The folder that holds the real `claude` and `codex`, installed from npm if need be. */
export async function agentCommandsFolder() {
  const folder = await cached(`agents-${Object.values(VERSIONS).join('-')}`, install);
  return path.join(folder, 'node_modules/.bin');
}

async function install(folder: string) {
  // Claude Code's install script puts the program for this system in place.
  const manifest = { dependencies: VERSIONS, allowScripts: { '@anthropic-ai/claude-code': true } };
  fs.writeFileSync(path.join(folder, 'package.json'), JSON.stringify(manifest));
  await promisify(exec)('npm install --prefix . --no-audit --no-fund', { cwd: folder });
}
