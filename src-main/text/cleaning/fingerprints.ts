/* oxlint-disable typescript/no-non-null-assertion -- Hot loops over typed arrays, always within bounds. */
import { createHmac } from 'node:crypto';
import { SHORTEST_FORGOTTEN } from '#shared/erasure.ts';
import { SECRET_MARK } from '#shared/model.ts';

/** Recognises one text without holding it. Each rule has its own key, so those of several devices just add up. */
export interface ForgetRule {
  /** 32 random bytes, in hex. */
  key: string;
  /** In UTF-16 units. */
  length: number;
  /** 16 bits of the rolling hash of the text's beginning: one look-up per position serves rules of every length. */
  anchor: number;
  /** The rolling hash of the whole text, 32 bits unsigned. */
  fingerprint: number;
  /** HMAC-SHA-256 of the text, in hex. It alone decides. */
  digest: string;
  /** All of these are of the text with its letter case folded. */
  anyCase?: true;
}

/** Plain data that recognises the texts that the user had removed everywhere. */
export type ForgetRules = readonly ForgetRule[];

/** Among a message's kinds of secret, the one that says that a rule changed it. */
export const FORGOTTEN = 'Text you removed';

export type Span = [start: number, end: number];

const ANCHOR_SHIFT = 16;
/** A removal can join its neighbours into a new match. The limit keeps a crafted chain linear. */
const MAX_ROUNDS = 8;

/** Keeps the length, so that an offset means the same before and after. */
export function foldCase(text: string): string {
  return text.replaceAll('İ', 'i').toLowerCase().replaceAll('ς', 'σ');
}

export function anyCaseRuleFor(text: string, key: string): ForgetRule {
  return { ...ruleFor(foldCase(text), key), digest: digestOf(foldCase(text), key, true), anyCase: true };
}

export function ruleFor(text: string, key: string): ForgetRule {
  const base = baseOf(key);
  const hashes = prefixHashes(text, base);
  return {
    key,
    length: text.length,
    anchor: hashes[SHORTEST_FORGOTTEN]! >>> ANCHOR_SHIFT,
    fingerprint: hashes[text.length]! >>> 0,
    digest: digestOf(text, key),
  };
}

/** Gives a function that replaces whatever the rules recognise with the mark. */
export function forgetter(rules: readonly ForgetRule[]): (text: string) => string {
  const finders = [...Map.groupBy(rules, ({ key, anyCase }) => `${key} ${anyCase}`).values()].map(finder);
  if (finders.length === 0) return (text) => text;
  return (text) => {
    for (let round = 0; round < MAX_ROUNDS; round++) {
      const spans = finders.flatMap((find) => find(text));
      if (spans.length === 0) break;
      text = replaceWithMarks(text, spans);
    }
    return text;
  };
}

interface RulesOfLength {
  length: number;
  power: number;
  fingerprints: Set<number>;
}

/** For rules that share their key and their regard for letter case. */
function finder(rules: ForgetRule[]): (text: string) => Span[] {
  const { key, anyCase } = rules[0]!;
  const base = baseOf(key);
  const anchorPower = power(base, SHORTEST_FORGOTTEN);
  const digests = new Set(rules.map((rule) => rule.digest));
  const isAnchor = new Uint8Array(2 ** (32 - ANCHOR_SHIFT));
  const byAnchor = new Map<number, RulesOfLength[]>();
  for (const [anchor, sharing] of Map.groupBy(rules, (rule) => rule.anchor)) {
    isAnchor[anchor] = 1;
    const lengths = [...Map.groupBy(sharing, (rule) => rule.length)].map(([length, same]) => ({
      length,
      power: power(base, length),
      fingerprints: new Set(same.map((rule) => rule.fingerprint)),
    }));
    byAnchor.set(anchor, lengths);
  }

  return (written) => {
    const text = anyCase ? foldCase(written) : written;
    const hashes = prefixHashes(text, base);
    const spans: Span[] = [];
    // By fingerprint. Repeats need no HMAC and overlaps are skipped, which keeps "aaaa…" quick.
    const latest = new Map<number, { match: string; end: number }>();
    for (let start = 0; start + SHORTEST_FORGOTTEN <= text.length; start++) {
      const anchor =
        (hashes[start + SHORTEST_FORGOTTEN]! - Math.imul(hashes[start]!, anchorPower)) >>> ANCHOR_SHIFT;
      if (isAnchor[anchor] === 0) continue;
      for (const { length, power, fingerprints } of byAnchor.get(anchor) ?? []) {
        const end = start + length;
        if (end > text.length) continue;
        const fingerprint = (hashes[end]! - Math.imul(hashes[start]!, power)) >>> 0;
        if (!fingerprints.has(fingerprint)) continue;
        const previous = latest.get(fingerprint);
        const match = text.slice(start, end);
        if (previous && start < previous.end) continue;
        if (match !== previous?.match && !digests.has(digestOf(match, key, anyCase))) continue;
        spans.push([start, end]);
        latest.set(fingerprint, { match, end });
      }
    }
    return spans;
  };
}

/** A match that overlaps a mark takes all of that mark with it, so no half of one is left. */
function replaceWithMarks(text: string, matches: Span[]): string {
  const spans = [...matches];
  for (let at = text.indexOf(SECRET_MARK); at >= 0; at = text.indexOf(SECRET_MARK, at + 1))
    spans.push([at, at + SECRET_MARK.length]);
  const kept: string[] = [];
  let from = 0;
  for (const [start, end] of spans.sort(([a], [b]) => a - b)) {
    if (start >= from) kept.push(text.slice(from, start));
    from = Math.max(from, end);
  }
  return [...kept, text.slice(from)].join(SECRET_MARK);
}

const scratch = new Int32Array(2 ** 16);

/** The hash of each beginning of the text, modulo 2³². Valid until the next call. */
function prefixHashes(text: string, base: number): Int32Array {
  const hashes = text.length < scratch.length ? scratch : new Int32Array(text.length + 1);
  for (let at = 0, hash = 0; at < text.length; at++)
    hashes[at + 1] = hash = Math.imul(hash + text.charCodeAt(at), base);
  return hashes;
}

function power(base: number, exponent: number): number {
  let result = 1;
  for (let step = 0; step < exponent; step++) result = Math.imul(result, base);
  return result;
}

function baseOf(key: string): number {
  return Number.parseInt(digestOf('', key).slice(0, 8), 16) | 1;
}

/** A digest names its rule, so the two kinds of rule for one text must not share it. */
function digestOf(text: string, key: string, anyCase = false): string {
  return createHmac('sha256', Buffer.from(key, 'hex'))
    .update(anyCase ? `\0${text}` : text)
    .digest('hex');
}
