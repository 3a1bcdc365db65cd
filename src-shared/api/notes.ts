import { z } from 'zod';
import type { Source } from '../model.ts';
import { Folder, Id, ProjectName } from './fields.ts';
import { command, OWNER, OWNER_ANYWHERE, query, returns } from './operation.ts';

/** What the user writes. Only a `rule` is given to agents as an instruction. */
export type OwnKind = 'written' | 'rule';

/** `file` mirrors one of an agent's memory files; `remembered` was handed to Afterword by an agent. */
export type NoteKind = 'file' | 'remembered' | OwnKind;

export interface Note {
  id: string;
  source: Source;
  kind: NoteKind;
  /** The file's name, or a remembered note's title. */
  name: string;
  text: string;
  /** Null for a note about all of the user's work, and for one whose folder could not be recovered. */
  folder: string | null;
  projectId: string | null;
  project: string | null;
  /** The user wrote it for all projects. */
  isForAll: boolean;
  /** As for a chat. */
  privateTo: string[];
  /** ISO 8601. */
  updatedAt: string;
}

export interface NoteSummary extends Omit<Note, 'text'> {
  preview: string;
  /** The agent's name for the folder that it is about, while neither that folder nor a project is known. */
  unplacedUnder: string | null;
}

export interface NoteDetails extends Note {
  /** The agent's own file, while it exists on this computer. */
  file: string | null;
}

export interface NoteProblem {
  path: string;
  cause: string;
}

export const noteOperations = {
  'notes.list': query({
    summary: 'List notes without their text.',
    input: z.object({}),
    output: returns<NoteSummary[]>(),
    callers: OWNER_ANYWHERE,
  }),
  'notes.all': query({
    summary: 'Read every note.',
    input: z.object({}),
    output: returns<Note[]>(),
    callers: OWNER,
  }),
  'notes.get': query({
    summary: 'Read a note.',
    input: z.object({ note: Id }),
    output: returns<NoteDetails>(),
    callers: OWNER_ANYWHERE,
  }),
  'notes.problems': query({
    summary: 'List the memory files that could not be read.',
    input: z.object({}),
    output: returns<NoteProblem[]>(),
    callers: OWNER,
  }),
  'notes.place': command({
    summary: 'Give notes a folder, a project or both. The project is created if need be.',
    input: z.object({
      notes: z.array(Id).min(1).max(100_000),
      folder: Folder.nullable().optional(),
      project: ProjectName.nullable().optional(),
    }),
    callers: OWNER,
  }),
};
