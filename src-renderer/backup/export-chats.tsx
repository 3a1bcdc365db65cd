import { useState } from 'react';
import type { ExportFormat } from '#shared/api/backup.ts';
import { count } from '#shared/text.ts';
import { choosePath, showFile } from '../client/files.ts';
import { useCommand, useOperation } from '../client/operations.ts';
import { PreviewRows } from '../handoff/contents-view.tsx';
import { RadioGroup } from '../ui/choices.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { openDialog } from '../ui/overlays.ts';
import { Loaded } from '../ui/states.tsx';
import { toast } from '../ui/toast.ts';
import { datedName } from './wording.ts';

const FORMATS = [
  { value: 'markdown', label: 'Markdown', description: 'For reading and sharing.' },
  {
    value: 'jsonl',
    label: 'JSON Lines',
    description: 'A chat a line, for scripts. Afterword can import it again.',
  },
] as const;
const PAGE = {
  value: 'html',
  label: 'Web page',
  description: 'One HTML file for a colleague, with no script and nothing remote.',
} as const;
const EXTENSIONS = { markdown: 'md', jsonl: 'jsonl', html: 'html' };

/** Asks where and how to save these chats, or all of them. */
export function askToExport(chats?: string[]): void {
  openDialog((close) => <ExportDialog chats={chats} onClose={close} />);
}

export function toastSaved(text: string, path: string): void {
  toast(text, { action: { label: 'Show in folder', run: () => showFile(path) } });
}

function ExportDialog({ chats, onClose }: { chats: string[] | undefined; onClose: () => void }) {
  const [format, setFormat] = useState<ExportFormat>('markdown');
  const [without, setWithout] = useState<string[]>([]);
  const chat = chats?.length === 1 ? chats[0] : undefined;
  const preview = useOperation('archive.preview', { chat: chat ?? '' }, { enabled: format === 'html' });
  const { mutate: save, isPending, error } = useCommand('archive.save', { showsError: true });

  async function run() {
    const suggestion = datedName(chats?.length === 1 ? 'chat' : 'chats', EXTENSIONS[format]);
    const file = await choosePath({ kind: 'save', title: 'Export', suggestion });
    if (!file) return;
    save(
      { format, chats, without, file },
      {
        onSuccess(saved) {
          toastSaved(`Exported ${count(saved.chats, 'chat')}`, file);
          onClose();
        },
      },
    );
  }
  return (
    <Dialog
      wide={format === 'html'}
      title={`Export ${chats ? count(chats.length, 'chat') : 'all chats'}`}
      error={error}
      onClose={onClose}
      action={{ label: 'Export…', run, isPending }}
    >
      <RadioGroup
        hideLabel
        label="Format"
        options={chat ? [...FORMATS, PAGE] : FORMATS}
        value={format}
        onChange={setFormat}
      />
      {format === 'html' && (
        <Loaded query={preview}>
          {(rows) => <PreviewRows rows={rows} without={without} onChange={setWithout} />}
        </Loaded>
      )}
      <p>The file is not encrypted, and what you delete in Afterword later stays in it.</p>
    </Dialog>
  );
}
