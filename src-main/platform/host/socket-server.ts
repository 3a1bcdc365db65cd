import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import { text } from 'node:stream/consumers';
import { claimAddress } from './address.ts';

/** Answers the body of a POST with the body of its response. */
export type Route = (body: string, query: URLSearchParams) => Promise<string>;

const LARGEST_REQUEST_BYTES = 64_000_000;

/** Serves local clients. The result stops accepting them, and settles when the last has its answer. */
export async function listen(socket: string, routes: Record<string, Route>): Promise<() => Promise<void>> {
  const server = http.createServer((request, response) => {
    const [pathname = '', query] = (request.url ?? '').split('?');
    const route = routes[pathname];
    if (!route || request.method !== 'POST') return void response.writeHead(404).end();
    if (!(Number(request.headers['content-length']) <= LARGEST_REQUEST_BYTES))
      return void response.writeHead(413).end();
    text(request)
      .then((body) => route(body, new URLSearchParams(query)))
      .then(
        (answer) => response.end(answer),
        () => response.writeHead(500).end(),
      );
  });
  await once(server.listen(claimAddress(socket)), 'listening');
  return async () => {
    fs.rmSync(socket, { force: true });
    await once(server.close(), 'close');
  };
}
