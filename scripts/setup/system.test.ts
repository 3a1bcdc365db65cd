import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { scratchFolder } from '#testing/scratch.ts';

/** Asks for a missing package as an ordinary user, with a `sudo` that only prints what it was given. */
function installAsUser(env = {}) {
  using scratch = scratchFolder();
  const scripts = { sudo: 'echo "ran sudo $*" >&2', 'apt-get': 'exit 1', 'dpkg-query': 'exit 1' };
  for (const [name, script] of Object.entries(scripts)) {
    fs.writeFileSync(path.join(scratch.path, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  }
  const program = `process.getuid = () => 1000; import('./system.ts').then((system) => system.installPackages('xvfb'))`;
  return spawnSync(process.execPath, ['-e', program], {
    cwd: import.meta.dirname,
    env: { PATH: `${scratch.path}:${process.env.PATH}`, ...env },
    encoding: 'utf8',
  });
}

describe.runIf(process.platform === 'linux')('a missing system package', () => {
  test('is not installed unasked: the command is printed', () => {
    const { status, stderr } = installAsUser();
    expect(status).toBe(1);
    expect(stderr).toContain('sudo apt-get install --no-install-recommends xvfb');
    expect(stderr).not.toContain('ran sudo');
  });

  test('is installed in CI', () => {
    expect(installAsUser({ CI: 'true' }).stderr).toMatch(/ran sudo .* install .* xvfb/);
  });
});
