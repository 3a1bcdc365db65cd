import { createHash, randomBytes } from 'node:crypto';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { expect, test } from 'vitest';
import { listenOnLoopback } from '#testing/loopback.ts';
import { scratchFolder } from '#testing/scratch.ts';
import { download } from './download.ts';

const content = randomBytes(200_000);
const pinned = { bytes: content.length, sha256: createHash('sha256').update(content).digest('hex') };

async function served(answer) {
  const server = http.createServer(answer);
  const scratch = scratchFolder();
  const url = `http://127.0.0.1:${await listenOnLoopback(server)}/file`;
  const file = path.join(scratch.path, 'file');
  return {
    file,
    download: (signal?: AbortSignal) => download(url, file, pinned, signal),
    [Symbol.dispose]() {
      server.close().closeAllConnections();
      scratch[Symbol.dispose]();
    },
  };
}

test.for([true, false])(
  'a download that broke off is completed, where ranges are honoured: %s',
  async (honours) => {
    const ranges = [];
    using hub = await served(({ headers: { range } }, response) => {
      if (ranges.push(range) === 1)
        return response.writeHead(200, { 'content-length': content.length }).write(content.subarray(0, 9));
      if (honours) response.writeHead(206).end(content.subarray(Number(/\d+/.exec(range)[0])));
      else response.end(content);
    });
    const stopping = new AbortController();
    const first = hub.download(stopping.signal);
    await expect.poll(() => fs.statSync(`${hub.file}.unfinished`, { throwIfNoEntry: false })?.size).toBe(9);
    stopping.abort();
    await expect(first).rejects.toThrow('The download from 127.0.0.1');
    await hub.download();
    expect([ranges, fs.readFileSync(hub.file).equals(content)]).toEqual([[undefined, 'bytes=9-'], true]);
  },
);

test.for([
  [200, 'checksum'],
  [403, 'status 403'],
])('any other answer leaves no file, and is explained: %i', async ([status, cause]) => {
  using hub = await served((_, response) => response.writeHead(status).end(randomBytes(content.length)));
  await expect(hub.download()).rejects.toThrow(cause);
  expect(fs.readdirSync(path.dirname(hub.file))).toEqual([]);
});
