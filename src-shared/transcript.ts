import { SOURCE_NAMES } from './model.ts';
import type { Chat, Message, Source } from './model.ts';

export function chatAsMarkdown(chat: Chat): string {
  const facts = [SOURCE_NAMES[chat.source], chat.project, chat.folder, chat.startedAt.slice(0, 10)];
  const messages = chat.messages.map((message) => messageAsMarkdown(message, chat.source));
  return [`# ${plain(chat.title)}`, plain(facts.filter(Boolean).join(' · ')), ...messages].join('\n\n');
}

export function messageAsMarkdown({ role, text, steps = [], undone }: Message, source: Source): string {
  const mark = undone ? ' (undone)' : '';
  if (role !== 'tools') return `## ${role === 'user' ? 'You' : SOURCE_NAMES[source]}${mark}\n\n${text}`;
  const details = steps.map(({ kind, detail }) => `${kind === 'command' ? '$' : kind} ${detail}`);
  return [
    `*${plain(text)}*${mark}`,
    ...(details.length > 0
      ? [
          '',
          ...details
            .join('\n')
            .split('\n')
            .map((line) => `    ${line}`),
        ]
      : []),
  ].join('\n');
}

function plain(text: string): string {
  return text.replace(/[\\`*[\]<]/g, '\\$&');
}

/** The last part of a path, which may come from any operating system. */
export function folderName(folder: string | null): string | undefined {
  return folder?.split(/[\\/]/).findLast(Boolean);
}
