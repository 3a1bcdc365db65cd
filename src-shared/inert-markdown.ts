const FENCE = /^([ \t]*)(`{3,}(?=[^`]*$)|~{3,})/;
/** An escape, a code span or a run of backticks, which stay; or the start of a tag or an image, which is captured. */
const MARKUP = /\\.|(`+)(?!`).*?(?<!`)\1(?!`)|`+|(<(?=[a-z/!?])|!(?=\[))/gi;

/** A message made fit to stand among others in a Markdown file: its tags and images are text, and its last fence is closed. */
export function inertMarkdown(text: string): string {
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
