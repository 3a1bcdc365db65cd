import { Connection } from '../host/connection.ts';

/** A command's way to the core: the running host, or else one of its own until it ends. */
export const core = new Connection('cli', 'command');

export const { call } = core;
