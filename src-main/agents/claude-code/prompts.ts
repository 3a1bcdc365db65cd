import { withoutCutNotes } from '../reading/cut-notes.ts';
import { asList, asObject, asString } from '../reading/json.ts';
import type { JsonObject } from '../reading/json.ts';

export interface Prompt {
  text: string;
  images: number;
}

const INTERRUPTION = '[Request interrupted by user';
const SERVICE_TEXT =
  /^(?:<(?:command-name>|local-command-|bash-input>|bash-stdout>|bash-stderr>|task-notification>|session-start-hook>|user-prompt-submit-hook>)|\[Request interrupted by user)/;

/** What a person typed, if this `user` record holds that. */
export function promptIn({ message, isMeta, isCompactSummary, origin }: JsonObject): Prompt | undefined {
  if (isMeta || isCompactSummary) return undefined;
  const prompt = contentOf(asObject(message).content);
  const byHuman = origin ? asObject(origin).kind === 'human' : !SERVICE_TEXT.test(prompt.text);
  return byHuman && (prompt.images > 0 || prompt.text.trim()) ? prompt : undefined;
}

export function isInterruption({ message }: JsonObject): boolean {
  return contentOf(asObject(message).content).text.startsWith(INTERRUPTION);
}

// The editor extensions send what is open or selected as blocks of their own.
function isEditorContext(text: string): boolean {
  const tag = /^<(ide_opened_file|ide_selection)>/.exec(text)?.[1];
  return tag !== undefined && (text.trimEnd().endsWith(`</${tag}>`) || wasCut(text));
}

/** A text of many megabytes arrives without its end, and so without its closing tags. */
function wasCut(text: string): boolean {
  return withoutCutNotes(text).omitted > 0;
}

/** A string or a list of blocks, as the person saw it. */
export function contentOf(content: unknown): Prompt {
  if (typeof content === 'string') return { text: asTyped(content), images: 0 };
  const blocks = asList(content).map(asObject);
  const texts = blocks.flatMap(({ type, text }) => (type === 'text' ? (asString(text) ?? []) : []));
  return {
    text: asTyped(texts.filter((text) => !isEditorContext(text)).join('\n')),
    images: blocks.filter(({ type }) => type === 'image').length,
  };
}

function asTyped(text: string): string {
  return withoutPasteWrappers(text.startsWith('<command-message>') ? customCommand(text) : text);
}

function customCommand(text: string): string {
  const name = /<command-name>([^<]*)<\/command-name>/.exec(text)?.[1];
  const parameters = /<command-args>([^]*)<\/command-args>/.exec(text)?.[1];
  return name ? [name, parameters].filter(Boolean).join(' ') : text;
}

const PASTE_OPENING = /<pasted_content id="([^"\n]{1,64})">\n/g;

/** The wrapper has two newlines before it, one after it, and another when typing follows. */
function withoutPasteWrappers(text: string): string {
  if (!text.includes('<pasted_content id="')) return text;
  let typed = '';
  let from = 0;
  for (const { 0: opening, 1: id, index } of text.matchAll(PASTE_OPENING)) {
    if (index < from) continue;
    const closing = `\n</pasted_content id="${id}">`;
    const closedAt = text.indexOf(closing, index);
    if (closedAt === -1 && !wasCut(text)) break;
    const found = closedAt === -1 ? text.length : closedAt;
    typed += text.slice(from, index).replace(/\n\n?$/, '') + text.slice(index + opening.length, found);
    from = found + closing.length;
    from += text.startsWith('\n\n', from) ? 2 : Number(text[from] === '\n');
  }
  return typed + text.slice(from);
}
