import { asString } from '../reading/json.ts';
import { blocksOf } from './entries.ts';

// A file's text has lines of its own. An image leaves only a note, on one line.
const ATTACHED_FILE = /<file name="[^\n]*?">(?:\n[^]*?\n|[^\n]*?)<\/file>(?:\n|$)/y;
const SKILL = /^<skill name="([^"\n]+)" location="[^\n]*">\n[^]*?\n<\/skill>(?:\n\n|$)/;

/** What the person typed: no contents of files, and a skill as its command. */
export function typedIn(content: unknown): { text: string; images: number } {
  const blocks = blocksOf(content);
  const whole = blocks.flatMap(({ text }) => asString(text) ?? []).join('\n');
  let start = (ATTACHED_FILE.lastIndex = 0);
  while (ATTACHED_FILE.test(whole)) start = ATTACHED_FILE.lastIndex;
  const text = whole.slice(start);
  const [skill, name] = SKILL.exec(text) ?? [];
  return {
    text: skill ? `/skill:${name} ${text.slice(skill.length)}`.trimEnd() : text,
    images: blocks.filter(({ type }) => type === 'image').length,
  };
}
