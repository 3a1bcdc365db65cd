import fs from 'node:fs';
import path from 'node:path';
import { contextFrom } from '../src-main/features/recall/testing/installed.ts';
import { expect, seriousAxeFindings, test } from './support/app.ts';
import { openSettings } from './support/window.ts';

const FACT = 'Halyard retries a failed delivery seven times.';
const QUESTION = 'How often does Halyard retry?';

test('an agent is connected after a look at the change, tested, and disconnected cleanly', async ({
  computer,
  launch,
}) => {
  computer.claudeSession().turn(FACT, 'Noted.');
  await computer.importAll();
  const config = path.join(computer.home, '.codex/config.toml');
  const own = '# Mine\nmodel = "x"\n';
  fs.mkdirSync(path.dirname(config));
  fs.writeFileSync(config, own);
  const { page } = await launch();
  await openSettings(page, 'Agents');
  const row = page.getByRole('group', { name: 'Shared memory for Codex' });
  const dialog = page.getByRole('dialog');

  await row.getByRole('button', { name: 'Connect…' }).click();
  await expect(dialog).toContainText('+[mcp_servers.afterword]');
  await expect(dialog.getByRole('radio', { name: 'All projects' })).toBeChecked();
  expect(fs.readFileSync(config, 'utf8')).toBe(own);
  expect(await seriousAxeFindings(page)).toEqual([]);
  await dialog.getByText('The current project only').click();
  await dialog.getByRole('button', { name: 'Connect' }).click();
  await expect(row).toContainText('Waiting for approval');
  await expect(row).toContainText('Start Codex and trust');
  expect(await computer.call('recall.connection', { agent: 'codex' })).toMatchObject({ scope: 'project' });

  await computer.run(['agents', 'disable', 'codex']);
  await row.getByRole('button', { name: 'Import its sessions' }).click();
  await expect(row).not.toContainText('import is off');

  await row.getByRole('button', { name: 'Test the connection' }).click();
  const links = dialog.getByRole('listitem');
  await expect(links.filter({ hasText: "Codex's permission" }).getByRole('img')).toHaveAccessibleName(
    'Broken',
  );
  await expect(links.filter({ hasText: 'MCP server' }).getByRole('img')).toHaveAccessibleName('Works');
  await dialog.getByRole('button', { name: 'Close' }).click();

  await row.getByRole('button', { name: 'Disconnect…' }).click();
  await expect(dialog).toContainText('-[mcp_servers.afterword]');
  await dialog.getByRole('button', { name: 'Disconnect' }).click();
  await expect(row.getByRole('button', { name: 'Connect…' })).toBeVisible();
  expect(fs.readFileSync(config, 'utf8')).toBe(own);

  fs.writeFileSync(config, '[broken');
  await row.getByRole('button', { name: 'Connect…' }).click();
  await expect(dialog.getByRole('alert')).toContainText('config.toml is not valid TOML at line 1');
  await expect(dialog.getByRole('button', { name: 'Connect' })).toBeDisabled();
});

test('a prompt shows what it was given, and "never recall this" holds until it is undone', async ({
  computer,
  launch,
}) => {
  computer
    .claudeSession({ cwd: '/home/dev/work/halyard' })
    .turn(FACT, 'Noted. I will treat seven attempts as the limit.');
  await computer.importAll();
  await computer.run(['connect', 'claude-code', '--yes']);
  const { page } = await launch();
  const ask = (fields = {}) =>
    contextFrom(computer, 'claude-code', 'UserPromptSubmit', { prompt: QUESTION, ...fields });
  let session = computer.claudeSession();
  await expect
    .poll(() => ask({ session_id: (session = computer.claudeSession({ at: Date.now() })).id }))
    .toContain(FACT);
  session.turn(QUESTION, 'Seven times.');

  await page.getByText(QUESTION).first().click();
  await page.getByText('Given 1 passage from memory').click();
  await expect(page.getByRole('article').first()).toContainText(FACT);
  expect(await seriousAxeFindings(page)).toEqual([]);
  await page.getByRole('button', { name: 'Never recall this' }).click();
  await expect(page.getByRole('button', { name: 'Allow recall' })).toBeVisible();
  expect(await ask()).not.toContain(FACT);

  await openSettings(page, 'Shared memory');
  const withheld = page.getByRole('region', { name: 'Never recalled' });
  await expect(withheld).toContainText(FACT);
  await withheld.getByRole('button', { name: 'Allow recall' }).click();
  await expect(withheld).toContainText('Nothing yet.');
  await expect.poll(ask).toContain(FACT);
});
