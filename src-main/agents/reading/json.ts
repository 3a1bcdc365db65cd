// The agents' formats are private and change often, so a field of the wrong type reads as a missing one.
import { limitPassed } from '../../text/json-limits.ts';

export type JsonObject = Record<string, unknown>;

const NOTHING: JsonObject = Object.freeze({});

function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function asObject(value: unknown): JsonObject {
  return isObject(value) ? value : NOTHING;
}

export function asString(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

export function asNumber(value: unknown): number | undefined {
  return typeof value === 'number' ? value : undefined;
}

export function asList(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

/** A tool's output as text, from a string or a list of blocks. */
export function outputText(content: unknown): string {
  if (!Array.isArray(content)) return asString(content) ?? '';
  return content
    .map(asObject)
    .map(({ text, type }) => asString(text) ?? `[${String(type)} left out]`)
    .join('\n');
}

const YEAR_2200 = 7_258_118_400_000;

/** Unix milliseconds, from those or from ISO 8601. */
export function asTime(value: unknown): number | undefined {
  const time = typeof value === 'string' ? Date.parse(value) : asNumber(value);
  return time !== undefined && time > 0 && time < YEAR_2200 ? Math.floor(time) : undefined;
}

/** Far above what agents write. Parsing millions of values would take seconds and gigabytes. */
export const JSON_LIMITS = { values: 250_000, depth: 1_000 };

export function isOverLimits(json: string): boolean {
  return json.length > 2 * JSON_LIMITS.depth && limitPassed(json, JSON_LIMITS) !== undefined;
}

/** Undefined for what is not JSON, or is over the limits. */
export function parseJson(text: string): unknown {
  try {
    return isOverLimits(text) ? undefined : JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function parseObject(text: string): JsonObject | undefined {
  const value = parseJson(text);
  return isObject(value) ? value : undefined;
}
