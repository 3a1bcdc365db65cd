export type Sign = '+' | '-' | ' ' | '';

export interface DiffLine {
  /** Empty for a line that is no part of the file. */
  sign: Sign;
  text: string;
}

export const DIFF_GAP = '@@';

export function diffLines(diff: string): DiffLine[] {
  return diff.split('\n').map((line) => {
    const sign = line.charAt(0);
    return sign === '+' || sign === '-' || sign === ' '
      ? { sign, text: line.slice(1) }
      : { sign: '', text: line };
  });
}

/** The code alone, as it is shown, searched and cleaned. */
export function withoutSigns(diff: string): string {
  return diff.replace(/(?<![^\n])[-+ ]/g, '');
}
