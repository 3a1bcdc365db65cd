import type { FoundClause } from './clauses.ts';
import { DAY_MS } from './dates.ts';
import type { Period } from './dates.ts';
import type { Document } from './layout.ts';
import { rarity } from './lookup.ts';
import { charactersOf, kindOf } from './row-id.ts';
import type { Field } from './scope.ts';

/** BM25 at three scales: how soon repeats stop counting, how much length dilutes, and the share of the score. */
const MESSAGE = { saturation: 1.2, dilution: 0.4, share: 1 };
const WINDOW = { saturation: 1.2, share: 1 };
const CHAT = { saturation: 1.2, dilution: 0.75, share: 1 };
const USUAL_CHARACTERS = 250;
const TITLE_SHARE = 1.5;
/** What was said ranks above what was run, and what stands above what was undone. */
const TOOLS_WEIGHT = 0.7;
const UNDONE_WEIGHT = 0.6;
/** A chat of the date that the question names, and, fading, of the days after it, when people tell of it. */
const DATE = { boost: 1, fadesInDays: 7 };

export interface Candidate {
  document: Document;
  score: number;
  /** Its messages that match, in no order. */
  slots: number[];
}

/** Adds up a query's clauses for each message, each window of three messages, and each chat. */
export class Scores {
  readonly #field: Field;
  readonly #candidates = new Map<Document, Candidate>();
  readonly #message: Float32Array;
  /** By the slot in the middle. */
  readonly #window: Float32Array;
  readonly #inWindow: Float32Array;

  constructor(field: Field) {
    const slots = field.layout.slotCount + 1;
    this.#field = field;
    this.#message = new Float32Array(slots);
    this.#window = new Float32Array(slots);
    this.#inWindow = new Float32Array(slots);
  }

  add({ postings, importance, weight }: FoundClause): void {
    const field = this.#field;
    const { layout } = field;
    const inWindow = this.#inWindow;
    const windows: number[] = [];
    const inChat = new Map<Document, number>();
    let frequency = 0;

    const visit = (slot: number, document: Document) => {
      inChat.set(document, (inChat.get(document) ?? 0) + 1);
      if (!field.hasSlot(slot, document)) return;
      const counted = layout.isUndone(slot) ? frequency * UNDONE_WEIGHT : frequency;
      if (!this.#message[slot]) this.#candidate(document).slots.push(slot);
      addTo(this.#message, slot, importance * saturated(counted, MESSAGE.saturation));
      for (let middle = slot - 1; middle <= slot + 1; middle++) {
        if (!inWindow[middle]) windows.push(middle);
        addTo(inWindow, middle, counted);
      }
    };
    for (const rowId of postings) {
      frequency = kindOf(rowId) === 'tools' ? TOOLS_WEIGHT : 1;
      frequency /= diluted(charactersOf(rowId) / USUAL_CHARACTERS, MESSAGE.dilution);
      layout.eachSlot(rowId, visit);
    }

    for (const middle of windows) {
      addTo(this.#window, middle, importance * saturated(inWindow[middle] ?? 0, WINDOW.saturation));
      inWindow[middle] = 0;
    }
    const chatImportance = CHAT.share * weight * rarity(inChat.size, layout.documentCount);
    const usualLength = layout.messageCount / layout.documentCount;
    for (const [document, messages] of inChat) {
      const candidate = this.#candidates.get(document);
      const density = messages / diluted(document.length / usualLength, CHAT.dilution);
      if (candidate) candidate.score += chatImportance * saturated(density, CHAT.saturation);
    }
  }

  addTitle(document: Document, clauses: readonly FoundClause[]): void {
    if (!this.#field.hasDocument(document)) return;
    for (const { importance } of clauses) this.#candidate(document).score += TITLE_SHARE * importance;
  }

  /** How good a message is as its chat's passage. */
  ofPassage(slot: number): number {
    return (this.#message[slot] ?? 0) + 0.25 * (this.#window[slot] ?? 0);
  }

  /** Call it once, when all clauses are in. */
  total(periods: readonly Period[]): Candidate[] {
    const candidates = [...this.#candidates.values()];
    for (const candidate of candidates) {
      const { document, slots } = candidate;
      let message = 0;
      let window = 0;
      for (const slot of slots) {
        message = Math.max(message, this.#message[slot] ?? 0);
        for (let middle = slot - 1; middle <= slot + 1; middle++) {
          if (this.#field.layout.documentAt(middle)) window = Math.max(window, this.#window[middle] ?? 0);
        }
      }
      candidate.score += MESSAGE.share * message + WINDOW.share * window;
      candidate.score *=
        1 + DATE.boost * Math.max(0, ...periods.map((period) => closeness(document, period)));
    }
    return candidates;
  }

  #candidate(document: Document): Candidate {
    let candidate = this.#candidates.get(document);
    if (!candidate) this.#candidates.set(document, (candidate = { document, score: 0, slots: [] }));
    return candidate;
  }
}

function addTo(scores: Float32Array, slot: number, amount: number): void {
  scores[slot] = (scores[slot] ?? 0) + amount;
}

function saturated(frequency: number, saturation: number): number {
  return (frequency * (saturation + 1)) / (frequency + saturation);
}

function diluted(relativeLength: number, dilution: number): number {
  return 1 - dilution + dilution * relativeLength;
}

function closeness({ startedAt, updatedAt }: Document, { start, end }: Period): number {
  const daysAfter = Math.max(0, startedAt - end) / DAY_MS;
  const daysBefore = Math.max(0, start - updatedAt) / DAY_MS;
  return Math.exp(-daysAfter / DATE.fadesInDays - daysBefore);
}
