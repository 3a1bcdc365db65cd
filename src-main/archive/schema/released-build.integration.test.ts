import { expect, test } from 'vitest';
import { Computer } from '#testing/computer.ts';
import { releasedCommand } from '#testing/released-build.ts';
import { textsOf } from '#testing/workspaces.ts';

test('what the released build imported is there after the update', async () => {
  await using computer = new Computer();
  const updated = computer.command;
  computer.command = await releasedCommand();
  computer.claudeSession().turn('Why does the mooring drift?', 'The anchor is too light.');
  await computer.importAll();

  computer.command = updated;
  expect(Object.values(await textsOf(computer))).toEqual([
    ['Why does the mooring drift?', 'The anchor is too light.'],
  ]);
});
