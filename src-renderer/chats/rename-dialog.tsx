import { useState } from 'react';
import { LIMITS } from '#shared/model.ts';
import type { ChatSummary } from '#shared/model.ts';
import { useCommand } from '../client/operations.ts';
import { Dialog } from '../ui/dialog.tsx';
import { TextField } from '../ui/text-field.tsx';

export function RenameDialog({ chat, onClose }: { chat: ChatSummary; onClose: () => void }) {
  const [title, setTitle] = useState(chat.title);
  const rename = useCommand('chats.rename', { showsError: true });
  return (
    <Dialog
      title="Rename chat"
      onClose={onClose}
      action={{
        label: 'Rename',
        isDisabled: !title.trim(),
        isPending: rename.isPending,
        run: () => rename.mutate({ chat: chat.id, title }, { onSuccess: onClose }),
      }}
    >
      <TextField
        autoFocus
        label="Title"
        hideLabel
        description="The agent's own renames will no longer change it."
        maxLength={LIMITS.titleCharacters}
        value={title}
        onChange={setTitle}
        onFocus={({ target }) => (target as HTMLInputElement).select()}
        error={rename.error?.message}
      />
    </Dialog>
  );
}
