import type { ElementContent } from 'hast';
import { codeBlock, element, NEW_LINE, plain, prose, verbatim } from './nodes.ts';

const FENCED = /^```([\w+#-]*)[ \t]*\r?\n([^]*?)(?:(?:\r?\n|^)```[ \t]*$|(?![^]))/m;
const BACKTICKED = /(?<!`)`([^`\n]+)`(?!`)/;

/** Text as it was typed, but for its code. Markdown would make headings and italics of a pasted log. */
export function typedNodes(text: string): ElementContent[] {
  // Splitting gives prose, a language and its code in turn.
  const parts = text.split(FENCED);
  return parts.flatMap((part, index) => {
    if (index % 3 === 2) return codeBlock(part, parts[index - 1] || undefined);
    if (index % 3 === 1 || !part.trim()) return [];
    const pieces = part
      .replace(/^[\r\n]+/, '')
      .trimEnd()
      .split(BACKTICKED)
      .flatMap((piece, place) => (place % 2 ? element('code', {}, [plain(piece)]) : prose(piece)));
    return [verbatim(pieces), NEW_LINE];
  });
}
