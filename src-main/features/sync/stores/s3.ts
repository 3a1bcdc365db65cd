import { randomUUID } from 'node:crypto';
import type { S3Access } from '#shared/api/sync.ts';
import { AfterwordError, codeOf } from '#shared/errors.ts';
import { parseXml, s3Client } from './s3-client.ts';
import type { Store } from './store.ts';

/** Rewritten after each change. Reading one small object costs a twelfth of what a listing does. */
const PULSE = 'pulse';

interface Listing {
  ListBucketResult: { Contents?: { Key: string }[]; NextContinuationToken?: string };
}

interface Versions {
  ListVersionsResult: Partial<
    Record<'Version' | 'DeleteMarker', { Key: string; VersionId: string; IsLatest: string }[]>
  >;
}

export function s3Store(location: string, access: S3Access, stopped: AbortSignal): Store {
  const [bucket = '', ...folders] = location.slice('s3://'.length).split('/').filter(Boolean);
  if (!/^[A-Za-z0-9][\w.-]{1,254}$/.test(bucket) || folders.some((name) => /^\.\.?$/.test(name))) {
    throw new AfterwordError('invalid-input', `${location} is not of the form s3://bucket/prefix.`);
  }
  const prefix = folders.map((name) => `${name}/`).join('');
  const send = s3Client(bucket, access, stopped);

  async function list(folder: string): Promise<string[]> {
    const paths: string[] = [];
    let token: string | undefined;
    do {
      const query = { 'list-type': '2', prefix: `${prefix}${folder}/`, 'continuation-token': token };
      const page = parseXml<Listing>(await send('GET', { query })).ListBucketResult;
      if (page === undefined)
        throw new AfterwordError('unavailable', 'The endpoint does not answer as S3 does.');
      for (const { Key } of page.Contents ?? []) paths.push(Key.slice(prefix.length));
      token = page.NextContinuationToken;
    } while (token);
    return paths;
  }

  async function get(path: string): Promise<Buffer | undefined> {
    const { status, body } = await send('GET', { key: prefix + path });
    return status === 404 ? undefined : body;
  }

  /** Gives the new version's id, in a bucket that keeps versions. */
  async function put(path: string, body: Uint8Array): Promise<string | null> {
    const { status, headers } = await send('PUT', { key: prefix + path, body });
    if (status === 404) throw new AfterwordError('unavailable', 'The endpoint does not answer as S3 does.');
    return headers.get('x-amz-version-id');
  }

  /** Such a bucket would keep a pulse for every change. They hold nothing, so failing to remove them is no matter. */
  async function signal(): Promise<void> {
    if (await put(PULSE, Buffer.from(randomUUID())))
      await removeVersions(prefix + PULSE, { keepsLatest: true }).catch(() => {});
  }

  async function removeVersions(key: string, { keepsLatest = false } = {}): Promise<void> {
    const reply = await send('GET', { query: { versions: '', prefix: key } });
    const { Version = [], DeleteMarker = [] } = parseXml<Versions>(reply).ListVersionsResult ?? {};
    // Markers last: taking one away brings back the version beneath it.
    for (const { Key, VersionId, IsLatest } of [...Version, ...DeleteMarker]) {
      if (Key === key && !(keepsLatest && IsLatest !== 'false'))
        await send('DELETE', { key, query: { versionId: VersionId } });
    }
  }

  return {
    location: ['s3:/', bucket, ...folders].join('/'),
    list,
    get,
    put: (path, bytes) => put(path, bytes).then(() => {}),
    prepare: async () => {},
    async remove(path) {
      const { headers } = await send('DELETE', { key: prefix + path });
      if (!headers.has('x-amz-delete-marker') && !headers.has('x-amz-version-id')) return true;
      try {
        await removeVersions(prefix + path);
        return true;
      } catch (error) {
        if (codeOf(error) === 'forbidden') return false;
        throw error;
      }
    },
    pulse: async () => (await get(PULSE))?.toString() ?? '',
    signal,
  };
}
