import { useState } from 'react';
import type { Device, SyncStatus } from '#shared/api/sync.ts';
import { codeOf } from '#shared/errors.ts';
import { useCommand } from '../client/operations.ts';
import { ShownKey } from '../locking/shown-key.tsx';
import { RadioGroup } from '../ui/choices.tsx';
import { CommandDialog } from '../ui/command-dialog.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { openDialog } from '../ui/overlays.ts';
import { TextField } from '../ui/text-field.tsx';
import { usePlaceFields } from './place-fields.tsx';

interface Closable {
  onClose: () => void;
}

export function showRecoveryKey({ recoveryKey }: { recoveryKey: string }): void {
  openDialog((close) => (
    <ShownKey kind="account" recoveryKey={recoveryKey} onClose={close}>
      It signs in your other computers, and nothing else opens the store. Keep it in a password manager: if
      you lose it and all your computers, nobody can bring the chats back.
    </ShownKey>
  ));
}

export function CreateDialog({ onClose }: Closable) {
  const { place, fields } = usePlaceFields();
  return (
    <CommandDialog
      title="Create an account"
      label="Create"
      command="sync.create"
      input={place}
      onDone={showRecoveryKey}
      onClose={onClose}
    >
      <p>Choose where to keep its store. Everything is encrypted before it leaves this computer.</p>
      {fields}
    </CommandDialog>
  );
}

export function SignInDialog({ present, onClose }: Closable & { present?: SyncStatus }) {
  const { place, fields } = usePlaceFields(present);
  const [recoveryKey, setRecoveryKey] = useState('');
  const input = place && recoveryKey.trim() !== '' && { ...place, recoveryKey };
  return (
    <CommandDialog title="Sign in" label="Sign in" command="sync.join" input={input} onClose={onClose}>
      <p>The chats on this computer join those in the account.</p>
      {fields}
      <TextField
        label="Account recovery key"
        description="A computer that is signed in shows it under Settings → Account."
        placeholder="AGE-SECRET-KEY-1…"
        type="password"
        mono
        value={recoveryKey}
        onChange={setRecoveryKey}
      />
    </CommandDialog>
  );
}

export function ReconnectDialog({ present, onClose }: Closable & { present: SyncStatus }) {
  const { place, fields } = usePlaceFields(present);
  return (
    <CommandDialog
      title="Reconnect"
      label="Reconnect"
      command="sync.reconnect"
      input={place}
      onClose={onClose}
    >
      <p>Give new credentials, or the place to which you have moved the account's files.</p>
      {fields}
    </CommandDialog>
  );
}

export function RenameDialog({ device, onClose }: Closable & { device: Device }) {
  const [name, setName] = useState(device.name);
  const input = name.trim() !== '' && { device: device.id, name };
  return (
    <CommandDialog
      title="Name this device"
      label="Save"
      command="sync.renameDevice"
      input={input}
      onClose={onClose}
    >
      <TextField label="Name" autoFocus maxLength={60} value={name} onChange={setName} />
    </CommandDialog>
  );
}

export function RemoveDialog({ device, onClose }: Closable & { device: Device }) {
  return (
    <CommandDialog
      title={`Remove ${device.name}?`}
      label="Remove and change keys"
      danger
      command="sync.removeDevice"
      input={{ device: device.id }}
      onDone={showRecoveryKey}
      onClose={onClose}
    >
      <p>
        You get a new account recovery key, and the present one stops working. Your other devices pick up the
        change by themselves.
      </p>
      <p>
        {device.name} keeps the chats that it already has, and can read nothing new. If it was lost, also take
        away its access to the folder or bucket.
      </p>
    </CommandDialog>
  );
}

const LOCAL_CHATS = [
  { value: 'keep', label: 'Keep them', description: 'They stay readable here, and no longer sync.' },
  {
    value: 'clear',
    label: 'Clear them',
    description: 'Signing in again brings them back. Scheduled backups are emptied too.',
  },
] as const;

export function SignOutDialog({ onClose }: Closable) {
  const [chats, setChats] = useState<'keep' | 'clear'>('keep');
  const { mutate, reset, isPending, error } = useCommand('sync.signOut', { showsError: true });
  const clear = chats === 'clear';
  const force = codeOf(error) === 'conflict';
  const run = () => mutate({ clear, force }, { onSuccess: onClose });
  function choose(choice: typeof chats) {
    setChats(choice);
    reset();
  }
  return (
    <Dialog
      title="Sign out?"
      error={error}
      onClose={onClose}
      action={{ label: force ? 'Sign out anyway' : 'Sign out', danger: clear || force, run, isPending }}
    >
      <p>
        Nothing is deleted from the account or from your other devices. You need the account recovery key to
        sign in again.
      </p>
      <RadioGroup
        label="Chats and notes on this computer"
        options={LOCAL_CHATS}
        value={chats}
        onChange={choose}
      />
    </Dialog>
  );
}
