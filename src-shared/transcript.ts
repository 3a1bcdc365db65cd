import { utcDay } from './days.ts';
import { inertMarkdown } from './inert-markdown.ts';
import { literal } from './markdown/literal.ts';
import { sourceName } from './model.ts';
import type { Chat, Message, Source } from './model.ts';
import { stepLine } from './steps.ts';

/** `verbatim` is for a terminal, where no tag can take effect and escapes would be in the way. */
export function chatAsMarkdown(chat: Chat, { verbatim = false } = {}): string {
  const facts = [sourceName(chat.source), chat.project, chat.folder, utcDay(chat.startedAt)];
  const messages = chat.messages.map((message) => messageAsMarkdown(message, chat.source, { verbatim }));
  return [`# ${literal(chat.title)}`, literal(facts.filter(Boolean).join(' · ')), ...messages].join('\n\n');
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
  const summary = `*${literal(text)}*${mark}`;
  const details = steps.flatMap((step) => stepLine(step).split(/\r\n?|\n/)).map((line) => `    ${line}`);
  return details.length > 0 ? [summary, '', ...details].join('\n') : summary;
}
