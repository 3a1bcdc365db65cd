import { utcDay } from './days.ts';
import { inertMarkdown } from './inert-markdown.ts';
import { sourceName } from './model.ts';
import type { Chat, Message, Source, ToolStep } from './model.ts';
import { madeLines } from './steps.ts';

/** `verbatim` is for a terminal, where no tag can take effect and escapes would be in the way. */
export function chatAsMarkdown(chat: Chat, { verbatim = false } = {}): string {
  const facts = [sourceName(chat.source), chat.project, chat.folder, utcDay(chat.startedAt)];
  const messages = chat.messages.map((message) => messageAsMarkdown(message, chat.source, { verbatim }));
  return [`# ${plain(chat.title)}`, plain(facts.filter(Boolean).join(' · ')), ...messages].join('\n\n');
}

export function messageAsMarkdown(
  { role, text, steps = [], undone, writtenBy }: Message,
  chatSource: Source,
  { verbatim = false } = {},
): string {
  const source = writtenBy ?? chatSource;
  const mark = undone ? ' (undone)' : '';
  if (role !== 'tools')
    return `## ${role === 'user' ? 'You' : sourceName(source)}${mark}\n\n${verbatim ? text : inertMarkdown(text)}`;
  const summary = `*${plain(text)}*${mark}`;
  const details = steps.flatMap((step) => stepLine(step).split(/\r\n?|\n/)).map((line) => `    ${line}`);
  return details.length > 0 ? [summary, '', ...details].join('\n') : summary;
}

/** A step as text, with what came of it on further lines. */
export function stepLine(step: ToolStep): string {
  const { kind, detail, outcome, error, diff } = step;
  const results = [...madeLines(step), ...((error ?? diff)?.split('\n') ?? [])];
  const call = `${kind === 'command' ? '$' : kind} ${detail}${outcome === 'failed' ? '  (failed)' : ''}`;
  return [call, ...results.map((line) => `  ${line}`)].join('\n');
}

/** Text that Markdown shows as it is. */
export function plain(text: string): string {
  return text.replace(/[\\`*[\]<]/g, '\\$&');
}
