import type { Document } from '../../../archive/words/layout.ts';
import { kindOf } from '../../../archive/words/row-id.ts';
import type { Field } from '../../search/scope.ts';
import { total } from './cues.ts';
import type { Cue, Wording } from './cues.ts';
import type { Reading } from './rarity.ts';

/** A message or note that the index points to. */
export interface Lead {
  document: Document;
  key: number;
  /** The cues and pairs that its turn may have. */
  atBest: Cue[];
}

const MOST_LEADS = 10;
const LEADS_PER_CHAT = 3;
/** Once the rarer words have named this many messages, the others only tell those apart. */
const MOST_RANKED = 500;
/** How many messages away the other half of a turn is looked for. */
const REACH = 30;

/** The messages that have the most of one sentence, in themselves and their neighbours. It reads no text. */
export function findLeads(
  wording: Wording,
  readings: readonly Reading[],
  field: Field,
  mayLead: (document: Document) => boolean,
): Lead[] {
  const { layout } = field;
  const cuesAt = cuesBySlot(readings, field);
  const cuesNear = (slot: number, reach: number) => {
    const near = new Set<Cue>();
    for (let other = slot - reach; other <= slot + reach; other++) {
      if (layout.documentAt(other) === layout.documentAt(slot))
        for (const cue of cuesAt.get(other) ?? []) near.add(cue);
    }
    return near;
  };
  const ranked = [...cuesAt.keys()]
    .map((slot) => ({
      slot,
      at: layout.documentAt(slot)?.updatedAt ?? 0,
      strength: strengthOf(wording, cuesNear(slot, 0)) + strengthOf(wording, cuesNear(slot, 1)),
    }))
    .sort((a, b) => b.strength - a.strength || b.at - a.at || b.slot - a.slot);

  const leads: Lead[] = [];
  for (const { slot } of ranked) {
    const [document, key] = [layout.documentAt(slot), layout.keyAt(slot)];
    if (document && hasRoom(leads, document, key) && mayLead(document))
      leads.push({ document, key, atBest: atBest(wording, readings, cuesNear(slot, REACH)) });
    if (leads.length === MOST_LEADS) break;
  }
  return leads;
}

/** A message that forks share is a lead in one of them only. */
function hasRoom(leads: readonly Lead[], document: Document, key: number): boolean {
  const isCopy = leads.some((lead) => lead.key === key && lead.document.kind === document.kind);
  return !isCopy && leads.filter((lead) => lead.document === document).length < LEADS_PER_CHAT;
}

function atBest({ sentences }: Wording, readings: readonly Reading[], near: ReadonlySet<Cue>): Cue[] {
  const cues = readings.filter(({ cue, isWhole }) => near.has(cue) || !isWhole).map(({ cue }) => cue);
  const pairs = sentences.flatMap((sentence) => sentence.pairs);
  return [...cues, ...pairs.filter(({ parts }) => parts.every((part) => cues.includes(part)))];
}

function cuesBySlot(readings: readonly Reading[], field: Field): Map<number, Cue[]> {
  const cuesAt = new Map<number, Cue[]>();
  for (const { cue, postings } of readings) {
    const namesMore = cuesAt.size < MOST_RANKED;
    const add = (slot: number, document: Document) => {
      const known = cuesAt.get(slot);
      if (known) known.push(cue);
      else if (namesMore && field.hasDocument(document) && !field.hides(slot, document))
        cuesAt.set(slot, [cue]);
    };
    for (const rowId of postings) if (kindOf(rowId) !== 'tools') field.layout.eachSlot(rowId, add);
  }
  return cuesAt;
}

function strengthOf({ sentences }: Wording, found: ReadonlySet<Cue>): number {
  return Math.max(...sentences.map(({ cues }) => total(cues.filter((cue) => found.has(cue)))));
}
