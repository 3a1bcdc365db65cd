import tls from 'node:tls';
import { EnvHttpProxyAgent, fetch } from 'undici';
import type { RequestInit, Response } from 'undici';

/** A proxy cannot reach what listens on this computer. */
const NEVER_PROXIED = 'localhost,127.0.0.1,[::1]';

let dispatcher: EnvHttpProxyAgent | undefined;

/**
 * The one way out to the network: `fetch`, but with the system's certificates, and through the proxy that
 * `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY` name. It is heavy, so import it where it is first needed.
 */
export function request(url: string | URL, init?: RequestInit): Promise<Response> {
  return fetch(url, { ...init, dispatcher: (dispatcher ??= createDispatcher()) });
}

function createDispatcher(): EnvHttpProxyAgent {
  const ca = [...tls.getCACertificates('default'), ...tls.getCACertificates('system')];
  const trust = { secureContext: tls.createSecureContext({ ca }) };
  const exceptions = process.env.no_proxy ?? process.env.NO_PROXY ?? '';
  const noProxy = exceptions === '*' ? exceptions : `${exceptions},${NEVER_PROXIED}`;
  return new EnvHttpProxyAgent({ connect: trust, requestTls: trust, proxyTls: trust, noProxy });
}
