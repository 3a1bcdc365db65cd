import path from 'node:path';
import type { Draft } from '../settings/draft.ts';
import { isOurServer, needsServer, SERVER_NAME } from '../settings/entries.ts';
import { JsonFile } from '../settings/json-file.ts';
import { removeOwnFile, writeOwnFile } from '../settings/own-file.ts';
import type { Installation, SettingsEditor } from '../sharing.ts';
import { extensionFor } from './extension.ts';

const SERVER = ['mcpServers', SERVER_NAME];

const extensionPath = ({ root }: Installation) => path.join(root, 'extensions', 'afterword.js');
const serversFile = (draft: Draft, { root }: Installation) =>
  new JsonFile(draft, path.join(root, 'mcp.json'));

export const piEditor: SettingsEditor = {
  connect(draft, installation) {
    writeOwnFile(draft, extensionPath(installation), extensionFor(installation.hook));
    const servers = serversFile(draft, installation);
    const [command, ...args] = installation.mcp;
    // Otherwise only pi's scripts would see the tools.
    if (needsServer(servers.name, servers.get(SERVER), installation.mcp))
      servers.replace(SERVER, { command, args, exposure: 'direct' });
  },

  disconnect(draft, installation) {
    removeOwnFile(draft, extensionPath(installation));
    const servers = serversFile(draft, installation);
    if (isOurServer(servers.get(SERVER))) servers.remove(SERVER);
  },

  obstacle: () => undefined,
};
