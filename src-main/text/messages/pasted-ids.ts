// A turn that was pasted into the middle of a session is stored only while its original is not. A chat has one parent
// and may have many pastes, so the turn's own id says which chat it is from.

export const PASTED = 'pasted:';

export function pastedId(original: string, ownPart: string): string {
  return `${PASTED}${original}:${ownPart}`;
}

export function originalOfPasted(id: string): string | undefined {
  return id.startsWith(PASTED) ? id.split(':')[1] : undefined;
}
