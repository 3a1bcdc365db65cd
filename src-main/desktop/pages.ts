import fs from 'node:fs/promises';
import path from 'node:path';
import { protocol, session } from 'electron';
import type { Session } from 'electron';
import { getMimeType } from 'hono/utils/mime';
import { PAGE_HEADERS } from '#shared/page-headers.ts';

export const APP_URL = 'app://afterword/';
const PAGES = path.join(import.meta.dirname, '../renderer');

/** Must run before the app is ready. */
export function registerAppScheme(): void {
  protocol.registerSchemesAsPrivileged([{ scheme: 'app', privileges: { standard: true, secure: true } }]);
}

/** A session that serves our pages, reaches no network and, having no `persist:` prefix, keeps nothing on disk. */
export function createPageSession(): Session {
  const pages = session.fromPartition('afterword', { cache: false });
  pages.protocol.handle('app', ({ url }) => servePage(url));
  pages.webRequest.onBeforeRequest({ urls: ['*://*/*', 'ws://*/*', 'wss://*/*', 'file:///*'] }, (_, decide) =>
    decide({ cancel: true }),
  );
  pages.setPermissionRequestHandler((_, permission, decide) =>
    decide(permission === 'clipboard-sanitized-write'),
  );
  pages.setSpellCheckerLanguages([]); // Or Chromium would download a dictionary.
  return pages;
}

async function servePage(url: string): Promise<Response> {
  // Parsing has resolved every "..", and the path is never decoded, so it cannot leave the folder.
  const { pathname } = new URL(url);
  const file = path.join(PAGES, pathname === '/' ? 'index.html' : pathname);
  const content = await fs.readFile(file).catch(() => undefined);
  if (!content) return new Response(null, { status: 404 });
  return new Response(content, {
    headers: { ...PAGE_HEADERS, 'content-type': getMimeType(file) ?? 'application/octet-stream' },
  });
}
