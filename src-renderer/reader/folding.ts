import type { Role } from '#shared/model.ts';
import { beginning } from '#shared/text.ts';

/** A prompt is folded early, as a long one is mostly a paste. An answer is folded only when it is huge. */
const SHOWN = {
  user: { lines: 10, characters: 900 },
  other: { lines: 100, characters: 7000 },
};

/** The part of a long text that shows while it is folded, or undefined if it is short enough to show whole. */
export function foldedPart(text: string, role: Role): string | undefined {
  const { lines, characters } = role === 'user' ? SHOWN.user : SHOWN.other;
  const part = beginning(text, characters).split('\n', lines).join('\n');
  // Hiding a line or two would save less room than the button takes.
  const rest = text.slice(part.length);
  return rest.length > characters / 2 || rest.split('\n', lines).length > lines / 2 ? part : undefined;
}
