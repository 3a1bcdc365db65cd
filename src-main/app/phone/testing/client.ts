import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { text } from 'node:stream/consumers';
import type { TLSSocket } from 'node:tls';
import type { Computer } from '#testing/computer.ts';
import { freePorts } from '#testing/loopback.ts';

/** Switches phone access on, at a free port on loopback. */
export async function switchOn(computer: Computer, ...options: string[]) {
  const [port = 0] = await freePorts(1);
  await computer.run(['phone', 'on', '--address', '127.0.0.1', '--port', String(port), ...options]);
  return port;
}

/** Sends what a phone's browser would, and keeps its cookie. */
export class PhoneClient {
  cookie = '';
  readonly #port: number;
  readonly #origin: URL;
  readonly #transport: typeof http | typeof https;

  constructor(port: number, { url = `https://127.0.0.1:${port}`, plain = false } = {}) {
    this.#port = port;
    this.#origin = new URL(url);
    this.#transport = plain ? http : https;
  }

  async send(path: string, body?: unknown, headers: Record<string, string> = {}) {
    const { host, origin } = this.#origin;
    const request = this.#transport.request({
      host: '127.0.0.1',
      port: this.#port,
      path,
      method: body === undefined ? 'GET' : 'POST',
      headers: { host, origin, cookie: this.cookie, ...headers },
      agent: false,
      rejectUnauthorized: false,
    });
    const [response] = (await once(request.end(JSON.stringify(body)), 'response')) as [http.IncomingMessage];
    const certificate = (response.socket as Partial<TLSSocket>).getPeerX509Certificate?.();
    this.cookie = response.headers['set-cookie']?.[0]?.split(';')[0] ?? this.cookie;
    return {
      status: response.statusCode,
      headers: response.headers,
      body: await text(response),
      certificate,
    };
  }

  call(method: string, params: object = {}, headers?: Record<string, string>) {
    return this.send('/rpc', { jsonrpc: '2.0', id: 1, method, params }, headers);
  }

  async standing() {
    return JSON.parse((await this.send('/visit', {})).body);
  }

  redeem(link: string, name = 'Pixel') {
    return this.send('/pair', { code: new URL(link).hash.slice(1), name });
  }

  async pairWith(computer: Computer, name?: string) {
    return this.redeem((await computer.call('phone.invite')).link, name);
  }
}
