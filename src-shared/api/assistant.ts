import { z } from 'zod';
import { PROVIDER_KINDS, QUESTION_CHARACTERS } from '../assistant.ts';
import type { ProviderKind } from '../assistant.ts';
import type { ChatSummary, Message } from '../model.ts';
import { DigestRequest } from './digest.ts';
import { ChatReference, Id } from './fields.ts';
import { command, OWNER, OWNER_ANYWHERE, query, returns } from './operation.ts';
import type { Hit, Passage } from './search.ts';

/** To ask about one of the assistant's own chats is to follow it up. */
const AskScope = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('everything') }),
  z.object({ kind: z.literal('project'), projectId: z.string().max(200) }),
  z.object({ kind: z.literal('chat'), chatId: ChatReference }),
]);
export type AskScope = z.infer<typeof AskScope>;

const Address = z
  .url({ protocol: /^https?$/, error: 'Give an address such as https://example.com/v1.', abort: true })
  .max(2_000)
  .refine((address) => !/[?#]|\/\/[^/]*@/.test(address), 'Leave any key, password or query out of it.')
  .transform((address) => address.replace(/\/(?:chat\/completions|messages)?\/*$/, ''));

const Endpoint = z.object({
  kind: z.enum(PROVIDER_KINDS),
  address: Address,
  /** Left out, the saved key is used, but only for the address that it was saved with. */
  key: z
    .string()
    .trim()
    .max(4_000)
    .regex(/^[!-~]*$/, 'A key has no spaces and only plain letters, digits and signs.')
    .optional(),
});
export type Endpoint = z.output<typeof Endpoint>;

const ProviderChoice = Endpoint.extend({
  model: z.string().trim().min(1, 'Choose a model.').max(500),
  contextTokens: z
    .int('Give the context size in tokens, from 2,048 to 10,000,000.')
    .min(2_048)
    .max(10_000_000)
    .optional(),
  /** How long the model may stay silent. */
  timeoutSeconds: z.int('Give the timeout in seconds, from 1 to 300.').min(1).max(300).default(120),
});
export type ProviderChoice = z.output<typeof ProviderChoice>;

export interface ProviderSummary {
  kind: ProviderKind;
  address: string;
  model: string;
  contextTokens: number;
  timeoutSeconds: number;
  hasKey: boolean;
}

export interface Citation extends Hit {
  /** As it stands in the answer's text. */
  number: number;
}

export interface Conversation {
  id: string;
  scope: AskScope;
  turns: Array<Message & { citations: Citation[] }>;
}

export interface Progress {
  /** Rises with every change. */
  step: number;
  /** The answer so far. Once it has ended, it is in the conversation instead. */
  text: string;
  activity: string;
  ended?: { answerId: string; problem?: string };
}

/** A message or note, or a part of one, as the model is given it. */
export interface Excerpt {
  id: string;
  role: Passage['role'];
  /** Its date, agent and project. */
  origin: string;
  /** The id of its chat or note. */
  within: string;
  text: string;
}

const Bytes = z.int().min(0).max(100_000);

export const assistantOperations = {
  'assistant.ask': command({
    summary: 'Save a question and begin its answer. With no model, give the best passages and save nothing.',
    input: z.object({
      question: z
        .string()
        .trim()
        .min(1, 'Type a question.')
        .max(QUESTION_CHARACTERS, `It can have at most ${QUESTION_CHARACTERS} characters.`),
      scope: AskScope.default({ kind: 'everything' }),
    }),
    output: returns<{ chatId: string } | { chatId: null; passages: Hit[] }>(),
    callers: OWNER_ANYWHERE,
    evenIfReadOnly: true,
  }),
  'assistant.follow': query({
    summary: "Wait until a conversation's latest answer is past a step. Null if there is no recent one.",
    input: z.object({ chatId: ChatReference, after: z.int().default(-1) }),
    output: returns<Progress | null>(),
    callers: OWNER_ANYWHERE,
    on: 'writer',
  }),
  'assistant.stop': command({
    summary: 'Stop an answer, and keep what it has said.',
    input: z.object({ chatId: ChatReference }),
    callers: OWNER_ANYWHERE,
    evenIfReadOnly: true,
  }),
  'assistant.conversation': query({
    summary: "Read one of the assistant's chats with its citations. Null for any other chat.",
    input: z.object({ chatId: ChatReference }),
    output: returns<Conversation | null>(),
    callers: OWNER_ANYWHERE,
  }),
  'assistant.recent': query({
    summary: 'List the latest conversations.',
    input: z.object({}),
    output: returns<ChatSummary[]>(),
    callers: OWNER_ANYWHERE,
  }),
  'assistant.passages': query({
    summary: 'Find the passages that best answer a question.',
    input: z.object({ scope: AskScope, question: z.string() }),
    output: returns<Hit[]>(),
    callers: OWNER_ANYWHERE,
  }),
  'assistant.earlierTurns': query({
    summary:
      'Give the model the turns of a conversation, less the answers that drew on what is now out of scope.',
    input: z.object({ chatId: ChatReference }),
    output: returns<Message[]>(),
    callers: ['assistant'],
  }),
  'assistant.search': query({
    summary: 'Gather for the model what matches any of the queries, with what was said around it.',
    input: z.object({ scope: AskScope, queries: z.array(z.string()), known: z.array(Id), bytes: Bytes }),
    output: returns<Excerpt[]>(),
    callers: ['assistant'],
  }),
  'assistant.read': query({
    summary: 'Give the model more of a message or note, with what was said around it.',
    input: z.object({ scope: AskScope, id: Id, bytes: Bytes }),
    output: returns<Excerpt[]>(),
    callers: ['assistant'],
  }),

  'assistant.polish': query({
    summary: 'Have the model word a digest as a report. Nothing is stored.',
    input: DigestRequest,
    output: returns<string>(),
    callers: OWNER,
    on: 'writer',
  }),

  'assistant.model': query({
    summary: 'Name the model that answers, if any.',
    input: z.object({}),
    output: returns<string | null>(),
    callers: OWNER_ANYWHERE,
  }),
  'assistant.provider': query({
    summary: 'Say how the model is set up, if one is.',
    input: z.object({}),
    output: returns<ProviderSummary | null>(),
    callers: OWNER,
  }),
  'assistant.setProvider': command({
    summary: 'Choose the model that questions and passages are sent to, or none. Show what is sent first.',
    input: z.object({ provider: ProviderChoice.nullable() }),
    callers: OWNER,
  }),
  'assistant.models': query({
    summary: "List a provider's models.",
    input: Endpoint,
    output: returns<string[]>(),
    callers: OWNER,
    on: 'writer',
  }),
  'assistant.test': query({
    summary: 'Check that a model replies, sending it nothing from the history.',
    input: ProviderChoice,
    callers: OWNER,
    on: 'writer',
  }),
};
