import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import type { Socket } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import type { PhoneAccess } from '#shared/api/phone.ts';
import { AfterwordError, codeOf } from '#shared/errors.ts';
import { logFailure } from '../../platform/workspace/log.ts';
import { originOf } from './access.ts';
import { phoneApp } from './app.ts';
import type { Doorkeeper } from './app.ts';
import type { ServerIdentity } from './certificate.ts';

const MOST_CONNECTIONS = 256;
const PATIENCE_MS = 15_000;

const WHY_NOT: Record<string, string> = {
  EADDRINUSE: 'another program is using that port',
  EADDRNOTAVAIL: 'this computer does not have that address now',
  EACCES: 'that port needs special rights',
};

/** Opens the port. The result closes it, and every connection. */
export async function listen(
  access: PhoneAccess,
  credentials: ServerIdentity | null,
  keeper: Doorkeeper,
): Promise<() => Promise<void>> {
  const { address, port } = access;
  const app = phoneApp(originOf(access), keeper);
  // By default it would replace the process's `Request` and `Response`, which Electron also uses.
  const answer = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  const limits = { requestTimeout: PATIENCE_MS, headersTimeout: PATIENCE_MS };
  const server = credentials
    ? https.createServer({ ...limits, ...credentials, handshakeTimeout: PATIENCE_MS }, answer)
    : http.createServer(limits, answer);
  server.maxConnections = MOST_CONNECTIONS;

  // `closeAllConnections` misses those that are still shaking hands.
  const sockets = new Set<Socket>();
  server.on('connection', (socket: Socket) => sockets.add(socket.on('close', () => sockets.delete(socket))));

  await once(server.listen(port, address), 'listening').catch((error: unknown) => {
    const code = codeOf(error) ?? '';
    throw new AfterwordError(
      'unavailable',
      `Cannot listen on ${address}, port ${port}: ${WHY_NOT[code] ?? code}.`,
    );
  });
  server.on('error', (error) => logFailure('accepting a phone', error));
  return async () => {
    const closed = once(server.close(), 'close');
    for (const socket of sockets) socket.destroy();
    await closed;
  };
}
