import http from 'node:http';
import { expect, test, vi } from 'vitest';
import { listenOnLoopback } from '#testing/loopback.ts';
import { request } from './http.ts';

test('a request goes through the proxy, unless it is for this computer', async () => {
  const asked = [];
  await using proxy = http.createServer((_, response) =>
    response.setHeader('connection', 'close').end('direct'),
  );
  proxy.on('connect', ({ url }, socket) => {
    asked.push(url);
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  const address = `http://127.0.0.1:${await listenOnLoopback(proxy)}`;
  for (const name of ['https_proxy', 'http_proxy']) vi.stubEnv(name, address);
  vi.stubEnv('no_proxy', '');

  await expect(request('https://hub.invalid/file')).rejects.toThrow('fetch failed');
  expect(await (await request(address)).text()).toBe('direct');
  expect(asked).toEqual(['hub.invalid:443']);
});
