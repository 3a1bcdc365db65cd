import { LIMITS } from '#shared/model.ts';
import { beginning, clip, count, firstLine } from '#shared/text.ts';
import type { CleanMessage, RawMessage } from '../messages/arrival.ts';
import { redact } from '../redaction/redact.ts';
import { messageTerms } from '../words/terms.ts';
import { forgetter, FORGOTTEN } from './fingerprints.ts';
import type { ForgetRules } from './fingerprints.ts';

/** Makes text fit to store. It removes first and shortens after, so that no secret is cut in half and kept. */
export interface Cleaner {
  /** Removes secrets and what the user had removed everywhere, and keeps the rest whole. */
  text(text: string): string;
  title(text: string): string;
  /** Cleaning a clean message changes nothing. */
  message(message: RawMessage): CleanMessage;
}

/** For threads with no database: the rules are plain data, and can be posted to them. */
export function createCleaner(rules: ForgetRules): Cleaner {
  return cleanerWith(forgetter(rules));
}

/** `forget` takes out what the user had removed everywhere. */
export function cleanerWith(forget: (text: string) => string): Cleaner {
  // Redaction goes first: a rule for "password" must not hide the value that follows it.
  function remove(text: string, secrets?: string[]): string {
    const redacted = redact(text.toWellFormed());
    secrets?.push(...redacted.kinds);
    const rest = forget(redacted.text);
    if (rest !== redacted.text) secrets?.push(FORGOTTEN);
    return rest;
  }
  return {
    text: (text) => remove(text),
    title: (text) => clip(firstLine(remove(text)), LIMITS.titleCharacters),
    message(raw) {
      const { id, position, role, at, undone, omitted = 0 } = raw;
      const secrets = [...(raw.secrets ?? [])];
      const text = shorten(remove(raw.text, secrets), omitted);
      const steps = raw.steps
        ?.slice(0, LIMITS.stepsPerMessage)
        .map(({ kind, detail }) => ({ kind, detail: clip(remove(detail, secrets), LIMITS.stepCharacters) }));
      return { id, position, role, at, undone, text, steps, secrets, terms: messageTerms({ text, steps }) };
    },
  };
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
