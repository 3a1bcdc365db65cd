import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Bench, HOUR } from './testing/bench.ts';
import { ClaudeScript } from './testing/claude-script.ts';

/** The chat's texts, which must be the same when it is read whole and when it is read line by line as it grows. */
async function textsOf(write: (script: ClaudeScript) => unknown) {
  using whole = new Bench();
  const session = whole.claudeSession();
  write(new ClaudeScript(session));
  const lines = fs.readFileSync(session.file, 'utf8').split(/(?<=\n)/);
  const address = `projects/p/${session.id}.jsonl`;
  fs.rmSync(session.file);
  whole.write('claude-code', address, lines.join(''), { silentFor: HOUR });
  await whole.import();
  expect(whole.health('claude-code')).toMatchObject({ unknownRecords: 0, problems: [] });

  using growing = new Bench();
  for (const line of lines) {
    growing.write('claude-code', address, line, { append: true, silentFor: HOUR });
    await growing.restart().import();
  }
  expect(growing.snapshot()).toEqual(whole.snapshot());
  return whole.texts('claude-code', session.id);
}

const SAID = 'To tell you how to proceed, the user said:\n';
const PLAN = 'Implement the following plan:\n\n# Queue';

describe('dialogs', () => {
  test.each([SAID, 'The user provided the following reason for the rejection:  '])(
    'a reason for refusing stands between the call and what follows (%#)',
    async (wording) => {
      const texts = await textsOf((script) =>
        script.user('Go').call('Bash', { command: 'npm i' }).refuse(`${wording}use pnpm`).run().reply('Done'),
      );
      expect(texts).toEqual(['Go', '1 call not carried out', 'use pnpm', 'Ran 1 command', 'Done']);
    },
  );

  test("a note typed on approving is kept, and the agent's own texts beside a result are not", async () => {
    const texts = await textsOf((script) => {
      script.user('Go');
      for (const text of ['Tool loaded.', '<system-reminder>Mind</system-reminder>', 'and keep the log'])
        script.call('Bash', { command: 'ls' }).result({ beside: [{ type: 'text', text }] });
      script.reply('Done');
    });
    expect(texts).toEqual(['Go', 'Ran 3 commands', 'and keep the log', 'Done']);
  });

  test("choosing to talk questions over keeps the answers so far, and not the agent's wording", async () => {
    const asked = '- "Where?"\n  Answer: On disk\n- "When?"\n  (No answer provided)';
    const wording = `The user wants to clarify these questions.\n${asked}`;
    const texts = await textsOf((script) =>
      script
        .user('Go')
        .call('AskUserQuestion')
        .refuse(SAID + wording, { userFeedback: wording })
        .reply('Yes?'),
    );
    expect(texts).toEqual(['Go', 'Used AskUserQuestion', 'Asked: Where?', 'On disk', 'Yes?']);
  });

  test('a plan is kept while it waits, and again only if the person edited it', async () => {
    const approved = (plan: string) => ({ toolUseResult: { plan, isAgent: false } });
    const approve = (script: ClaudeScript, plan: string) =>
      script.user([{ type: 'tool_result', content: 'Approved' }], approved(plan));
    const texts = await textsOf((script) => {
      approve(script.user('Go').call('ExitPlanMode', { plan: '# One' }), '# One').reply('Next', 'tool_use');
      approve(script.call('ExitPlanMode', { plan: '# Two' }), '# Two, edited').reply('Last', 'tool_use');
      script.call('ExitPlanMode', { plan: '# Three' });
    });
    expect(texts?.filter((text) => text.startsWith('#'))).toEqual([
      '# One',
      '# Two',
      '# Two, edited',
      '# Three',
    ]);
  });
});

test('a built-in command is a prompt only when the agent answers the words after it', async () => {
  const texts = await textsOf((script) => {
    const type = (name: string, words: string) =>
      script
        .user(`<command-name>${name}</command-name>\n<command-args>${words}</command-args>`)
        .user('<local-command-stdout>Done</local-command-stdout>');
    type('/plan', 'a queue').reply('Planned');
    type('/model', 'opus').turn('Go', 'Gone');
    type('/compact', 'briefly').turn('<task-notification>Over', 'Noted');
  });
  expect(texts).toEqual(['/plan a queue', 'Planned', 'Go', 'Gone', 'Noted']);
});

describe('a prompt typed during work', () => {
  test('stands where the model got it, though rows about tasks wait ahead of it', async () => {
    const texts = await textsOf((script) => {
      script.user('Go').run().queueTask().queue('enqueue', 'Also this').queue('remove').run();
      script.reply('Both done').queue('remove').turn('Next', 'Done');
    });
    expect(texts).toEqual(['Go', 'Ran 1 command', 'Also this', 'Ran 1 command', 'Both done', 'Next', 'Done']);
  });

  test('is kept though no later operation names it', async () => {
    const texts = await textsOf((script) =>
      script.user('Go').queueTask().queue('enqueue', 'Also this').queue('remove').reply('Done'),
    );
    expect(texts).toEqual(['Go', 'Also this', 'Done']);
  });

  test('is shown once if it waited for the end of the turn', async () => {
    const texts = await textsOf((script) => {
      script
        .user('Go')
        .queueTask()
        .queue('enqueue', 'Then this')
        .reply('Done')
        .queue('remove')
        .queue('dequeue');
      script.add({ type: 'system', subtype: 'turn_duration' }).turn('Then this', 'Done too');
    });
    expect(texts).toEqual(['Go', 'Done', 'Then this', 'Done too']);
  });

  test('is not taken for an image that waited ahead of it', async () => {
    const texts = await textsOf((script) => {
      script.turn('Go', 'Done').queue('enqueue').queue('enqueue', 'See?').queue('dequeue');
      script
        .user([{ type: 'image' }])
        .queue('remove')
        .reply('I see');
    });
    expect(texts).toEqual(['Go', 'Done', '[1 image attached]', 'See?', 'I see']);
  });

  test('is left out if it was taken back, or is a built-in command', async () => {
    const texts = await textsOf((script) => {
      script.user('Go').queue('enqueue', 'Never mind').queue('popAll', 'Never mind');
      script.queue('enqueue', '/model').queue('remove').reply('Done');
    });
    expect(texts).toEqual(['Go', 'Done']);
  });
});

describe('only what was rewound is undone', () => {
  const LIVE = ['One', 'A', 'Two', 'B', 'Three', 'C'];
  /** Three turns. `between` gets a record from the middle of the first turn, and the last of that turn. */
  const withFork = (between: (script: ClaudeScript, middle: string, end: string) => object | void) =>
    textsOf((script) => {
      const middle = script.user('One').progress().tip;
      const end = script.reply('A').tip;
      script.turn('Two', 'B');
      script.turn('Three', 'C', between(script, middle, end) ?? {});
    });

  test('a cleared context undoes nothing', async () => {
    expect(await withFork((script) => void script.progress({ parentUuid: null }))).toEqual(LIVE);
    const texts = await textsOf((script) => script.turn('One', 'A').turn(PLAN, 'B', { parentUuid: null }));
    expect(texts).toEqual(['One', 'A', PLAN, 'B']);
  });

  test('nor does a prompt that hangs on the middle of an earlier turn', async () => {
    expect(await withFork((_, middle) => ({ parentUuid: middle }))).toEqual(LIVE);
  });

  test("nor a hook's late record, nor a compaction that names an earlier one", async () => {
    expect(await withFork((script, _, end) => void script.progress({ parentUuid: end }))).toEqual(LIVE);
    const boundary = { type: 'system', subtype: 'compact_boundary', parentUuid: null };
    expect(
      await withFork((script, _, end) => void script.add({ ...boundary, logicalParentUuid: end })),
    ).toEqual(LIVE);
  });

  test('a prompt in the place of an earlier one does, also after a command', async () => {
    const rewound = ['One', 'A', '(Two)', '(B)', 'Three', 'C'];
    expect(await withFork((_, __, end) => ({ parentUuid: end }))).toEqual(rewound);
    const command = '<command-name>/model</command-name>';
    expect(await withFork((script, _, end) => void script.user(command, { parentUuid: end }))).toEqual(
      rewound,
    );
  });

  test('a rewind to the start of a cleared context undoes only that', async () => {
    const root = { parentUuid: null };
    const texts = await textsOf((script) =>
      script.turn('One', 'A').turn(PLAN, 'B', root).turn('Instead', 'C', root),
    );
    expect(texts).toEqual(['One', 'A', `(${PLAN})`, '(B)', 'Instead', 'C']);
  });
});
