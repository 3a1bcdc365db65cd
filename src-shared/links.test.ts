import { expect, test } from 'vitest';
import { linkTo, parseLink } from './links.ts';

test.for(['0f3a', 'session/12', 'a b?c#d%', '日記'])('a link leads back to the message %s', (message) => {
  expect(parseLink(linkTo('abc123', message))).toEqual({ chat: 'abc123', message });
});

test('the slash that Windows adds to a link changes nothing', () => {
  expect(parseLink('afterword://chat/abc123/')).toEqual({ chat: 'abc123' });
  expect(parseLink('afterword://chat/abc123/m1/')).toEqual({ chat: 'abc123', message: 'm1' });
});

test.for(['afterword://chat/', 'afterword://settings', 'https://chat/abc', 'afterword://chat/abc/%E0%A4%A'])(
  '%s is not a link to a chat',
  (url) => {
    expect(parseLink(url)).toBeUndefined();
  },
);
