import { contextBridge, ipcRenderer } from 'electron';
import type { Bridge, ShellEvent } from '#shared/api/desktop.ts';
import { EVENT_CHANNEL, LISTENING_CHANNEL, RPC_CHANNEL } from './channels.ts';

contextBridge.exposeInMainWorld('afterword', {
  send: (request) => ipcRenderer.invoke(RPC_CHANNEL, request),
  onEvent(listener) {
    const relay = (_: unknown, event: ShellEvent) => listener(event);
    ipcRenderer.on(EVENT_CHANNEL, relay);
    ipcRenderer.send(LISTENING_CHANNEL);
    return () => void ipcRenderer.off(EVENT_CHANNEL, relay);
  },
} satisfies Bridge);
