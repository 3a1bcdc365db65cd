import { useMutation } from '@tanstack/react-query';
import { QrCode } from 'lucide-react';
import type { PairedPhone, PhoneAccess, PhoneStatus } from '#shared/api/phone.ts';
import { call } from '../client/client.ts';
import { perform, useOperation } from '../client/operations.ts';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { Row, Section } from '../ui/layout.tsx';
import { lazyComponent } from '../ui/lazy.ts';
import { openDialog } from '../ui/overlays.ts';
import { Loaded } from '../ui/states.tsx';
import { SwitchRow } from '../ui/switch-row.tsx';
import { formatDate, RelativeTime } from '../ui/time.tsx';
import { toastError } from '../ui/toast.ts';
import { ConnectionDialog } from './connection-dialog.tsx';
import { Fingerprint } from './fingerprint.tsx';

const PairDialog = lazyComponent(() => import('./pair-dialog.tsx'), 'PairDialog');

const SECURED_BY: Record<PhoneAccess['tls']['kind'], string> = {
  generated: 'with a certificate made by Afterword',
  own: 'with your own certificate',
  proxy: 'through your reverse proxy',
};

/** Settings → Phone. */
export function PhoneSettings() {
  return (
    <Loaded query={useOperation('phone.status')}>
      {(status) => (
        <>
          <Access {...status} />
          {status.phones.length > 0 && <PairedPhones phones={status.phones} />}
        </>
      )}
    </Loaded>
  );
}

async function openOnPhone(): Promise<void> {
  await call('phone.switchOn');
  const invitation = await call('phone.invite');
  const shownAt = Date.now();
  openDialog((close) => <PairDialog invitation={invitation} shownAt={shownAt} onClose={close} />);
}

function Access(status: PhoneStatus) {
  const { service } = status;
  const open = useMutation({ mutationFn: openOnPhone, onError: toastError });
  return (
    <>
      <Section
        title="Phone access"
        description="Browse, search, read, ask and delete messages in your phone's browser, straight from this computer. A phone cannot reach settings, keys, files or commands."
      >
        <Row label="Pair a phone" description="Switches phone access on, and shows a code to scan.">
          <Button variant="primary" icon={QrCode} isPending={open.isPending} onPress={() => open.mutate()}>
            Open on your phone
          </Button>
        </Row>
        <SwitchRow
          label="Serve paired phones"
          description={
            service.state === 'off'
              ? 'Off. No network port is open.'
              : 'While Afterword runs and is unlocked.'
          }

          isSelected={service.state !== 'off'}
          onChange={(isOn) => void perform(isOn ? 'phone.switchOn' : 'phone.switchOff', {})}
        />
        <Row label="Connection" description={describeConnection(status)}>
          <Button onPress={() => openDialog((close) => <ConnectionDialog status={status} onClose={close} />)}>
            Change…
          </Button>
        </Row>
        {service.state === 'serving' && service.fingerprint && (
          <Row
            label="Certificate's SHA-256 fingerprint"
            description={<Fingerprint value={service.fingerprint} />}
          />
        )}
      </Section>
      {service.state === 'failed' && <Banner tone="danger">{service.cause} Afterword keeps trying.</Banner>}
    </>
  );
}

function describeConnection({ access, service }: PhoneStatus): string {
  if (!access) return `On your private network, ${SECURED_BY.generated}.`;
  const place = service.state === 'serving' ? service.url : (access.url ?? access.address);
  return `${place}, ${SECURED_BY[access.tls.kind]}.`;
}

function PairedPhones({ phones }: { phones: PairedPhone[] }) {
  return (
    <Section
      title="Paired phones"
      description="Revoking a phone shuts it out at once, and clears its screen."
    >
      {phones.map(({ id, name, pairedAt, seenAt }) => (
        <Row
          key={id}
          label={name}
          description={
            <>
              Paired {formatDate(pairedAt)} · last opened <RelativeTime at={seenAt} />
            </>
          }
        >
          <Button aria-label={`Revoke ${name}`} onPress={() => void perform('phone.revoke', { phone: id })}>
            Revoke
          </Button>
        </Row>
      ))}
    </Section>
  );
}
