// A session whose file no longer says which it is goes by the file's name. It may be another chat under a second id,
// and its own id says so, as that reaches every computer and every backup.

/** A `root` is known to be no fork, of an agent whose forks all show that they are. `any` may also be a fork or a parent. */
type Kind = 'root' | 'any';

export function lostId(fileName: string, kind: Kind): string {
  return `lost-${kind}-${fileName}`;
}

export function kindOfLostId(sessionId: string | null | undefined): Kind | undefined {
  return (['root', 'any'] as const).find((kind) => sessionId?.startsWith(lostId('', kind)));
}
