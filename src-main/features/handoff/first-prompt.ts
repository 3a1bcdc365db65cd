import type { NewSession, Utterance } from '../../agents/continuing.ts';
import { CLOSING, labelFor, sealed, SPEAKERS } from '../../agents/reading/pasted-chat.ts';

// Pasted into a terminal, these could end the paste and pass for keys.
const CONTROLS = /[^\P{Cc}\n\t]/gu;

/** A chat as one prompt, for an agent that is given no session. Its text is quoted, so none can pass for a speaker. */
export function firstPrompt({
  mark,
  note,
  summary,
  history,
}: Pick<NewSession, 'mark' | 'note' | 'summary' | 'history'>): string {
  return [
    sealed(labelFor(mark), note),
    ...(summary ? [quoted(SPEAKERS.summary, summary)] : []),
    ...history.map((said) => quoted(SPEAKERS[said.role], wordsOf(said))),
    CLOSING,
  ].join('\n\n');
}

function wordsOf(said: Utterance): string {
  if (said.role !== 'tools') return said.text;
  const { name, input, result, failed } = said.call;
  return `${name} ${JSON.stringify(input)}\n${failed ? 'Failed' : 'Result'}: ${result}`;
}

function quoted(speaker: string, text: string): string {
  return sealed(speaker, text.replace(CONTROLS, '').replace(/^/gm, '> '));
}
