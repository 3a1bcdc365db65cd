// Times `afterword continue` on a session of 100 MB that was never compacted, and on a small one.
import fs from 'node:fs';
import { Computer } from '../../e2e/support/computer.ts';
import { beginTurn, workFolder } from '../../src-main/features/handoff/testing/work.ts';

const output = (turn: number) =>
  Array.from(
    { length: 120 },
    (_, line) => `${line}\tconst tide${line} = await fetchTide("port-${turn}", ${line});`,
  ).join('\n');

for (const megabytes of [1, 100]) {
  await using computer = new Computer();
  const session = computer.claudeSession({ cwd: workFolder(computer), at: Date.now() - 1e9 });
  session.turn('Add the tide tables.', 'I will begin with the ports.');
  for (let turn = 0; fs.statSync(session.file).size < megabytes * 1e6; turn++)
    beginTurn(session, `Now port ${turn}.`, `cat ports/${turn}.ts`, output(turn));
  session.turn('Is that all?', 'Yes.');
  await computer.importAll();

  const times = [];
  for (let run = 0; run < 3; run++) {
    const began = performance.now();
    await computer.json(['continue', session.id, '--in', 'codex']);
    times.push(Math.round(performance.now() - began));
  }
  console.log(`${megabytes} MB: ${times.join(', ')} ms`);
}
