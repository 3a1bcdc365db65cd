import { SECRET_MARK } from '#shared/model.ts';
import { escapedOffsets, withoutEscapes } from './escapes.ts';
import { scanAddresses, scanPgpass } from './scanners/addresses.ts';
import { scanCommandFlags } from './scanners/command-flags.ts';
import { scanKeyBlocks } from './scanners/key-blocks.ts';
import { scanManifests } from './scanners/manifests.ts';
import { scanNamedValues } from './scanners/named-values.ts';
import type { Scanner, Span } from './scanners/scanner.ts';
import { scanTokens } from './scanners/tokens.ts';

/** Raised whenever the rules improve, so that stored chats are redacted again. */
export const REDACTION_VERSION: number = 2;

/** Where several find the same secret, the earliest in this list names its kind. */
const SCANNERS: Scanner[] = [
  scanKeyBlocks,
  scanTokens,
  scanAddresses,
  scanPgpass,
  scanCommandFlags,
  scanNamedValues,
  scanManifests,
];

/** Removing one secret can bring another into a rule's reach. The limit keeps a crafted chain linear. */
const MAX_ROUNDS = 8;

interface Finding extends Span {
  rank: number;
}

/** Replaces each credential with a mark, and names the kind of each one removed. */
export function redact(text: string): { text: string; kinds: string[] } {
  const kinds: string[] = [];
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const secrets = findSecrets(withoutEscapes(text));
    if (secrets.length === 0) break;
    for (const { kind } of secrets) kinds.push(kind);
    text = replaceWithMarks(text, secrets);
  }
  return { text, kinds };
}

function findSecrets(text: string): Span[] {
  const findings: Finding[] = [];
  let rank = 0;
  const report = (start: number, end: number, kind: string) => findings.push({ start, end, kind, rank });
  for (const scan of SCANNERS) {
    scan(text, report);
    rank++;
  }
  return findings.length > 1 ? mergeOverlaps(findings) : findings;
}

function mergeOverlaps(findings: Finding[]): Finding[] {
  const merged: Finding[] = [];
  for (const next of findings.sort((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (!last || next.start > last.end) {
      merged.push(next);
      continue;
    }
    last.end = Math.max(last.end, next.end);
    if (next.rank < last.rank) Object.assign(last, { kind: next.kind, rank: next.rank });
  }
  return merged;
}

function replaceWithMarks(text: string, secrets: Span[]): string {
  const offsets = escapedOffsets(text);
  const kept: string[] = [];
  let from = 0;
  for (const { start, end } of secrets) {
    kept.push(text.slice(from, offsets.start(start)));
    from = offsets.end(end);
  }
  kept.push(text.slice(from));
  return kept.join(SECRET_MARK);
}
