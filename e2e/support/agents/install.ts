import { exec } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { cacheFolder } from '../../../scripts/setup/system.ts';

const VERSIONS = { '@anthropic-ai/claude-code': '2.1.358', '@openai/codex': '0.177.4' };

const folder = path.join(cacheFolder, `agents-${Object.values(VERSIONS).join('-')}`);

let installing: Promise<void> | undefined;

/** The folder that holds the real `claude` and `codex`, installed from npm if need be. */
export async function agentCommandsFolder() {
  if (!fs.existsSync(folder)) await (installing ??= install());
  return path.join(folder, 'node_modules/.bin');
}

/** Installs aside and then renames, so that test files which ask at once never see half an installation. */
async function install() {
  fs.mkdirSync(cacheFolder, { recursive: true });
  using scratch = fs.mkdtempDisposableSync(path.join(cacheFolder, 'installing-'));
  const staged = path.join(scratch.path, 'agents');
  fs.mkdirSync(staged);
  // Claude Code's install script puts the program for this system in place.
  const manifest = { dependencies: VERSIONS, allowScripts: { '@anthropic-ai/claude-code': true } };
  fs.writeFileSync(path.join(staged, 'package.json'), JSON.stringify(manifest));
  await promisify(exec)('npm install --prefix . --no-audit --no-fund', { cwd: staged });
  try {
    fs.renameSync(staged, folder);
  } catch (error) {
    if (!fs.existsSync(folder)) throw error;
  }
}
