import type { Line } from '../json-lines/lines.ts';
import { parseObject } from '../reading/json.ts';
import { resultsIn, UNDECIDED } from './calls.ts';
import type { Answered } from './calls.ts';

/** The kinds of record that say nothing about the conversation, as a pattern. */
export const BOOKKEEPING =
  'api-request[a-z-]*|file-history-[a-z]+|last-prompt|call-started|declined-call|tools-used|cost-state|mode|' +
  'permission-mode|agent-(?:name|color|setting)|atis-latch|pr-link|tag|worktree-state|bridge-session|' +
  'attribution-snapshot|content-replacement|task-summary|speculation-accept';

/** Recent models return their remarks between tool calls as thinking, marked inside the signature. */
export function isNarration(signature: string): boolean {
  return Buffer.from(signature, 'base64').includes(NARRATION_MARK);
}

const NARRATION_MARK = Buffer.from('\x42\x09narration', 'latin1');

type Meaning = { kind: 'other' | 'progress' } | { kind: 'result'; results: Answered[] };
type Skimmed = { kind: 'ignored' } | (Meaning & { uuid: string; parent: string | null });
const IGNORED: Skimmed = { kind: 'ignored' };

// Quotes inside strings are escaped, so no content can imitate these.
const HEAD = new RegExp(
  `^\\{(?:"type":"(?:${BOOKKEEPING})"|"parentUuid":(?:null|"([^"]+)"),"isSidechain":(?:true|false,[^{]*(?:"type":"(progress)"|\\{(?:` +
    '"role":"user","content":\\[\\{"(tool_use_id":|type":"tool_result")|' +
    '(?<="attachment":\\{)("type":"(?!queued_command"))|' +
    '[^{]*"content":\\[\\{"type":"(thinking)"))))',
);
const HEAD_BYTES = 512;
const BEFORE_UUID = {
  result: Buffer.from('}]},"uuid":"'),
  attachment: Buffer.from('},"type":"attachment","uuid":"'),
  reply: Buffer.from('"type":"assistant","uuid":"'),
};
const UUID_LENGTH = 36;
const QUOTE = 0x22;
const ANOTHER_BLOCK = Buffer.from('},{"t');
const PLAIN_RESULT = new RegExp(
  `"tool_use_id":"([^"]+)","type":"tool_result","content":("(?:${UNDECIDED}))?`,
);
const IS_ERROR = '"is_error":true';
const LAST_UUID = /"uuid":"([^"]+)"[^{}]*\}$/;

/** Most of a file is tool output, progress, injected context and reasoning. Of those, only the place in the tree is needed. */
export function skim(line: Line): Skimmed | undefined {
  const head = HEAD.exec(line.peek(0, HEAD_BYTES));
  if (!head || endsLikeTitle(line)) return undefined;
  const [, parent = null, progress, result, attachment, thinking] = head;
  if (progress) {
    const uuid = LAST_UUID.exec(line.peek(line.length - HEAD_BYTES, HEAD_BYTES))?.[1];
    return uuid ? { kind: 'progress', uuid, parent } : line.overflowed ? IGNORED : undefined;
  }
  if (!result && !attachment && !thinking) return IGNORED;
  // The result of a failed call or of a dialog puts its type first.
  if (result?.startsWith('type') && !line.overflowed) return undefined;
  const from = thinking ? endOfPlainThinking(line) : 0;
  if (from === -1) return undefined;

  const before = BEFORE_UUID[result ? 'result' : attachment ? 'attachment' : 'reply'];
  const found = line.indexOf(before, from);
  const start = found + before.length;
  if (found === -1 || line.byteAt(start + UUID_LENGTH) !== QUOTE)
    return line.overflowed ? IGNORED : undefined;
  const uuid = line.peek(start, UUID_LENGTH);
  if (!result || line.overflowed) return { kind: 'other', uuid, parent };
  const [, callId, isUndecided] = PLAIN_RESULT.exec(head.input) ?? [];
  // A note typed on approving a call follows its result.
  if (!callId || isUndecided || line.holds(ANOTHER_BLOCK, found)) return undefined;
  if (line.peek(found - IS_ERROR.length, IS_ERROR.length) === IS_ERROR) return undefined;
  return { kind: 'result', results: [successIn(line, callId)], uuid, parent };
}

/** The line is parsed only if its output is asked for. */
function successIn(line: Line, callId: string): Answered {
  const parsed = () => resultsIn(parseObject(line.text()) ?? {})[0];
  return {
    callId,
    outcome: 'ok',
    output: () => parsed()?.output?.() ?? '',
    change: () => parsed()?.change?.(),
  };
}

const SIGNATURE = Buffer.from('","signature":"');
const END_OF_BLOCK = Buffer.from('"');

/** -1 if it is narration, or other blocks follow it. */
function endOfPlainThinking(line: Line): number {
  const start = line.indexOf(SIGNATURE) + SIGNATURE.length;
  const end = start < SIGNATURE.length ? -1 : line.indexOf(END_OF_BLOCK, start);
  return end !== -1 && line.peek(end, 3) === '"}]' && !isNarration(line.peek(start, end - start)) ? end : -1;
}

/** A title that is glued to a skipped line shows by its last field. */
function endsLikeTitle(line: Line): boolean {
  const key = '"sessionId":"';
  const start = line.length - key.length - UUID_LENGTH - 2;
  return line.byteAt(start) === QUOTE && line.peek(start, key.length) === key;
}
