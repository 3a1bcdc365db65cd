import path from 'node:path';
import { Option } from 'commander';
import type { Command } from 'commander';
import type { PhoneAccess, PhoneService, PhoneStatus } from '#shared/api/phone.ts';
import { localTime } from '#shared/days.ts';
import { AfterwordError } from '#shared/errors.ts';
import { DEFAULT_PHONE_PORT, INVITATION_MINUTES } from '#shared/phone.ts';
import { positiveInteger } from '../arguments.ts';
import { call } from '../core.ts';
import { print, printJson, report, writeOut } from '../terminal.ts';

interface OnOptions {
  address?: string;
  port?: number;
  url?: string;
  cert?: string;
  key?: string;
  proxy?: boolean;
  json?: boolean;
}

export function phoneCommands(program: Command): void {
  const phone = program.command('phone').description('read your chats on a phone');

  phone
    .command('status', { isDefault: true })
    .alias('list')
    .description('say where phones are served, and list those that are paired')
    .option('--json', 'print JSON')
    .action(async (options: { json?: boolean }) =>
      report(options, await call('phone.status'), describeStatus),
    );

  phone
    .command('on')
    .description('serve paired phones; with no options, as last time')
    .option('--address <ip>', "where to listen (default: this computer's private network)")
    .option('--port <number>', `the port to listen on (default: ${DEFAULT_PHONE_PORT})`, positiveInteger)
    .option('--url <url>', 'the https:// address that phones open, if it is another')
    .option('--cert <file>', 'your own certificate chain, as PEM')
    .option('--key <file>', "that certificate's private key, as PEM")
    .addOption(
      new Option('--proxy', 'serve plain HTTP on loopback, for a reverse proxy').conflicts(['cert', 'key']),
    )
    .option('--json', 'print JSON')
    .action(switchOn);

  phone
    .command('off')
    .description('close the port; phones stay paired')
    .action(async () => {
      await call('phone.switchOff');
      await print(describeService({ state: 'off' }));
    });

  phone
    .command('pair')
    .description('show a QR code that pairs one phone')
    .option('--json', 'print JSON')
    .action(pair);

  phone
    .command('revoke <id>')
    .description('shut a phone out at once')
    .action(async (id: string) => {
      await call('phone.revoke', { phone: id });
      await print('Revoked.');
    });
}

async function switchOn(options: OnOptions): Promise<void> {
  const { address, port, url } = options;
  const service = await call('phone.switchOn', { address, port, url, tls: tlsOf(options) });
  if (service.state === 'failed') throw new AfterwordError('unavailable', describeService(service));
  await report(options, service, describeService);
}

function tlsOf({ cert, key, proxy }: OnOptions): PhoneAccess['tls'] | undefined {
  if (cert && key) return { kind: 'own', certificateFile: path.resolve(cert), keyFile: path.resolve(key) };
  if (cert ?? key) throw new AfterwordError('invalid-input', 'Give both --cert and --key.');
  return proxy ? { kind: 'proxy' } : undefined;
}

async function pair({ json }: { json?: boolean }): Promise<void> {
  const invitation = await call('phone.invite');
  if (json) return printJson(invitation);
  const { renderUnicodeCompact } = await import('uqr');
  const lines = renderUnicodeCompact(invitation.link, { border: 2 }).split('\n');
  // The blocks are the light squares, so a light terminal must be told to draw white on black.
  await writeOut(
    lines.map((line) => (process.stdout.isTTY ? `\x1b[97;40m${line}\x1b[0m\n` : `${line}\n`)).join(''),
  );
  await print(
    `Scan this with the phone's camera. It works once, for ${INVITATION_MINUTES} minutes.\n${invitation.link}`,
  );
  if (invitation.fingerprint)
    await print(
      `If the browser warns you, go on only if the certificate's SHA-256 fingerprint is\n${invitation.fingerprint}`,
    );
}

function describeService(service: PhoneService): string {
  switch (service.state) {
    case 'off':
      return 'Phone access is off.';
    case 'waiting':
      return 'Phone access is on, and begins when the app or `afterword serve` runs.';
    case 'failed':
      return `${service.cause} Afterword keeps trying until \`afterword phone off\`.`;
    case 'serving':
      return `Serving ${service.url}${service.fingerprint ? `\nCertificate SHA-256 ${service.fingerprint}` : ''}`;
  }
}

function describeStatus({ service, phones }: PhoneStatus): string {
  const rows = phones.map(({ id, name, seenAt }) => `${id}  ${name}, last opened ${localTime(seenAt)}`);
  return [describeService(service), ...(rows.length > 0 ? rows : ['No phone is paired.'])].join('\n');
}
