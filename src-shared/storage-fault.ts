/** Why the workspace is read-only, and what to do about it. */
export interface StorageFault {
  kind: 'full' | 'unwritable' | 'frozen' | 'damaged' | 'keyless' | 'newer' | 'stopped';
  cause: string;
  remedy: string;
}

export function explain({ cause, remedy }: StorageFault): string {
  return `${cause} ${remedy}`;
}

/** Whether only a restore can help, which then sets the workspace aside. */
export function needsRestore({ kind }: StorageFault): boolean {
  return kind === 'damaged' || kind === 'keyless';
}
