import { z } from 'zod';
import { AnyPath } from './fields.ts';
import { command, OWNER, query, returns } from './operation.ts';

export interface MeaningModel {
  /** The address that it is downloaded from. */
  source: string;
  bytes: number;
  /** Where it is, while search by meaning is on. */
  folder: string | null;
}

export type MeaningStatus = { model: MeaningModel } & (
  | { state: 'off' | 'ready' }
  | {
      state: 'downloading' | 'embedding' | 'paused';
      fraction: number;
      /** The vectors were damaged, and the history is read again. */
      isRemade?: true;
    }
  | { state: 'broken'; problem: string }
);

export const meaningOperations = {
  'meaning.status': query({
    summary: 'Say whether search by meaning is on, and how far it has come.',
    input: z.object({}),
    output: returns<MeaningStatus>(),
    callers: OWNER,
    on: 'writer',
  }),
  'meaning.enable': command({
    summary: 'Switch search by meaning on, with the model downloaded or taken from a folder.',
    input: z.object({ folder: AnyPath.optional() }),
    callers: OWNER,
  }),
  'meaning.disable': command({
    summary: 'Switch search by meaning off, and remove the vectors and the downloaded model.',
    input: z.object({}),
    callers: OWNER,
  }),
  'meaning.catchUp': command({
    summary: 'Wait until all of the history can be found by meaning, if that is on.',
    input: z.object({}),
    callers: OWNER,
  }),
  'meaning.check': command({
    summary: 'Read all of the model and the vectors, and have damaged vectors made anew.',
    input: z.object({}),
    output: returns<MeaningStatus>(),
    callers: OWNER,
  }),
  'meaning.mend': command({
    summary: 'Have the vectors made anew if they are damaged.',
    input: z.object({}),
    callers: [],
  }),
  'meaning.reportPower': query({
    summary: 'Tell the core whether the computer runs on its battery.',
    input: z.object({ onBattery: z.boolean() }),
    callers: ['window'],
    on: 'writer',
  }),
  'meaning.unload': command({
    summary: 'End the process that embeds queries.',
    input: z.object({}),
    callers: [],
    on: 'host',
  }),
};
