import { RefreshCw } from 'lucide-react';
import type { SyncStatus } from '#shared/api/sync.ts';
import { erasureNotice } from '#shared/sync-text.ts';
import { count } from '#shared/text.ts';
import { call } from '../client/client.ts';
import { useCommand, useOperation } from '../client/operations.ts';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { Row, Section } from '../ui/layout.tsx';
import { openDialog } from '../ui/overlays.ts';
import { Progress } from '../ui/progress.tsx';
import { Loaded } from '../ui/states.tsx';
import { RelativeTime } from '../ui/time.tsx';
import { toastError } from '../ui/toast.ts';
import { DeviceList } from './device-list.tsx';
import { CreateDialog, ReconnectDialog, showRecoveryKey, SignInDialog, SignOutDialog } from './dialogs.tsx';
import styles from './sync.module.css';

const REJECTED_LISTED = 5;

/** Settings → Account. */
export function AccountSettings() {
  const status = useOperation('sync.status');
  return <Loaded query={status}>{(found) => (found ? <SignedIn status={found} /> : <SignedOut />)}</Loaded>;
}

function SignedOut() {
  return (
    <Section
      title="Sync your chats between computers"
      description="Sync needs an account, which keeps your chats in an encrypted store, in a folder or an S3 bucket that you already have. Afterword runs no service, and import and search need no account."
    >
      <Row label="Start here" description="Choose a place for the store, and get your account recovery key.">
        <Button variant="primary" onPress={() => openDialog((close) => <CreateDialog onClose={close} />)}>
          Create an account…
        </Button>
      </Row>
      <Row label="Already have one?" description="Give the store's location and the account recovery key.">
        <Button onPress={() => openDialog((close) => <SignInDialog onClose={close} />)}>Sign in…</Button>
      </Row>
    </Section>
  );
}

function SignedIn({ status }: { status: SyncStatus }) {
  const { location, endpoint, devices } = status;
  return (
    <>
      <Notices status={status} />
      <Section
        title="Sync"
        description="Chats, notes, projects and erasures travel. Settings and credentials stay here."
      >
        <StatusRow {...status} />
        <Row
          label="Store"
          description={
            <span className={styles.location}>
              <code>{location}</code>
              {endpoint && ` at ${endpoint}`}
            </span>
          }
        >
          <Button onPress={() => openDialog((close) => <ReconnectDialog present={status} onClose={close} />)}>
            Reconnect…
          </Button>
        </Row>
        <Row
          label="Account recovery key"
          description="Signs in another computer. Separate from the workspace recovery key."
        >
          <Button onPress={() => void call('sync.recoveryKey').then(showRecoveryKey, toastError)}>
            Show…
          </Button>
        </Row>
      </Section>
      <DeviceList devices={devices} />
      <Section title="Leave">
        <Row label="Sign out of this computer" description="Your other devices keep everything.">
          <Button onPress={() => openDialog((close) => <SignOutDialog onClose={close} />)}>Sign out…</Button>
        </Row>
      </Section>
    </>
  );
}

function StatusRow({ paused, progress, hasUnsent, syncedAt }: SyncStatus) {
  // A failure shows as the reason for the pause.
  const { mutate: syncNow, isPending } = useCommand('sync.run', { showsError: true });
  const doing = progress && { receiving: 'Receiving…', sending: 'Sending…' }[progress.doing];
  const state = paused ? 'Paused' : hasUnsent ? 'Changes to send' : 'Up to date';
  const since = syncedAt && (
    <>
      Last synced <RelativeTime at={syncedAt} />
    </>
  );
  return (
    <Row label={doing ?? state} description={since ?? 'Not synced yet'}>
      {progress && (
        <span className={styles.progress}>
          <Progress label="Sync" value={progress.fraction} />
        </span>
      )}
      <Button icon={RefreshCw} isPending={isPending} onPress={() => syncNow({})}>
        Sync now
      </Button>
    </Row>
  );
}

function Notices({ status }: { status: SyncStatus }) {
  const { paused, warnings, rejected, devices } = status;
  const waiting = erasureNotice(devices);
  const signIn = paused?.code === 'wrong-key' && (
    <Button onPress={() => openDialog((close) => <SignInDialog present={status} onClose={close} />)}>
      Sign in…
    </Button>
  );
  return (
    <>
      {paused && (
        <Banner tone="warning" actions={signIn}>
          <strong>Sync is paused.</strong> {paused.message}
        </Banner>
      )}
      {waiting && <Banner>{waiting}.</Banner>}
      {warnings.map((warning, index) => (
        <Banner key={index} tone="warning">
          {warning}
        </Banner>
      ))}
      {rejected.length > 0 && <Rejected rejected={rejected} />}
    </>
  );
}

function Rejected({ rejected }: Pick<SyncStatus, 'rejected'>) {
  return (
    <Banner tone="warning">
      <strong>{count(rejected.length, 'object')} in the store could not be read.</strong> Afterword keeps
      trying, and a device that has the contents writes a damaged one again.
      <ul className={styles.rejected}>
        {rejected.slice(0, REJECTED_LISTED).map(({ name, reason }) => (
          <li key={name}>
            <code>{name}</code> {reason}
          </li>
        ))}
      </ul>
    </Banner>
  );
}
