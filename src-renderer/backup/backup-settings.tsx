import { describeAdded } from '#shared/added.ts';
import { call } from '../client/client.ts';
import { choosePath, showFile } from '../client/files.ts';
import { useCommand, useOperation } from '../client/operations.ts';
import { askToRestore } from '../locking/fault-remedy.tsx';
import { PassphraseDialog } from '../locking/passphrase-dialog.tsx';
import { askForRecoveryKey } from '../locking/recovery-key.tsx';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { CommandDialog } from '../ui/command-dialog.tsx';
import { Row, Section } from '../ui/layout.tsx';
import { openDialog } from '../ui/overlays.ts';
import { Loaded } from '../ui/states.tsx';
import { toast } from '../ui/toast.ts';
import { askToExport, toastSaved } from './export-chats.tsx';
import { ScheduleSection } from './schedule-section.tsx';
import { datedName } from './wording.ts';

export function BackupSettings() {
  const lacksRecoveryKey = useOperation('security.protection').data?.hasRecoveryKey === false;
  return (
    <Loaded query={useOperation('backup.status')}>
      {(status) => (
        <>
          {lacksRecoveryKey && (status.every !== 'never' || status.backups.length > 0) && (
            <Banner
              tone="warning"
              actions={<Button onPress={() => askForRecoveryKey()}>Create a key…</Button>}
            >
              <strong>Save a workspace recovery key.</strong> If this computer or its key is lost, nothing
              else opens your scheduled backups.
            </Banner>
          )}
          <ScheduleSection status={status} />
          <Section title="Back up and restore">
            <Row
              label="Save a backup"
              description="One file with a passphrase of its own, to keep wherever you like."
            >
              <Button onPress={askToBackUp}>Save a backup…</Button>
            </Row>
            <Row
              label="Restore a backup"
              description="Adds what is missing. Newer chats and all deletions stay."
            >
              <Button onPress={askToRestore}>Restore…</Button>
            </Row>
            {status.leftovers.length > 0 && <Leftovers paths={status.leftovers} />}
          </Section>
          <ArchiveSection />
        </>
      )}
    </Loaded>
  );
}

function askToBackUp(): void {
  async function save(passphrase: string) {
    const suggestion = datedName('backup', 'jsonl.zst.age');
    const file = await choosePath({ kind: 'save', title: 'Save a backup', suggestion });
    if (!file) return false;
    await call('backup.save', { file, passphrase });
    toastSaved('The backup is saved and verified', file);
    return true;
  }
  openDialog((close) => (
    <PassphraseDialog title="Save a backup" actionLabel="Save…" onSubmit={save} onClose={close}>
      This passphrase alone opens the file, on any computer. What you delete in Afterword later stays in it.
    </PassphraseDialog>
  ));
}

function Leftovers({ paths }: { paths: string[] }) {
  return (
    <Row
      label="Set aside by a restore"
      description="The old workspace and its backups are still on disk. What you delete in Afterword stays in them."
    >
      <Button onPress={() => showFile(paths[0] ?? '')}>Show in folder</Button>
      <Button onPress={() => openDialog((close) => <DeleteLeftovers onClose={close} />)}>Delete…</Button>
    </Row>
  );
}

function DeleteLeftovers({ onClose }: { onClose: () => void }) {
  return (
    <CommandDialog
      title="Delete the old workspace?"
      label="Delete"
      command="backup.deleteLeftovers"
      input={{}}
      danger
      onClose={onClose}
    >
      <p>Its scheduled backups go too. Whatever was not restored from them is then gone for good.</p>
    </CommandDialog>
  );
}

function ArchiveSection() {
  const { mutate: importArchive, isPending } = useCommand('archive.import');
  async function chooseArchive() {
    const file = await choosePath({ kind: 'open', title: 'Import a JSON Lines export' });
    if (file) importArchive({ file }, { onSuccess: (added) => toast(describeAdded(added)) });
  }
  return (
    <Section title="Export and import">
      <Row label="Export all chats" description="As Markdown or JSON Lines, not encrypted.">
        <Button onPress={() => askToExport()}>Export…</Button>
      </Row>
      <Row
        label="Import an export"
        description="Adds the chats of a JSON Lines export, without secrets or duplicates."
      >
        <Button isPending={isPending} onPress={() => void chooseArchive()}>
          Import…
        </Button>
      </Row>
    </Section>
  );
}
