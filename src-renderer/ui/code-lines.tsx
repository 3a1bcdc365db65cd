import type { Root, RootContent } from 'hast';
import { useMemo } from 'react';
import type { ReactNode } from 'react';
import { useHighlighted } from './highlight.ts';

/** The lines of some of a file's code, highlighted by its extension once that is ready. Put them in `.syntax`. */
export function useCodeLines(code: string, file: string, isHighlighted = true): ReactNode[] {
  const tree = useHighlighted(code, /\.(\w+)$/.exec(file)?.[1]?.toLowerCase(), isHighlighted);
  return useMemo(() => (tree ? linesOf(tree) : code.split('\n')), [tree, code]);
}

/** A comment or a string can span lines, so each piece of text takes the class of the element nearest to it. */
function linesOf(tree: Root): ReactNode[] {
  const lines: ReactNode[][] = [[]];
  function add(node: RootContent, className?: string): void {
    if (node.type === 'element')
      for (const child of node.children) add(child, [node.properties.className].flat().join(' '));
    if (node.type !== 'text') return;
    for (const [index, text] of node.value.split('\n').entries()) {
      if (index > 0) lines.push([]);
      const line = lines.at(-1) ?? [];
      line.push(
        className ? (
          <span key={line.length} className={className}>
            {text}
          </span>
        ) : (
          text
        ),
      );
    }
  }
  for (const node of tree.children) add(node);
  return lines;
}
