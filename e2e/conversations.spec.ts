import fs from 'node:fs';
import { linkTo } from '#shared/links.ts';
import { expect, test } from './support/app.ts';
import { answerPickers, chatRows, choose, followLink, press } from './support/window.ts';
import { addChats, archivedChat, fileIn, textsOf } from './support/workspaces.ts';

/** A chat that was forked, and then went on in Codex, where it made a commit. */
async function addConversation(computer) {
  const first = archivedChat('first', ['Mend the sail', 'Mended.']);
  const after = (id, texts, day, fields) => {
    const chat = archivedChat(id, texts, { parentId: 'first', ...fields });
    const own = chat.messages.map((message) => ({ ...message, at: message.at.replace('-01T', `-0${day}T`) }));
    return { ...chat, messages: [...first.messages, ...own] };
  };
  const latest = after('latest', ['Hoist it', 'Hoisted.'], 3, { source: 'codex', title: 'Sails' });
  const steps = [
    { kind: 'edit', detail: 'sail.ts' },
    { kind: 'command', detail: 'git commit', commits: [{ hash: 'abc1234', subject: 'Hoist' }] },
  ];
  latest.messages.push({ ...latest.messages.at(-1), id: 'run', role: 'tools', text: 'Used tools', steps });
  await addChats(computer, first, after('fork', ['Try silk', 'Too thin.'], 2, { title: 'Silk' }), latest);
}

async function act(page, item) {
  await press(page, 'Chat actions');
  await choose(page, item);
}

test('a conversation is one row that says what came of it, and leads to its fork and its earlier session', async ({
  computer,
  launch,
}) => {
  await addConversation(computer);
  expect(await computer.json(['list'])).toHaveLength(3);
  expect((await computer.run(['list'])).trim().split('\n')).toEqual([
    expect.stringMatching(/^latest/),
    expect.stringMatching(/^fork .* fork: +Silk/),
  ]);
  const { app, page } = await launch();

  await expect(chatRows(page)).toHaveText([/^Sails.*Silk/]);
  await expect(chatRows(page)).toContainText('1 commit · 1 file changed');
  await expect(chatRows(page).getByRole('img', { name: '2 sessions' })).toBeVisible();
  await chatRows(page).getByText('Silk').click();
  await expect(page.getByText('Too thin.')).toBeVisible();
  await press(page, 'Fork of “Sails”');
  await press(page, '2 sessions');
  await page.getByRole('menu').getByText('Mend the sail').click();
  await expect(page.getByText('This is an earlier session.')).toBeVisible();

  await followLink(app, linkTo('first'));
  await press(page, 'Open the latest');
  await expect(page.getByText('Hoisted.')).toBeVisible();
});

test('sessions of one day and one title each have their own entry in the menu', async ({
  computer,
  launch,
}) => {
  const chats = [archivedChat('s0', ['Mend the sail', 'Patch 0.'])];
  for (const number of [1, 2]) {
    const earlier = chats.at(-1)!;
    const chat = archivedChat(`s${number}`, ['Go on', `Patch ${number}.`], {
      parentId: earlier.id,
      title: 'Mend the sail',
    });
    const own = chat.messages.map((message) => ({
      ...message,
      at: new Date(Date.parse(message.at) + number * 60_000).toISOString(),
    }));
    chats.push({ ...chat, messages: [...earlier.messages, ...own] });
  }
  await addChats(computer, ...chats);
  const { page } = await launch();
  await chatRows(page).click();
  await press(page, '3 sessions');
  const entries = page.getByRole('menuitemcheckbox');
  await expect(entries).toHaveCount(3);
  await expect(page.getByRole('menuitemcheckbox', { checked: true })).toHaveCount(1);
  await entries.nth(1).click();
  await expect(page.getByRole('article').last()).toContainText('Patch 1.');
});

test('moving a row moves all of it, and deleting it spares its fork unless that is ticked', async ({
  computer,
  launch,
}) => {
  await addConversation(computer);
  const { page } = await launch();
  await chatRows(page).getByText('Sails').click();
  await act(page, 'Move to project…');
  await page.getByPlaceholder('Find a project').fill('Boat');
  await page.getByText('New project “Boat”').click();
  await expect(chatRows(page)).toHaveText([/^SailsBoat/]);
  expect((await computer.json(['list'])).map(({ project }) => project)).toEqual(['Boat', 'Boat', 'Boat']);

  await act(page, 'Delete…');
  await expect(page.getByRole('alertdialog')).toContainText(
    'Kept, because another chat holds them too: 2 messages.',
  );
  await press(page, 'Delete for good');
  await expect(chatRows(page)).toHaveText([/^Silk/]);
  expect(await textsOf(computer)).toEqual({ fork: ['Mend the sail', 'Mended.', 'Try silk', 'Too thin.'] });

  await press(page, 'Undo');
  await expect(chatRows(page)).toHaveText([/^Sails/]);
  await chatRows(page).getByText('Sails').click();
  await act(page, 'Delete…');
  await page.getByText('Also delete its fork').click();
  await expect(page.getByRole('alertdialog')).not.toContainText('Kept, because');
  await press(page, 'Delete for good');
  await expect.poll(() => textsOf(computer)).toEqual({});
});

test('deleting an earlier session spares the later turns, and undoing an archiving leaves what was archived before', async ({
  computer,
  launch,
}) => {
  await addConversation(computer);
  await computer.run(['archive', 'fork']);
  const { app, page } = await launch();
  await chatRows(page).getByText('Sails').click();
  await act(page, 'Archive');
  await expect(chatRows(page)).toHaveCount(0);
  await press(page, 'Undo');
  await expect(chatRows(page)).toHaveText([/^Sails/]);
  await expect(chatRows(page)).not.toContainText('Silk');

  await followLink(app, linkTo('first'));
  await expect(page.getByText('This is an earlier session.')).toBeVisible();
  await act(page, 'Delete…');
  await expect(page.getByRole('checkbox', { name: 'Also delete its later session' })).not.toBeChecked();
  await press(page, 'Delete for good');
  await expect.poll(async () => Object.keys(await textsOf(computer)).sort()).toEqual(['fork', 'latest']);
});

test('exporting a selection leaves out no session of its rows', async ({ computer, launch }) => {
  await addConversation(computer);
  await addChats(computer, archivedChat('other', ['Paint the hull', 'Painted.']));
  const file = fileIn(computer, 'chats.jsonl');
  const { app, page } = await launch();
  await answerPickers(app, file);
  await chatRows(page).getByText('Sails').click();
  await page.keyboard.press('ControlOrMeta+a');
  await expect(page.getByText('2 selected')).toBeVisible();
  await press(page, 'Export…');
  await page.getByRole('dialog').getByText('JSON Lines').click();
  await press(page, 'Export…');
  await expect(page.getByText('Exported 4 chats')).toBeVisible();
  expect(fs.readFileSync(file, 'utf8').trim().split('\n')).toHaveLength(4);
});

test('the delete dialog names a session that arrives while it is open', async ({ computer, launch }) => {
  const session = computer.claudeSession().turn('Mend the sail', 'Mended.');
  await computer.importAll();
  const { page } = await launch();
  await chatRows(page).getByText('Mend the sail').click();
  await act(page, 'Delete…');
  await expect(page.getByRole('button', { name: 'Delete for good' })).toBeEnabled();

  session.fork(computer.home).turn('Hoist it', 'Hoisted.');
  await page.getByText('Also delete its later session').click();
  await press(page, 'Delete for good');
  await expect.poll(() => textsOf(computer)).toEqual({});
});
