import type { ToolStep } from '#shared/model.ts';
import { count, listOfSome } from '#shared/text.ts';
import type { Wording } from './content.ts';

const MOST_NAMES = 3;
/** Stands in front of a step that was not carried out. */
export const NOT_DONE = /^(?:Edit not made|Command refused): /;

/** A run that a plan or an answer cuts goes on in further lines, which are numbered from 1. */
export const sequelId = (first: string, number: number) => `${first}+${number}`;
/** Any other id stays as it is. */
export const firstOfRun = (id: string) => id.replace(/\+\d+$/, '');

/** The one line for all the parts of a run. */
export function joinedLine(parts: (Wording & { secrets?: string[] })[]) {
  const steps = parts.flatMap((part) => part.steps ?? []);
  return { steps, text: lineOf(steps), secrets: parts.flatMap(({ secrets = [] }) => secrets) };
}

/** "Ran 3 commands, 1 failed · edited src/main.rs". */
export function lineOf(steps: readonly ToolStep[]): string {
  const details: Record<ToolStep['kind'], string[]> = { command: [], edit: [], read: [], other: [] };
  for (const { kind, detail } of steps) details[kind].push(detail);
  const commands = details.command.length;
  const failed = steps.filter(({ kind, outcome }) => kind === 'command' && outcome === 'failed').length;
  const parts = [];
  if (commands > 0)
    parts.push(
      `ran ${count(commands, 'command').replaceAll(',', '')}${failed > 0 ? `, ${failed} failed` : ''}`,
    );
  if (details.edit.length > 0) parts.push(`edited ${someOf(details.edit)}`);
  if (details.read.length > 0) parts.push(`read ${count(new Set(details.read).size, 'file')}`);
  if (details.other.length > 0) parts.push(...describeOthers(details.other));
  const line = parts.join(' · ');
  return line.charAt(0).toUpperCase() + line.slice(1);
}

function describeOthers(details: string[]): string[] {
  const names = details.filter((detail) => !NOT_DONE.test(detail));
  const undone = details.length - names.length;
  return [
    ...(names.length > 0 ? [`used ${someOf(names)}`] : []),
    ...(undone > 0 ? [`${count(undone, 'call')} not carried out`] : []),
  ];
}

function someOf(all: string[]): string {
  return listOfSome([...new Set(all)], MOST_NAMES);
}
