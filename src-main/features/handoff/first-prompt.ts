import type { NewSession, Utterance } from '../../agents/continuing.ts';

const SPEAKERS = { user: 'User', assistant: 'Agent', tools: 'Tool call' };
const CLOSING =
  'That is the conversation so far. Say in one sentence where it stands, and wait for my next message.';
// Pasted into a terminal, these could end the paste and pass for keys.
const CONTROLS = /[^\P{Cc}\n\t]/gu;

/** A chat as one prompt, for an agent that is given no session. Its text is quoted, so none can pass for a speaker. */
export function firstPrompt({
  note,
  summary,
  history,
}: Pick<NewSession, 'note' | 'summary' | 'history'>): string {
  const turns = history.map((said) => quoted(SPEAKERS[said.role], wordsOf(said)));
  return [note, ...(summary ? [quoted('Summary of the start', summary)] : []), ...turns, CLOSING].join(
    '\n\n',
  );
}

function wordsOf(said: Utterance): string {
  if (said.role !== 'tools') return said.text;
  const { name, input, result, failed } = said.call;
  return `${name} ${JSON.stringify(input)}\n${failed ? 'Failed' : 'Result'}: ${result}`;
}

function quoted(speaker: string, text: string): string {
  return `${speaker}:\n${text.replace(CONTROLS, '').replace(/^/gm, '> ')}`;
}
