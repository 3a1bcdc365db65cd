import { dayOf } from '#shared/days.ts';

export function fileSize(bytes: number): string {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

/** A name for a file that the user saves today. */
export function datedName(what: string, ending: string): string {
  return `afterword-${what}-${dayOf(new Date())}.${ending}`;
}
