import { createAnthropic } from '@ai-sdk/anthropic';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { APICallError, streamText, tool } from 'ai';
import type { FinishReason, LanguageModel, ModelMessage } from 'ai';
import { z } from 'zod';
import type { Endpoint } from '#shared/api/assistant.ts';
import { AfterwordError } from '#shared/errors.ts';
import { request as send } from '../../platform/network/http.ts';
import { dropped, explain, refusesMaxTokens, refusesTools } from './failures.ts';
import type { Provider } from './provider.ts';
import { withoutReasoning } from './reasoning.ts';

// The library would print its warnings among a command's results.
globalThis.AI_SDK_LOG_WARNINGS = false;

const MOST_LOOKUP_ROUNDS = 4;
const ANSWER_NOW: ModelMessage = { role: 'user', content: 'Look up nothing more. Answer now.' };
const LISTING_TIMEOUT_MS = 15_000;

/** In a local model's small context, reasoning would use up the room for the answer. */
const NO_REASONING: Partial<Record<Provider['kind'], object>> = {
  ollama: { reasoning_effort: 'none' },
  'llama.cpp': { chat_template_kwargs: { enable_thinking: false } },
};

/** A redirect would take the key and the passages to an address that the user never saw. */
const fetchHere: typeof fetch = (url, init) => send(url as string, { ...init, redirect: 'manual' });

/** All that a model can do besides speak. */
export interface Lookups {
  search(query: string): Promise<string>;
  read(number: number): Promise<string>;
  hasRoom(): boolean;
}

interface Request {
  instructions: string;
  messages: ModelMessage[];
  answerTokens: number;
  /** For a server that refuses the usual name of that limit. */
  limitName?: 'max_completion_tokens';
  lookups?: Lookups;
  signal: AbortSignal;
  onText: (text: string) => void;
}

function languageModel(
  { kind, address: baseURL, key: apiKey, model }: Provider,
  limitName = 'max_tokens',
): LanguageModel {
  return kind === 'anthropic'
    ? createAnthropic({ baseURL, apiKey, fetch: fetchHere })(model)
    : createOpenAICompatible({
        name: 'afterword',
        baseURL,
        apiKey,
        fetch: fetchHere,
        transformRequestBody: ({ max_tokens, ...body }) => ({
          ...body,
          ...NO_REASONING[kind],
          [limitName]: max_tokens,
        }),
      })(model);
}

function toolsFor(lookups: Lookups) {
  return {
    search: tool({
      description: 'Search the history with other words, if the passages are not enough.',
      inputSchema: z.object({ query: z.string().max(500) }),
      execute: ({ query }) => lookups.search(query),
    }),
    read: tool({
      description: 'Read more of a numbered passage, and the messages around it.',
      inputSchema: z.object({ number: z.number() }),
      execute: ({ number }) => lookups.read(number),
    }),
  };
}

/** Streams a reply, and says why it ended. */
export async function converse(provider: Provider, request: Request): Promise<FinishReason> {
  try {
    return await stream(provider, request);
  } catch (error) {
    // No provider says beforehand what a model takes.
    if (!request.limitName && refusesMaxTokens(error))
      return converse(provider, { ...request, limitName: 'max_completion_tokens' });
    if (request.lookups && refusesTools(error)) return converse(provider, { ...request, lookups: undefined });
    throw explain(error, provider);
  }
}

/** For a reply that nobody reads before it is complete. */
export async function wholeReply(provider: Provider, request: Omit<Request, 'onText'>) {
  let text = '';
  const ending = await converse(provider, { ...request, onText: (more) => (text += more) });
  return { text: withoutReasoning(text), ending };
}

async function stream(provider: Provider, { lookups, onText, ...request }: Request): Promise<FinishReason> {
  const { address, timeoutSeconds } = provider;
  const stall = new AbortController();
  const stalled = `${new URL(address).host} stalled: it sent nothing for ${timeoutSeconds} s.`;
  using silence = setTimeout(
    () => stall.abort(new AfterwordError('unavailable', stalled)),
    timeoutSeconds * 1000,
  );
  const signal = AbortSignal.any([request.signal, stall.signal]);
  let isLastRound = false;
  const reply = streamText({
    model: languageModel(provider, request.limitName),
    instructions: request.instructions,
    messages: request.messages,
    maxOutputTokens: request.answerTokens,
    tools: lookups && toolsFor(lookups),
    stopWhen: () => isLastRound,
    prepareStep({ stepNumber, messages }) {
      isLastRound = stepNumber === MOST_LOOKUP_ROUNDS || (stepNumber > 0 && !lookups?.hasRoom());
      // The tools stay declared, as some providers refuse earlier calls without them.
      return isLastRound ? { messages: [...messages, ANSWER_NOW] } : {};
    },
    abortSignal: signal,
    maxRetries: 0,
    telemetry: { isEnabled: false },
    onError() {}, // Errors come in the stream too. By default they would be printed, request and all.
  });

  let ending: FinishReason | undefined;
  let [gap, hasSpoken] = ['', false];
  for await (const part of reply.stream) {
    silence.refresh();
    if (part.type === 'error') throw part.error;
    if (part.type === 'start-step' && hasSpoken) gap = '\n\n';
    if (part.type === 'text-delta') {
      onText(gap + part.text);
      [gap, hasSpoken] = ['', true];
    }
    if (part.type === 'finish' && part.rawFinishReason) ending = part.finishReason;
  }
  signal.throwIfAborted();
  if (!ending) throw dropped(address);
  return ending;
}

const ModelList = z.object({ data: z.array(z.object({ id: z.string() })) });

export async function listModels(endpoint: Required<Endpoint>): Promise<string[]> {
  const { kind, address, key } = endpoint;
  const [url, headers] =
    kind === 'anthropic'
      ? [`${address}/models?limit=1000`, { 'x-api-key': key, 'anthropic-version': '2023-06-01' }]
      : [`${address}/models`, key ? { authorization: `Bearer ${key}` } : undefined];
  try {
    const response = await fetchHere(url, { headers, signal: AbortSignal.timeout(LISTING_TIMEOUT_MS) });
    const { ok, status: statusCode, statusText: message } = response;
    if (!ok) throw new APICallError({ message, url, statusCode, requestBodyValues: {} });
    const list = ModelList.safeParse(await response.json().catch(() => null));
    if (!list.success) throw new Error('it sent no list of models. Check that the address ends in /v1.');
    return list.data.data.map(({ id }) => id);
  } catch (error) {
    throw explain(error, endpoint);
  }
}
