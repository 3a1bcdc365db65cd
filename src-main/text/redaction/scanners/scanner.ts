export interface Span {
  start: number;
  end: number;
  /** What was found, in words for the user. Never taken from the text. */
  kind: string;
}

export type Report = (start: number, end: number, kind: string) => void;

/**
 * Reports every secret of one form; reports may overlap. A scanner looks for a cheap cue first, and does
 * bounded work at each cue or else moves past what it has read, so that it stays linear on any text.
 */
export type Scanner = (text: string, report: Report) => void;

/** Reports what only the secrets already found, which are given in order, mark as secret. */
export type FollowUp = (text: string, secrets: Span[], report: Report) => void;
