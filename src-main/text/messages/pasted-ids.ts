// A pasted turn is stored only while its original is not. A chat has one parent and may have many pastes, so the turn's
// own id says which chat it is from, and which prompt it came in. At the start of a chat it is also a stand-in.
import { STAND_IN } from './arrival.ts';

export const PASTED = 'pasted:';
const PASTED_ID = new RegExp(String.raw`^(?:${STAND_IN})?${PASTED}(\w+):\d+:(.*)$`);

interface Paste {
  original: string;
  prompt: string;
}

export function pastedId({ original, prompt }: Paste, index: number): string {
  return `${PASTED}${original}:${index}:${prompt}`;
}

export function pasteOf(id: string): Paste | undefined {
  const [, original, prompt = ''] = PASTED_ID.exec(id) ?? [];
  return original ? { original, prompt } : undefined;
}
