import { expect, test } from 'vitest';
import { ancestry, folderKey, rebase } from './folder-paths.ts';

test.each([
  ['/work/halyard/', '/work/halyard'],
  ['/work/./mizzen/../halyard', '/work/halyard'],
  ['/work/Cafe\u0301', '/work/Café'],
  ['C:\\Work\\Halyard\\', 'c:/work/halyard'],
  ['\\\\?\\C:\\Work', 'C:\\Work'],
  ['\\\\?\\UNC\\nas\\Work', '\\\\NAS\\work'],
  ['/mnt/c/Work/Halyard', 'C:\\work\\halyard'],
  ['\\\\wsl$\\Ubuntu\\home\\dev', '/home/dev'],
  ['\\\\wsl.localhost\\Debian\\home\\Dev', '/home/Dev'],
])('%s and %s are one folder', (one, other) => {
  expect(folderKey(one, 'linux')).toBe(folderKey(other, 'linux'));
});

test('letter case matters on Linux and not on macOS', () => {
  expect(folderKey('/work/Halyard', 'linux')).not.toBe(folderKey('/work/halyard', 'linux'));
  expect(folderKey('/work/Halyard', 'darwin')).toBe(folderKey('/work/halyard', 'darwin'));
});

test("a folder's ancestry follows the rules of the system that named it", () => {
  expect(ancestry('/work/halyard/')).toEqual(['/work/halyard', '/work', '/']);
  expect(ancestry('C:\\Work\\Halyard')).toEqual(['C:\\Work\\Halyard', 'C:\\Work', 'C:\\']);
});

test('a move takes subfolders along, and leaves a neighbour with a longer name', () => {
  expect(rebase('C:\\work\\Tide\\Src', 'c:\\Work\\tide', '/code/tide')).toBe('/code/tide/Src');
  expect(rebase('/work/tide-api', '/work/tide', '/code/tide')).toBeUndefined();
});
