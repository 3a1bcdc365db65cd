import type { HttpBindings } from '@hono/node-server';
import { Hono } from 'hono';
import type { Context, MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { compress } from 'hono/compress';
import { getCookie, setCookie } from 'hono/cookie';
import { HTTPException } from 'hono/http-exception';
import { z } from 'zod';
import { rpcServer } from '#shared/api/rpc.ts';
import type { Invoke } from '#shared/api/rpc.ts';
import { AfterwordError } from '#shared/errors.ts';
import { PAGE_HEADERS } from '#shared/page-headers.ts';
import { LONGEST_PHONE_NAME } from '#shared/phone.ts';
import type { PairingState } from '#shared/phone.ts';
import { servePage } from '../../platform/host/pages.ts';
import { logFailure } from '../../platform/workspace/log.ts';
import { RateLimit } from './rate-limit.ts';

/** What the web app needs of the host. */
export interface Doorkeeper {
  isLocked(): boolean;
  /** The id of the phone that holds this token. */
  identify(token: string): string | undefined;
  /** A new phone's token, if the code is good. */
  pair(code: string, name: string): Promise<string | undefined>;
  noteVisit(phone: string): void;
  /** Dispatches as the caller `phone`. It ends early if this one is revoked. */
  invokeFor(phone: string): Invoke;
}

interface Env {
  Bindings: HttpBindings;
}

const PER_MINUTE = { pairings: 10, fromStranger: 300, fromPhone: 3000 };
const LARGEST_BODY_BYTES = 256_000;
/** The most that browsers allow. Each visit renews it. */
const COOKIE_SECONDS = 400 * 86_400;

/** Stands in for every page and file while the workspace is locked, and looks again by itself. */
const LOCKED_NOTICE = `<!doctype html><html lang="en"><title>Afterword</title>
<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
<meta http-equiv="refresh" content="3; url=/">
<main style="margin-top: 38vh; text-align: center; font: 15px system-ui, sans-serif">
<h1 style="font-size: 17px">Afterword is locked</h1><p style="opacity: 0.7">Unlock it on your computer.</p></main>`;

const Pairing = z.object({
  code: z.string(),
  name: z
    .string()
    .trim()
    .min(1)
    .max(LONGEST_PHONE_NAME)
    .regex(/^\P{Cc}*$/u),
});
/** One call a request: a batch would pass under the rate limit. */
const OneCall = z.object({
  jsonrpc: z.literal('2.0'),
  id: z.number(),
  method: z.string(),
  params: z.unknown().optional(),
});

export function phoneApp(origin: URL, keeper: Doorkeeper): Hono<Env> {
  // Browsers share a host's cookies between its ports.
  const cookie = `afterword${origin.port}`;
  const pairings = new RateLimit(PER_MINUTE.pairings);
  const strangers = new RateLimit(PER_MINUTE.fromStranger);
  const phones = new RateLimit(PER_MINUTE.fromPhone);

  const tokenOf = (c: Context) => getCookie(c, cookie, 'host') ?? '';
  const giveToken = (c: Context, token: string) =>
    setCookie(c, cookie, token, {
      prefix: 'host',
      httpOnly: true,
      sameSite: 'Strict',
      maxAge: COOKIE_SECONDS,
    });

  function requireUnlocked(): void {
    if (keeper.isLocked()) refuse(423, 'Afterword is locked. Unlock it on your computer.');
  }
  function requirePhone(c: Context): string {
    requireUnlocked();
    return keeper.identify(tokenOf(c)) ?? refuse(401, 'This phone is not paired.');
  }
  function standingOf(c: Context): PairingState {
    const token = tokenOf(c);
    const phone = keeper.identify(token);
    if (!phone) return token ? 'revoked' : 'unpaired';
    keeper.noteVisit(phone);
    giveToken(c, token);
    return 'paired';
  }

  return new Hono<Env>()
    .use(responseHeaders, onlyFrom(origin), compress())
    .use((c, next) => {
      const phone = keeper.identify(tokenOf(c));
      return (phone ? phones.allows(phone) : strangers.allows(addressOf(c))) ? next() : refuseRate();
    })
    .use(async (c, next) => {
      if (c.req.method === 'GET' && keeper.isLocked()) return c.html(LOCKED_NOTICE, 423);
      requireUnlocked();
      return next();
    })
    .use(bodyLimit({ maxSize: LARGEST_BODY_BYTES, onError: () => refuse(413, 'That is too long to send.') }))
    .post('/visit', (c) => c.json(standingOf(c)))
    .post('/pair', async (c) => {
      if (!pairings.allows(addressOf(c))) refuseRate();
      const { code, name } = await bodyOf(c, Pairing, 'Give the code and a short name for this phone.');
      const token = await keeper.pair(code, name);
      giveToken(
        c,
        token ?? refuse(403, 'This code has expired or been used. Show a new one on your computer.'),
      );
      return c.json('paired' satisfies PairingState);
    })
    .post('/rpc', async (c) => {
      requirePhone(c);
      const call = await bodyOf(c, OneCall, 'Send one JSON-RPC call.');
      // A phone may lose its access while it sends, and while it waits.
      const answer = await rpcServer(keeper.invokeFor(requirePhone(c))).receive(call);
      requirePhone(c);
      return c.json(answer);
    })
    .get('*', (c) => servePage(c.req.url))
    .onError((error, c) => {
      if (error instanceof HTTPException) return c.text(error.message, error.status);
      if (!(error instanceof AfterwordError)) logFailure('serving a phone', error);
      return c.text('Afterword could not do that. Look at it on your computer.', 500);
    });
}

const responseHeaders: MiddlewareHandler = async (c, next) => {
  await next();
  // An asset's name changes with its content. Nothing else may rest on the phone's disk.
  const isAsset = c.res.ok && c.req.path.startsWith('/assets/');
  c.header('cache-control', isAsset ? 'private, max-age=31536000, immutable' : 'no-store');
  c.header('cross-origin-resource-policy', 'same-origin');
  for (const [name, value] of Object.entries(PAGE_HEADERS)) c.header(name, value);
};

/** Host defeats DNS rebinding, and Origin defeats other sites' pages. */
function onlyFrom({ host, origin }: URL): MiddlewareHandler {
  return (c, next) => {
    if (c.req.header('host')?.toLowerCase() !== host)
      refuse(421, 'Afterword is not served under this name. Use the address that your computer shows.');
    const isReading = c.req.method === 'GET' || c.req.method === 'HEAD';
    if (!isReading && c.req.header('origin') !== origin) refuse(403, 'This request came from another site.');
    return next();
  };
}

function addressOf(c: Context<Env>): string {
  return c.env.incoming.socket.remoteAddress ?? '';
}

async function bodyOf<Body>(c: Context, schema: z.ZodType<Body>, advice: string): Promise<Body> {
  return schema.safeParse(await c.req.json().catch(() => undefined)).data ?? refuse(400, advice);
}

function refuse(status: HTTPException['status'], message: string): never {
  throw new HTTPException(status, { message });
}

function refuseRate(): never {
  refuse(429, 'Too many requests. Try again in a minute.');
}
