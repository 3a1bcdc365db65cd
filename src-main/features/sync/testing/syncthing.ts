import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { freePorts, startServer } from '#testing/loopback.ts';
import { scratchFolder } from '#testing/scratch.ts';
import { hasCommand, installPackages } from '../../../../scripts/setup/system.ts';

interface Instance {
  home: string;
  folder: string;
  id: string;
  port: number;
  guiPort: number;
}

/** All that would reach beyond loopback is off. */
const QUIET = `
  <globalAnnounceEnabled>false</globalAnnounceEnabled> <localAnnounceEnabled>false</localAnnounceEnabled>
  <relaysEnabled>false</relaysEnabled> <natEnabled>false</natEnabled> <stunKeepaliveStartS>0</stunKeepaliveStartS>
  <urAccepted>-1</urAccepted> <crashReportingEnabled>false</crashReportingEnabled>
  <autoUpgradeIntervalH>0</autoUpgradeIntervalH> <startBrowser>false</startBrowser>`;

function configOf(own: Instance, all: Instance[], apiKey: string) {
  return `<configuration version="36">
    <folder id="chats" path="${own.folder}" rescanIntervalS="1" fsWatcherEnabled="false">
      <minDiskFree unit="%">0</minDiskFree>
      ${all.map(({ id }) => `<device id="${id}"/>`).join('')}
    </folder>
    ${all.map(({ id, port }) => `<device id="${id}"><address>tcp://127.0.0.1:${port}</address></device>`).join('')}
    <gui enabled="true" tls="false"><address>127.0.0.1:${own.guiPort}</address><apikey>${apiKey}</apikey></gui>
    <options>
      <listenAddress>tcp://127.0.0.1:${own.port}</listenAddress> <reconnectionIntervalS>5</reconnectionIntervalS>
      <minHomeDiskFree unit="%">0</minHomeDiskFree> <setLowPriority>false</setLowPriority> ${QUIET}
    </options>
  </configuration>`;
}

/** Two real Syncthing instances that keep two folders alike. Use it with `await using`. */
export async function startSyncthingPair() {
  if (!hasCommand('syncthing')) installPackages('syncthing');
  await using held = new AsyncDisposableStack();
  const ports = await freePorts(4);
  const envOf = (home: string) => ({ HOME: home, PATH: process.env.PATH!, STNOUPGRADE: '1' });
  const instances = [0, 1].map((index) => {
    const home = held.use(scratchFolder()).path;
    const folder = path.join(home, 'shared');
    fs.mkdirSync(path.join(folder, '.stfolder'), { recursive: true });
    const run = (...args: string[]) =>
      execFileSync('syncthing', [...args, `--home=${home}`], {
        env: envOf(home),
        encoding: 'utf8',
        stdio: 'pipe',
      });
    run('generate', '--no-default-folder', '--skip-port-probing');
    const id = run('serve', '--device-id').trim();
    return { home, folder, id, port: ports[index * 2]!, guiPort: ports[index * 2 + 1]! };
  });
  for (const instance of instances) {
    const { home, guiPort } = instance;
    fs.writeFileSync(path.join(home, 'config.xml'), configOf(instance, instances, randomUUID()));
    const args = ['serve', `--home=${home}`, '--no-browser', '--no-restart'];
    held.use(
      await startServer('syncthing', args, envOf(home), () =>
        fetch(`http://127.0.0.1:${guiPort}/rest/noauth/health`),
      ),
    );
  }
  return Object.assign(held.move(), { folders: instances.map(({ folder }) => folder) as [string, string] });
}
