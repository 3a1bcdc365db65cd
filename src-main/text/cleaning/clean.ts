import { LIMITS } from '#shared/model.ts';
import type { ToolStep } from '#shared/model.ts';
import { beginning, clip, count, firstLine } from '#shared/text.ts';
import type { CleanMessage, RawMessage } from '../messages/arrival.ts';
import { mapTexts } from '../messages/content.ts';
import { NOT_DONE } from '../messages/tool-line.ts';
import { redact } from '../redaction/redact.ts';
import type { Redacted } from '../redaction/redact.ts';
import { withoutCredentialEdits } from './credential-edits.ts';
import { forgetter, FORGOTTEN } from './fingerprints.ts';
import type { ForgetRules } from './fingerprints.ts';

/** Makes text fit to store. It removes first and shortens after, so that no secret is cut in half and kept. */
export interface Cleaner {
  /** Removes secrets and what the user had removed everywhere, and keeps the rest whole. */
  text(text: string): string;
  title(text: string): string;
  /** Cleaning a clean message changes nothing. */
  message(message: RawMessage | CleanMessage): CleanMessage;
  /** Removes only what the user had removed everywhere, as from a folder or a branch. */
  name(text: string): string;
}

type Redaction = (text: string) => Redacted & { values?: string[] };

/** For threads with no database: the rules are plain data, and can be posted to them. */
export function createCleaner(rules: ForgetRules, redaction?: Redaction): Cleaner {
  return cleanerWith(forgetter(rules), redaction);
}

/** `forget` takes out what the user had removed everywhere. */
export function cleanerWith(forget: (text: string) => string, redaction: Redaction = redact): Cleaner {
  // Redaction goes first: a rule for "password" must not hide the value that follows it.
  function remove(text: string, from?: Pick<CleanMessage, 'secrets' | 'removedValues'>): string {
    const { text: redacted, kinds, values = [] } = redaction(text.toWellFormed());
    const rest = forget(redacted);
    if (!from) return rest;
    // One by one: a pasted table can have more than a call takes arguments.
    for (const kind of kinds) from.secrets.push(kind);
    if (rest !== redacted) from.secrets.push(FORGOTTEN);
    for (const value of values) (from.removedValues ??= []).push(value);
    return rest;
  }
  return {
    text: (text) => remove(text),
    title: (text) => clip(firstLine(remove(text)), LIMITS.titleCharacters),
    name: forget,
    message(raw) {
      const { id, position, role, at, undone, omitted = 0 } = raw;
      const clean: CleanMessage = {
        id,
        position,
        role,
        at,
        undone,
        text: '',
        secrets: [...(raw.secrets ?? [])],
      };
      if ('removedValues' in raw) clean.removedValues = raw.removedValues?.slice();
      if (raw.isPartial) clean.isPartial = true;
      const { text, steps } = mapTexts(raw, (each) => remove(each, clean));
      return Object.assign(clean, { text: shorten(text, omitted), steps: steps?.map(shortenStep) });
    },
  };
}

function shortenStep(step: ToolStep): ToolStep {
  const { detail, commits, error, diff } = step;
  const [label = ''] = NOT_DONE.exec(detail) ?? [];
  const kept = label + withoutCredentialEdits(detail.slice(label.length));
  const short = { ...step, detail: clip(kept, LIMITS.stepCharacters) };
  if (commits)
    short.commits = commits.map((commit) => ({
      ...commit,
      subject: clip(commit.subject, LIMITS.titleCharacters),
    }));
  if (error) short.error = clip(error, LIMITS.errorCharacters);
  if (diff) short.diff = clip(diff, LIMITS.diffCharacters);
  return short;
}

const IMAGE_NOTE = /\s\[\d+ images? attached\]$/;
const ROOM_FOR_NOTES = 100;

function shorten(text: string, omitted: number): string {
  if (text.length <= LIMITS.messageCharacters && omitted === 0) return text;
  const images = IMAGE_NOTE.exec(text.slice(-ROOM_FOR_NOTES))?.[0] ?? '';
  const length = text.length - images.length;
  const kept = beginning(text, Math.min(length, LIMITS.messageCharacters - ROOM_FOR_NOTES));
  return `${kept}\n\n[${count(length - kept.length + omitted, 'more character')} left out]${images}`;
}
