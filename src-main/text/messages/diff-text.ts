import { diffLines, withoutSigns } from '#shared/diffs.ts';
import { SECRET_MARK } from '#shared/model.ts';

/** Changes a diff's code. With its signs left in, a secret or a text that runs over several lines would not be found. */
export function mapCode(diff: string, change: (code: string) => string): string {
  const code = withoutSigns(diff);
  const changed = change(code);
  if (changed === code) return diff;

  const [before, after] = [diffLines(diff), changed.split('\n')];
  let lost = before.length - after.length;
  let index = 0;
  return after
    .map((line, place) => {
      // A mark may have taken the place of several lines. Then the next is the first that begins as this one does.
      if (after[place - 1]?.includes(SECRET_MARK)) {
        const [start = ''] = line.split(SECRET_MARK, 1);
        const fits = (text = '') => (start === line ? text === line : text.startsWith(start));
        for (; lost > 0 && !fits(before[index]?.text); lost--) index++;
      }
      return (before[index++]?.sign ?? '') + line;
    })
    .join('\n');
}
