import fs from 'node:fs/promises';
import path from 'node:path';
import { getMimeType } from 'hono/utils/mime';
import { PAGE_HEADERS } from '#shared/page-headers.ts';

const PAGES = path.join(import.meta.dirname, '../renderer');

/** A file of the built screens, for the window or a phone. */
export async function servePage(url: string): Promise<Response> {
  // Parsing has resolved every "..", and the path is never decoded, so it cannot leave the folder.
  const { pathname } = new URL(url);
  const file = path.join(PAGES, pathname === '/' ? 'index.html' : pathname);
  const content = await fs.readFile(file).catch(() => undefined);
  if (!content) return new Response(null, { status: 404 });
  return new Response(content, {
    headers: { ...PAGE_HEADERS, 'content-type': getMimeType(file) ?? 'application/octet-stream' },
  });
}
