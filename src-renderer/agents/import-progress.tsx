import type { ImportStatus } from '#shared/api/import.ts';
import { count } from '#shared/text.ts';
import { Progress } from '../ui/progress.tsx';

/** Undefined when import has nothing to do. */
export function describeActivity({ waiting, scanning, pausedWhile }: ImportStatus): string | undefined {
  if (pausedWhile) return `Import is paused while ${pausedWhile}`;
  if (waiting > 0) return `${count(waiting, 'session')} waiting`;
  return scanning ? 'Looking for sessions…' : undefined;
}

export function ImportProgress({ status: { waiting, done } }: { status: ImportStatus }) {
  return waiting > 0 && <Progress label="Sessions imported" value={done} max={done + waiting} />;
}
