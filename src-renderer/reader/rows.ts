import type { ChatLayout } from '#shared/api/chats.ts';
import type { Role } from '#shared/model.ts';

export type Row =
  | { kind: Role; key: number; undone: boolean; opensReply: boolean }
  /** Heads a run of undone messages. Its key is the first one's, negated. */
  | { kind: 'undone'; key: number; length: number; isOpen: boolean };

interface View {
  /** Only prompts, and the last remark before each next one. */
  brief: boolean;
  /** What the user has folded or unfolded, by row key. */
  unfolded: ReadonlyMap<number, boolean>;
  /** The key of a message that must be shown, whatever would hide it. */
  revealed?: number | undefined;
}

const ROLES: Record<string, Role> = { u: 'user', a: 'assistant', t: 'tools' };

export function rowsOf({ keys, roles }: ChatLayout, { brief, unfolded, revealed }: View): Row[] {
  const rows: Row[] = [];
  const isFinalAnswer = (index: number) => {
    FINAL_ANSWER.lastIndex = index;
    return FINAL_ANSWER.test(roles);
  };
  function show(index: number, undone: boolean): void {
    const key = keys[index] as number;
    const kind = ROLES[roles.charAt(index).toLowerCase()] as Role;
    if (brief && !undone && kind !== 'user' && key !== revealed && !isFinalAnswer(index)) return;
    const before = rows.at(-1)?.kind;
    rows.push({
      kind,
      key,
      undone,
      opensReply: kind !== 'user' && before !== 'assistant' && before !== 'tools',
    });
  }

  for (const { 0: run, index: start } of roles.matchAll(/[a-z]+|[A-Z]+/g)) {
    const undone = run === run.toUpperCase();
    if (undone) {
      const runKeys = keys.slice(start, start + run.length);
      const holdsRevealed = revealed !== undefined && runKeys.includes(revealed);
      if (brief && !holdsRevealed) continue;
      const key = -(runKeys[0] as number);
      const isOpen = unfolded.get(key) ?? holdsRevealed;
      rows.push({ kind: 'undone', key, length: run.length, isOpen });
      if (!isOpen) continue;
    }
    for (let index = start; index < start + run.length; index++) show(index, undone);
  }
  return rows;
}

const FINAL_ANSWER = /a[^ua]*(?:u|$)/y;

/** The keys of the prompts that still stand. */
export function promptsOf({ keys, roles }: ChatLayout): number[] {
  return keys.filter((_, index) => roles[index] === 'u');
}
