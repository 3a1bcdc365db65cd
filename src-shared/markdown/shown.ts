// A message is shown as one tree. The window draws it, and find and snippets read its text, so they cannot disagree.
import type { ElementContent } from 'hast';
import type { Role } from '../model.ts';
import { markdownNodes } from './markdown-nodes.ts';
import { prose, verbatim } from './nodes.ts';
import { typedNodes } from './typed-nodes.ts';

const FORMS = {
  markdown: markdownNodes,
  typed: typedNodes,
  source: (text: string) => [verbatim(prose(text))],
};
export type Form = keyof typeof FORMS;

export function formOf(role: Role, showsSource: boolean): Form {
  if (showsSource || role === 'tools') return 'source';
  return role === 'user' ? 'typed' : 'markdown';
}

export function shownNodes(text: string, form: Form): ElementContent[] {
  return FORMS[form](text);
}

/** The text that the page has. */
export function shownText(text: string, form: Form): string {
  return textOf(shownNodes(text, form), '');
}

/** For a snippet: on one line, with a dot between the items of a list and the cells of a table. */
export function shownLine(text: string, role: Role | 'note'): string {
  // A prompt's Markdown would only get in the way here.
  return textOf(shownNodes(text, role === 'tools' ? 'source' : 'markdown'), '\0')
    .split('\0')
    .map((item) => item.replace(/\s{2,}|[^\S ]/g, ' ').trim())
    .filter(Boolean)
    .join(' · ');
}

const ITEMS = new Set(['li', 'th', 'td']);

function textOf(nodes: ElementContent[], afterItem: string): string {
  let text = '';
  for (const node of nodes) {
    if (node.type === 'text') text += node.value;
    else if (node.type === 'element')
      text += textOf(node.children, afterItem) + (ITEMS.has(node.tagName) ? afterItem : '');
  }
  return text;
}
