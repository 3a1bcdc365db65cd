import { expect, test } from 'vitest';
import { autostartEntry } from './autostart.ts';

test('a login entry keeps an awkward path as one argument', () => {
  expect(autostartEntry(['/opt/My $Apps/100% "new"', '--hidden'])).toContain(
    String.raw`Exec="/opt/My \\$Apps/100%% \\"new\\"" "--hidden"`,
  );
});
