import { stemmer } from 'stemmer';
import { diffLines } from '#shared/diffs.ts';
import type { ToolStep } from '#shared/model.ts';
import { madeLines } from '#shared/steps.ts';
import { fold } from '../../text/words/terms.ts';
import type { Phrase } from './query.ts';

const STEP_LEADS: Record<ToolStep['kind'], string> = {
  command: '$ ',
  edit: 'edited ',
  read: 'read ',
  other: '',
};

/** A line that a snippet may show of a run of tools. */
export interface StepLine {
  text: string;
  /** The number of its step. */
  step: number;
  work?: 'error' | 'diff';
}

export function linesOfCall(step: ToolStep, number: number): StepLine[] {
  return [STEP_LEADS[step.kind] + step.detail, ...madeLines(step)].map((text) => ({ text, step: number }));
}

export function linesOfWork({ error, diff }: ToolStep, step: number): StepLine[] {
  if (error) return error.split('\n').map((text) => ({ text, step, work: 'error' }));
  return diffLines(diff ?? '').flatMap(({ sign, text }) =>
    sign ? { text: `${sign} ${text.trim()}`, step, work: 'diff' } : [],
  );
}

const LIKELY_LINES = 20;

/** A run's diffs can have many thousand lines. This is a quick way to the few that are worth matching properly. */
export function likelyLines(phrases: readonly Phrase[]): (lines: StepLine[]) => StepLine[] {
  // A stem's last letter need not be the word's.
  const stems = [...new Set(phrases.flat().map((word) => stemmer(word).replace(/(?<=...).$/, '')))];
  return (lines) =>
    lines
      .map((line) => {
        const text = fold(line.text).toLowerCase();
        return { line, worth: stems.reduce((sum, stem) => sum + (text.includes(stem) ? stem.length : 0), 0) };
      })
      .filter(({ worth }) => worth > 0)
      .sort((a, b) => b.worth - a.worth)
      .slice(0, LIKELY_LINES)
      .map(({ line }) => line);
}
