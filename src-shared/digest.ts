import type { ChatDigest, Digest } from './api/digest.ts';
import { localDay } from './days.ts';
import { linkTo } from './links.ts';
import { literal } from './markdown/literal.ts';
import { sourceName } from './model.ts';
import { count, listOfSome } from './text.ts';

const MOST_LISTED = 8;

export function someOf(items: string[]): string {
  return listOfSome(items, MOST_LISTED);
}

/** Many chats are named by their first prompt. */
export function askedBeyondTitle({ asked, title }: Pick<ChatDigest, 'asked' | 'title'>): ChatDigest['asked'] {
  return asked.filter(({ text }) => text !== title);
}

export function digestAsMarkdown({ since, projects, omitted }: Digest, { hasLinks = true } = {}): string {
  const sections = projects.flatMap(({ name, isPrivate, chats }) => [
    `## ${inline(name)}${isPrivate ? ' (private)' : ''}`,
    ...chats.map((chat) => chatSection(chat, hasLinks)),
  ]);
  return [
    `# Since ${localDay(since)}`,
    ...(sections.length > 0 ? sections : ['No chat was active.']),
    ...(omitted > 0 ? [`${count(omitted, 'older chat')} did not fit.`] : []),
  ].join('\n\n');
}

const inline = (text: string) => literal(text.replace(/\s+/g, ' '));

function chatSection(chat: ChatDigest, hasLinks: boolean): string {
  const { id, title, source, updatedAt, outcome, commits, pullRequests, files, leftOpen } = chat;
  const link = (text: string, address: string) =>
    hasLinks && /^(?:afterword|https?):[\w/.:%-]+$/.test(address)
      ? `[${inline(text)}](${address})`
      : inline(text);
  const facts = [
    ...askedBeyondTitle(chat).map(({ text }) => ['Asked', inline(text)]),
    ['Result', inline(outcome?.text ?? '')],
    ['Pull requests', someOf(pullRequests.map(({ number, url }) => link(`#${number}`, url)))],
    ['Commits', someOf(commits.map(({ hash, subject }) => inline(`${hash} ${subject}`)))],
    ['Files', someOf(files.map(({ path }) => inline(path)))],
    ...leftOpen.map((text) => ['Left open', inline(text)]),
  ];
  return [
    `### ${link(title, linkTo(id))} · ${sourceName(source)}, ${localDay(updatedAt)}\n`,
    ...facts.flatMap(([name, text]) => (text ? `- **${name}:** ${text}` : [])),
  ].join('\n');
}
