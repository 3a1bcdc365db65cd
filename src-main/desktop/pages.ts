import { protocol, session } from 'electron';
import type { Session } from 'electron';
import { servePage } from '../host/pages.ts';

export const APP_URL = 'app://afterword/';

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
