import { expect, test } from 'vitest';
import { workspacePaths } from './paths.ts';

test('each system gets its usual place', () => {
  expect(workspacePaths({ platform: 'linux', env: {}, home: '/home/dev' }).socket).toBe(
    '/home/dev/.local/share/afterword/run/host.sock',
  );
  expect(workspacePaths({ platform: 'darwin', env: {}, home: '/Users/dev' }).database).toBe(
    '/Users/dev/Library/Application Support/Afterword/afterword.db',
  );
  expect(workspacePaths({ platform: 'win32', env: {}, home: String.raw`C:\Users\dev` }).launcher).toBe(
    String.raw`C:\Users\dev\AppData\Local\Afterword\bin\afterword.cmd`,
  );
});

test('a socket path never passes the length that macOS allows', () => {
  const { socket } = workspacePaths({ platform: 'darwin', env: {}, home: `/Users/${'é'.repeat(30)}` });
  expect(Buffer.byteLength(socket)).toBeLessThan(104);
});
