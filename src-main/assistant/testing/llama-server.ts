import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { scratchFolder } from '#testing/scratch.ts';
import { cacheFolder, hasCommand } from '../../../scripts/setup/system.ts';
import { tinyModel } from './tiny-model.ts';

const prefix = path.join(cacheFolder, 'llama.cpp');
const program = path.join(prefix, 'bin/llama-server');

function install() {
  if (!hasCommand('micromamba')) throw new Error(`Install micromamba, or put llama-server at ${program}.`);
  execFileSync('micromamba', [
    'create',
    '--yes',
    '--quiet',
    '--prefix',
    prefix,
    '--override-channels',
    '-c',
    'conda-forge',
    'llama.cpp=*=cpu*',
  ]);
}

/** The real llama.cpp server on loopback, with a model that always says `reply`. Use it with `await using`. */
export async function llamaServer({ reply, key, context }: { reply: string; key: string; context: number }) {
  if (!fs.existsSync(program)) install();
  const scratch = scratchFolder();
  const file = path.join(scratch.path, 'tiny.gguf');
  fs.writeFileSync(file, tinyModel(reply));
  const port = await freePort();
  const options = {
    model: file,
    host: '127.0.0.1',
    port,
    'api-key': key,
    'ctx-size': context,
    parallel: 1,
    threads: 1,
    'chat-template': 'chatml',
  };
  const args = Object.entries(options).flatMap(([name, value]) => [`--${name}`, String(value)]);
  const child = spawn(program, args, { stdio: ['ignore', 'ignore', 'pipe'], env: { HOME: scratch.path } });
  const exited = once(child, 'exit');
  let log = '';
  child.stderr.on('data', (more) => (log += more));
  const address = `http://127.0.0.1:${port}/v1`;
  while (!(await fetch(`${address}/health`).catch(() => undefined))?.ok) {
    if (child.exitCode !== null || child.signalCode) throw new Error(`llama-server ended: ${log}`);
    await sleep(50);
  }
  return {
    address,
    async [Symbol.asyncDispose]() {
      child.kill('SIGKILL');
      await exited;
      scratch[Symbol.dispose]();
    },
  };
}
