import http from 'node:http';
import { text } from 'node:stream/consumers';
import { AfterwordError } from '#shared/errors.ts';
import { hostAddress } from './address.ts';

/**
 * Posts to the host, and returns nothing if no host took the request. The body follows only the host's
 * "100 Continue", so a request that met a host on its way out has not run and is safe to send again.
 */
export function post(
  socket: string,
  route: string,
  body: string,
  signal?: AbortSignal,
): Promise<string | undefined> {
  const socketPath = hostAddress(socket);
  if (!socketPath) return Promise.resolve(undefined);
  return new Promise((resolve, reject) => {
    const headers = { expect: '100-continue', 'content-length': Buffer.byteLength(body) };
    const request = http.request({
      socketPath,
      path: route,
      method: 'POST',
      headers,
      agent: false,
      signal,
    });
    let taken = false;
    const lost = () =>
      reject(new AfterwordError('unavailable', 'Afterword stopped before it answered. Try again.'));
    request.on('continue', () => {
      taken = true;
      request.end(body);
    });
    request.on('error', () => (taken ? lost() : resolve(undefined)));
    request.on('response', (response) => {
      if (response.statusCode === 200) return void text(response).then(resolve, lost);
      request.destroy();
      reject(new AfterwordError('failed', `Afterword refused the request: ${response.statusMessage}.`));
    });
  });
}
