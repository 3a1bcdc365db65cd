// The offer that comes with every erasure: to remove the sessions that Continue wrote with that text.
import { useState } from 'react';
import type { WrittenFile } from '#shared/api/handoff.ts';
import type { Input } from '#shared/api/index.ts';
import { AGENT_NAMES } from '#shared/model.ts';
import { baseName } from '#shared/paths.ts';
import { count } from '#shared/text.ts';
import { WENT_ON } from '#shared/written-files.ts';
import { call, isPhone } from '../client/client.ts';
import { useOperation } from '../client/operations.ts';
import { Checkbox } from '../ui/choices.tsx';
import { toast, toastError } from '../ui/toast.ts';
import styles from './written-files.module.css';

/** Render `offer` in the dialog, wait for `isLooking`, and call `removeChosen` once the erasure has held. */
export function useWrittenFiles(query: Input<'handoff.writtenFiles'>, enabled = true) {
  const found = useOperation('handoff.writtenFiles', query, { enabled: enabled && !isPhone, live: false });
  const [chosen, setChosen] = useState<Record<string, boolean>>({});
  const files = found.data ?? [];
  const choose = (path: string, isChosen: boolean) => setChosen({ ...chosen, [path]: isChosen });
  return {
    isLooking: found.isLoading,
    offer: files.length > 0 && <Offer files={files} chosen={chosen} onChange={choose} />,
    removeChosen: () => void remove(files.filter(({ path }) => chosen[path])).catch(toastError),
  };
}

async function remove(files: WrittenFile[]): Promise<void> {
  if (files.length === 0) return;
  const { removed, kept } = await call('handoff.removeWritten', { files });
  if (removed.length > 0) toast(`Removed ${count(removed.length, 'session file')}`);
  for (const { path, cause } of kept) toastError(new Error(`${baseName(path)} was not removed. ${cause}`));
}

interface OfferProps {
  files: WrittenFile[];
  chosen: Record<string, boolean>;
  onChange: (path: string, isChosen: boolean) => void;
}

function Offer({ files, chosen, onChange }: OfferProps) {
  return (
    <section className={styles.offer} aria-label="Sessions that Afterword wrote">
      <p>
        Afterword also wrote this into {count(files.length, 'session')} when you continued a chat. Removing a
        file cannot be undone.
      </p>
      <div className={styles.files}>
        {files.map(({ agent, path, wentOn }) => (
          <Checkbox key={path} isSelected={chosen[path] ?? false} onChange={(on) => onChange(path, on)}>
            <span className={styles.file} title={path}>
              Remove the session in {AGENT_NAMES[agent]}
              <span className={`truncate ${styles.name}`}>{baseName(path)}</span>
              {wentOn && <span className={styles.warning}>{WENT_ON}</span>}
            </span>
          </Checkbox>
        ))}
      </div>
    </section>
  );
}
