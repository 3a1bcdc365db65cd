import MarkdownIt from 'markdown-it';
import type { Token } from 'markdown-it';

const FENCE = /^([ \t]*)(`{3,}(?=[^`]*$)|~{3,})/;
/** An escape, a code span or a run of backticks, which stay; or the start of a tag or an image, which is captured. */
const MARKUP = /\\.|(`+)(?!`).*?(?<!`)\1(?!`)|`+|(<(?=[a-z/!?])|!(?=\[))/gi;
const MAY_TAKE_EFFECT = /<[a-z/!?]|!\[|```|~~~/i;

let viewer: ReturnType<typeof createViewer> | undefined;

/** A message made fit to stand among others in a Markdown file: its tags and images are text, and its last fence is closed. */
export function inertMarkdown(text: string): string {
  const escaped = escapedOutsideCode(text);
  return isInert(escaped) ? escaped : asCode(text);
}

/** It goes by lines, as the parser does not say where in a line it found something. So it can take prose for code. */
function escapedOutsideCode(text: string): string {
  let fence: { indent: string; mark: string } | undefined;
  const lines = text.split(/\r\n?|\n/).map((line) => {
    // A fence inside a list item ends with the item.
    if (fence && line.trim() && !line.startsWith(fence.indent)) fence = undefined;
    const [opening, indent = '', mark = ''] = FENCE.exec(line) ?? [];
    if (fence) {
      if (mark.startsWith(fence.mark) && line.trim() === mark && indent.length < fence.indent.length + 4)
        fence = undefined;
      return line;
    }
    if (opening) fence = { indent, mark };
    return opening
      ? line
      : line.replace(MARKUP, (kept, _, live?: string) => (live === '!' ? '!\\' : live ? '\\<' : kept));
  });
  return [...lines, ...(fence ? [fence.indent + fence.mark] : [])].join('\n');
}

function isInert(markdown: string): boolean {
  if (!MAY_TAKE_EFFECT.test(markdown)) return true;
  viewer ??= createViewer();
  // The rule stands for the next message, which an open fence would swallow.
  const blocks = viewer.parse(`${markdown}\n\n---`, {});
  return blocks.at(-1)?.type === 'hr' && !blocks.some(takesEffect);
}

/** It leaves an escaped sign in a token of its own. */
function createViewer() {
  return new MarkdownIt({ html: true }).disable('text_join');
}

function takesEffect({ type, content, children }: Token): boolean {
  // Another message may define the address of `![name]`.
  if (type === 'text') return content.includes('![');
  return type === 'image' || type.startsWith('html') || (children ?? []).some(takesEffect);
}

function asCode(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}\n${text}\n${fence}`;
}
