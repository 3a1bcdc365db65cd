import type { RecordFormat } from '../json-lines/format.ts';
import { asObject, asString, asTime } from '../reading/json.ts';
import type { JsonObject } from '../reading/json.ts';

/** An entry's place in the tree. Format 1 is a plain list, and has none. */
export interface Link {
  id: string;
  parent: string | null;
}

export interface Entry {
  kind: 'header' | 'name' | 'prompt' | 'reply' | 'result' | 'other' | 'unknown';
  at?: number;
  link?: Link;
  /** Those of its message, if it is one. */
  fields: JsonObject;
}

const others = (...names: string[]) => names.map((name) => [name, 'other'] as const);

const BY_TYPE = new Map<unknown, Entry['kind']>([
  ['session', 'header'],
  ['session_info', 'name'],
  ...others('compaction', 'branch_summary', 'context_edit', 'custom_message', 'custom', 'label', 'usage'),
  ...others('model_change', 'thinking_level_change'),
]);

const BY_ROLE = new Map<unknown, Entry['kind']>([
  ['user', 'prompt'],
  ['assistant', 'reply'],
  ['toolResult', 'result'],
  ...others('system', 'bashExecution', 'custom', 'hookMessage', 'branchSummary', 'compactionSummary'),
]);

export const piFormat: RecordFormat<Entry> = {
  opening: Buffer.from('{"type":"message"'),
  openings: /\{"type":"(?!(?:text|image|thinking|toolCall)")\w+",/g,
  // What a result tells comes after its output.
  skim: () => undefined,
  classify(record) {
    const { type, id, parentId, timestamp } = record;
    const fields = type === 'message' ? asObject(record.message) : record;
    const isLinked = typeof id === 'string' && parentId !== undefined;
    return {
      kind: (type === 'message' ? BY_ROLE.get(fields.role) : BY_TYPE.get(type)) ?? 'unknown',
      at: asTime(timestamp) ?? asTime(fields.timestamp),
      link: isLinked ? { id, parent: asString(parentId) ?? null } : undefined,
      fields,
    };
  },
};

export function blocksOf(content: unknown): JsonObject[] {
  return Array.isArray(content) ? content.map(asObject) : [{ type: 'text', text: content }];
}
