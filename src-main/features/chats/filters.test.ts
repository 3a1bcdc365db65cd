import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { Computer } from '#testing/computer.ts';
import { addChats, archivedChat } from '#testing/workspaces.ts';

test("list narrows by folder, agent and day, and the sidebar's counts agree with their lists", async () => {
  await using computer = new Computer();
  const [app, web] = ['app', 'app/web'].map((name) => path.join(computer.home, name));
  fs.mkdirSync(web!, { recursive: true });
  const later = archivedChat('later', ['Three'], { folder: `${app}-old` });
  later.messages[0]!.at = '2026-03-10T12:00:00Z';
  await addChats(
    computer,
    archivedChat('top', ['One'], { folder: app }),
    archivedChat('below', ['Two'], { folder: web, source: 'codex' }),
    later,
  );
  await computer.serve();
  const listed = async (...args: string[]) =>
    (await computer.json(['list', ...args])).map(({ id }) => id).toSorted();

  expect(await listed('--folder', 'app')).toEqual(['below', 'top']);
  expect(await listed('--folder', 'app', '--agent', 'codex')).toEqual(['below']);
  expect(await listed('--since', '2026-03-09')).toEqual(['later']);
  expect(await listed('--until', '2026-03-08')).toEqual(['below', 'top']);
  expect((await computer.attempt(['list', '--since', '2026-02-31'])).status).toBe(2);

  const folders = await computer.call('folders.busiest', { limit: 5 });
  expect(folders.map(({ chats }) => chats)).toEqual([2, 1, 1]);
  for (const { folder, chats } of folders)
    expect((await computer.call('chats.page', { filter: { folder, projectId: null } })).total).toBe(chats);
});
