import { execFileSync, execSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from '@playwright/test';
import { electronExecutable } from '../scripts/setup/electron.ts';
import { expect, test } from './support/app.ts';
import { behindProxy } from './support/company-network.ts';
import { Computer } from './support/computer.ts';
import { listenOnLoopback } from './support/loopback.ts';
import { modelFolder } from './support/meaning.ts';
import { nodeBuild, pathWithOldestNode } from './support/other-nodes.ts';
import { packageInto } from './support/package.ts';
import { projectRoot, scratchFolder } from './support/scratch.ts';

test.skip(process.platform !== 'linux', 'The packages of other systems are built by the workflow.');
test.setTimeout(900_000);

const run = (cwd: string, file: string, ...args: string[]) =>
  execFileSync(file, args, { cwd, encoding: 'utf8', stdio: 'pipe' });

/** Import, search, a hook as installed, and the window, all from one installed command. */
async function expectToWork(computer: Computer, command: string) {
  computer.command = [command];
  computer
    .claudeSession()
    .turn('How often does Halyard retry a webhook?', 'Halyard retries a webhook eight times.');
  await computer.importAll();
  expect(await computer.json(['search', 'halyard'])).toHaveLength(1);

  await computer.run(['meaning', 'on', '--folder', await modelFolder()]);
  await computer.run(['import', '--wait']);
  expect(await computer.json(['search', 'resending failed callbacks'])).toMatchObject([{ byMeaning: true }]);
  await computer.run(['meaning', 'off']);

  await computer.run(['connect', 'claude-code', '--yes']);
  const { hooks } = JSON.parse(fs.readFileSync(path.join(computer.home, '.claude/settings.json'), 'utf8'));
  const prompt = {
    hook_event_name: 'UserPromptSubmit',
    cwd: '/home/dev/work/demo',
    prompt: 'How often does Halyard retry a webhook?',
  };
  const askHook = () =>
    execSync(hooks.UserPromptSubmit[0].hooks[0].command, {
      env: computer.env,
      encoding: 'utf8',
      input: JSON.stringify({ ...prompt, session_id: crypto.randomUUID() }),
    });
  await expect.poll(askHook).toContain('eight times');

  const { DISPLAY = '', XAUTHORITY = '' } = process.env;
  Object.assign(computer.env, {
    DISPLAY,
    XAUTHORITY,
    ELECTRON_OVERRIDE_DIST_PATH: path.dirname(electronExecutable()),
  });
  // The package's fuses shut out Playwright's own way in.
  await computer.run(['app', '--', '--remote-debugging-port=0']);
  const portFile = path.join(computer.workspace, 'desktop/DevToolsActivePort');
  await expect.poll(() => fs.existsSync(portFile)).toBe(true);
  await using browser = await chromium.connectOverCDP(
    `http://127.0.0.1:${Number.parseInt(fs.readFileSync(portFile, 'utf8'))}`,
  );
  const pages = () => browser.contexts().flatMap((context) => context.pages());
  await expect.poll(() => pages().length).toBe(1);
  await expect(pages()[0].getByText('How often does Halyard retry a webhook?').first()).toBeVisible();
  await expect.poll(async () => (await computer.json(['status'])).role).toBe('app');
}

/** As docs/install.md prints it, but into a folder of its own. */
async function installWithNpm(folder: string, ...source: string[]) {
  fs.mkdirSync(folder);
  await npm(folder, 'install', '--global', '--prefix', folder, '--prefer-offline', ...source);
  return path.join(folder, 'bin/afterword');
}

async function npm(cwd: string, ...args: string[]) {
  const env = { ...process.env, PATH: await pathWithOldestNode() };
  return execFileSync('npm', args, { cwd, env, encoding: 'utf8', stdio: 'pipe' });
}

/** A repository of the files as they are now, committed or not. */
function snapshotIn(folder: string) {
  const repository = path.join(folder, 'afterword.git');
  run(folder, 'git', 'init', '--bare', repository);
  const git = (...args: string[]) =>
    run(projectRoot, 'git', `--git-dir=${repository}`, '--work-tree=.', ...args);
  git('add', '--all');
  git('-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '--message=Snapshot');
  return pathToFileURL(repository).href;
}

test('the Linux package works outside the checkout', async ({ computer }) => {
  using scratch = scratchFolder();
  await expectToWork(computer, packageInto(scratch.path));
});

test("a fresh clone's tarball works in an empty folder, and says when Node is too old", async ({
  computer,
}) => {
  using scratch = scratchFolder();
  const clone = path.join(scratch.path, 'clone');
  run(scratch.path, 'git', 'clone', snapshotIn(scratch.path), clone);
  const tarball = (await npm(clone, 'pack')).trim().split('\n').at(-1)!;
  const command = await installWithNpm(path.join(scratch.path, 'empty'), path.join(clone, tarball));
  await expectToWork(computer, command);

  const oldNode = await nodeBuild(`linux-${process.arch}`, '18.20.8');
  expect(spawnSync(oldNode, [command, 'status'], { encoding: 'utf8' })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('22.15 or newer'),
  });
});

test("a git URL installs and works, and asks for Electron through the company's proxy", async ({
  computer,
}) => {
  using scratch = scratchFolder();
  const source = `git+${snapshotIn(scratch.path)}`;
  const command = await installWithNpm(path.join(scratch.path, 'empty'), '--install-links', source);

  await using emptyMirror = http.createServer((_, response) => response.writeHead(404).end());
  await using network = await behindProxy(`http://127.0.0.1:${await listenOnLoopback(emptyMirror)}`);
  await using atWork = new Computer();
  atWork.command = [command];
  Object.assign(atWork.env, network.env, {
    PATH: await pathWithOldestNode(),
    DISPLAY: 'none',
    ELECTRON_MIRROR: `https://${network.host}/`,
  });
  expect(await atWork.attempt(['app'])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/could not be downloaded \(.*404/),
  });
  expect(network.requests).toEqual([expect.stringMatching(/^GET .*electron-.*\.zip$/)]);

  await expectToWork(computer, command);
});
