import { z } from 'zod';
import { LIMITS } from '../model.ts';
import { tidied } from '../note-text.ts';
import { Id } from './fields.ts';
import type { Note } from './notes.ts';
import { command, OWNER, query, returns } from './operation.ts';

/** The name of a project or of a repository that chats came from, or a folder's full path. */
const Project = z.string().trim().min(1).max(4096);

/** `beside` is a message or note: the same place, and as private. */
export const Placing = z.union([z.literal('all'), z.object({ project: Project }), z.object({ beside: Id })]);
export type Placing = z.output<typeof Placing>;

export const OwnText = z
  .string()
  .overwrite(tidied)
  .min(1, 'Write some text.')
  .max(LIMITS.noteCharacters, 'It can have at most 10,000 characters.');

export interface Rule extends Note {
  /** The project, repository or folder that it is for. Null if it is for all. */
  appliesTo: string | null;
  /** False while it is marked as outdated or never to be recalled. */
  isGiven: boolean;
}

export interface PlaceChoice {
  name: string;
  /** For `Placing`. */
  project: string;
}

/** Something that the user has told their agents in several chats. */
export interface RuleSuggestion {
  /** In the user's own words. */
  text: string;
  /** One message for each chat, newest first. */
  said: { chatId: string; messageId: string; text: string }[];
  /** Null if it was said in several projects. */
  project: string | null;
  isPrivate: boolean;
}

export const ruleOperations = {
  'rules.write': command({
    summary:
      "Save a note or a rule of the user's own, and give its id. Without a text, that of `place.beside` is taken.",
    input: z.object({
      kind: z.enum(['written', 'rule']),
      text: OwnText.optional(),
      place: Placing,
      /** The message that it is made from, if that is not `place.beside`. */
      madeFrom: Id.optional(),
    }),
    output: returns<string>(),
    callers: OWNER,
  }),
  'rules.edit': command({
    summary: 'Reword a note or rule that the user wrote, and perhaps move it.',
    input: z.object({ note: Id, text: OwnText, place: Placing.optional() }),
    callers: OWNER,
  }),
  'rules.list': query({
    summary: 'List the rules, or those that hold in one project.',
    input: z.object({ project: Project.optional() }),
    output: returns<Rule[]>(),
    callers: OWNER,
  }),
  'rules.places': query({
    summary: 'List the projects and repositories that a rule can be for.',
    input: z.object({}),
    output: returns<PlaceChoice[]>(),
    callers: OWNER,
  }),
  'rules.suggestions': query({
    summary: 'List the corrections that were made in several chats and are no rule yet.',
    input: z.object({}),
    output: returns<RuleSuggestion[]>(),
    callers: OWNER,
  }),
  'rules.dismiss': command({
    summary: 'Stop suggesting, on this computer, what these messages said.',
    input: z.object({ messages: z.array(Id).min(1).max(1000) }),
    callers: OWNER,
  }),
};
