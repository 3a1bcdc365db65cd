// A noncharacter, which no text should hold.
const CUT = '\uFFFF';
const CUT_NOTE = /\uFFFF(\d+)\uFFFF/g;

/** Stands in a huge text where that many characters were passed over unread. */
export function cutNote(omitted: number): string {
  return CUT + omitted + CUT;
}

/** Takes out the notes, and adds up the characters that they stand for. */
export function withoutCutNotes(text: string): { text: string; omitted: number } {
  let omitted = 0;
  if (!text.includes(CUT)) return { text, omitted };
  const kept = text.replace(CUT_NOTE, (_, characters: string) => ((omitted += Number(characters)), ''));
  return { text: kept, omitted };
}
