import { useState } from 'react';
import type { StoreAddress, SyncStatus } from '#shared/api/sync.ts';
import { isBucket } from '#shared/sync-text.ts';
import { RadioGroup } from '../ui/choices.tsx';
import { FolderField } from '../ui/folder-field.tsx';
import { TextField } from '../ui/text-field.tsx';
import styles from './sync.module.css';

const KINDS = [
  { value: 'folder', label: 'Folder' },
  { value: 'bucket', label: 'S3 bucket' },
] as const;

/** The fields that say where an account lives, and what they add up to: false while they are incomplete. */
export function usePlaceFields(present?: SyncStatus) {
  const location = present?.location ?? '';
  const [kind, setKind] = useState<'folder' | 'bucket'>(isBucket(location) ? 'bucket' : 'folder');
  const [values, setValues] = useState({
    folder: isBucket(location) ? '' : location,
    bucket: isBucket(location) ? location : '',
    endpoint: present?.endpoint ?? '',
    region: present?.region ?? '',
    accessKeyId: '',
    secretAccessKey: '',
  });
  const bind = (name: keyof typeof values) => ({
    value: values[name],
    onChange: (value: string) => setValues((all) => ({ ...all, [name]: value })),
  });

  const { folder, bucket, ...s3 } = values;
  const isFilled = (...texts: string[]) => texts.every((text) => text.trim() !== '');
  const place: StoreAddress | false =
    kind === 'folder'
      ? isFilled(folder) && { location: folder }
      : isFilled(bucket, s3.accessKeyId, s3.secretAccessKey) && {
          location: `s3://${bucket.trim().replace(/^s3:\/\//i, '')}`,
          s3,
        };

  const fields = (
    <>
      <div>
        <RadioGroup segmented label="Kind of store" options={KINDS} value={kind} onChange={setKind} />
      </div>
      {kind === 'folder' ? (
        <>
          <FolderField label="Folder" autoFocus {...bind('folder')} />
          <p>One that Syncthing, Dropbox or a network drive shares between your computers.</p>
        </>
      ) : (
        <>
          <TextField label="Bucket" placeholder="s3://bucket/prefix" mono {...bind('bucket')} />
          <div className={styles.pair}>
            <TextField label="Endpoint" placeholder="Amazon S3" mono {...bind('endpoint')} />
            <TextField label="Region" placeholder="us-east-1" mono {...bind('region')} />
            <TextField label="Access key ID" mono {...bind('accessKeyId')} />
            <TextField label="Secret access key" type="password" mono {...bind('secretAccessKey')} />
          </div>
        </>
      )}
    </>
  );
  return { place, fields };
}
