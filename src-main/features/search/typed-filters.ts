import type { SearchFilters } from '#shared/api/search.ts';
import { SOURCE_NAMES } from '#shared/model.ts';
import type { Source } from '#shared/model.ts';
import { periodOf } from './dates.ts';

/** Each by its id, its name, and the first word of that. */
const AGENTS = new Map(
  Object.entries(SOURCE_NAMES).flatMap(([id, name]) =>
    [id, name, name.replace(/ .*/, '')].map((typed) => [typed.toLowerCase(), id as Source] as const),
  ),
);

const SPEAKERS = new Map<string, SearchFilters['from']>([
  ['me', 'user'],
  ['you', 'user'],
  ['user', 'user'],
  ['agent', 'assistant'],
  ['assistant', 'assistant'],
  ['tools', 'tools'],
  ['note', 'note'],
  ['notes', 'note'],
]);

const PLACES = new Map<string, SearchFilters['in']>([
  ['error', 'errors'],
  ['edit', 'edits'],
  ['diff', 'edits'],
]);

/** The filter that `name:value` stands for. `TODO:fix`, `agent:007` and `file://x` stand for none. */
export function typedFilter(token: string, now: Date): SearchFilters | undefined {
  const [, name, value] = /^([a-z]+):(?!\/\/|:)(.+)$/is.exec(token) ?? [];
  if (!name || !value) return undefined;
  const filters = filtersFor(name.toLowerCase(), value, now);
  return filters && Object.values(filters).every((set) => set !== undefined) ? filters : undefined;
}

function filtersFor(name: string, value: string, now: Date): SearchFilters | undefined {
  switch (name) {
    case 'agent':
      return { agent: AGENTS.get(value.toLowerCase()) };
    case 'from':
    case 'speaker':
      return { from: SPEAKERS.get(value.toLowerCase()) };
    case 'project':
    case 'file':
    case 'edited':
    case 'ran':
    case 'branch':
      return { [name]: value };
    case 'command':
      return { ran: value };
    case 'commit':
      return { commit: /^[\da-f]{4,64}$/i.exec(value)?.[0] };
    case 'pr':
      return { pullRequest: Number(/^#?(\d{1,9})$/.exec(value)?.[1]) || undefined };
    case 'in':
      return { in: PLACES.get(value.toLowerCase().replace(/s$/, '')) };
    case 'after':
    case 'since':
      return { after: periodOf(value, now)?.start };
    case 'before':
      return { before: periodOf(value, now)?.start };
    case 'on':
    case 'date': {
      const period = periodOf(value, now);
      return { after: period?.start, before: period?.end };
    }
    default:
      return undefined;
  }
}
