import type { Continuing, Trace } from '../continuing.ts';
import { outputText } from '../continuing.ts';
import { readCopyMark } from '../copy-mark.ts';
import { asList, asObject, asString } from '../reading/json.ts';
import type { JsonObject } from '../reading/json.ts';

export const claudeContinuing: Continuing = {
  program: 'claude',
  installCommand: 'npm install -g @anthropic-ai/claude-code',
  resumeArguments: (sessionId) => ['--resume', sessionId],
  authorOf: ({ type, afterword }) =>
    readCopyMark(asObject(afterword).mark) ?? (type === 'user' || type === 'assistant' ? 'user' : undefined),
  isSummary: (record) => record.isCompactSummary === true,
  canResume: () => true,
  mayHoldTraces: (line) => /^\{"parentUuid":[^{]*\{"role":"user"/.test(line.peek(0, 320)),
  tracesIn,
  compose: async (session) => (await import('./new-session.ts')).composeSession(session),
};

function tracesIn({ type, isSidechain, isCompactSummary, compactMetadata, message }: JsonObject): Trace[] {
  if (isSidechain === true) return [];
  if (compactMetadata) {
    const { uuids } = asObject(asObject(compactMetadata).preservedMessages);
    return [{ kind: 'kept', ids: asList(uuids).flatMap((uuid) => asString(uuid) ?? []) }];
  }
  if (type !== 'user' && type !== 'assistant') return [];
  const { content } = asObject(message);
  if (isCompactSummary) return [{ kind: 'summary', text: outputText(content) }];
  return asList(content).map(asObject).flatMap(tracesInBlock);
}

function tracesInBlock(block: JsonObject): Trace[] {
  const callId = asString(block.id ?? block.tool_use_id) ?? '';
  if (block.type === 'tool_use')
    return [{ kind: 'call', callId, name: asString(block.name) ?? '', input: asObject(block.input) }];
  if (block.type !== 'tool_result') return [];
  return [{ kind: 'result', callId, text: outputText(block.content), failed: block.is_error === true }];
}
