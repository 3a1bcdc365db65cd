import { useState } from 'react';
import type { PhoneStatus } from '#shared/api/phone.ts';
import { DEFAULT_PHONE_PORT } from '#shared/phone.ts';
import { RadioGroup } from '../ui/choices.tsx';
import { CommandDialog } from '../ui/command-dialog.tsx';
import { TextField } from '../ui/text-field.tsx';
import styles from './phone.module.css';

const KINDS = [
  { value: 'generated', label: 'A certificate made by Afterword' },
  { value: 'own', label: 'My own certificate' },
  { value: 'proxy', label: 'A reverse proxy on this computer, such as Tailscale Serve' },
] as const;

export function ConnectionDialog({
  status: { access, addresses, service },
  onClose,
}: {
  status: PhoneStatus;
  onClose: () => void;
}) {
  const [form, setForm] = useState({
    kind: 'generated' as (typeof KINDS)[number]['value'],
    certificateFile: '',
    keyFile: '',
    ...access?.tls,
    address: (access?.tls.kind !== 'proxy' && access?.address) || (addresses[0] ?? ''),
    port: String(access?.port ?? DEFAULT_PHONE_PORT),
    url: access?.url ?? '',
  });
  const field = (name: Exclude<keyof typeof form, 'kind'>) => ({
    value: form[name],
    onChange: (value: string) => setForm({ ...form, [name]: value }),
  });
  const { kind, certificateFile, keyFile } = form;
  const isProxied = kind === 'proxy';
  const address = isProxied ? '127.0.0.1' : form.address.trim();
  const isComplete = /^\d+$/.test(form.port) && (kind !== 'own' || Boolean(certificateFile && keyFile));

  return (
    <CommandDialog
      title="Connection"
      label={service.state === 'off' ? 'Save and switch on' : 'Save'}
      command="phone.switchOn"
      input={
        isComplete && {
          address,
          port: Number(form.port),
          url: form.url.trim() || undefined,
          tls: { kind, certificateFile, keyFile },
        }
      }
      onClose={onClose}
    >
      <RadioGroup
        label="Secured by"
        options={KINDS}
        value={kind}
        onChange={(kind) => setForm({ ...form, kind })}
      />
      {kind === 'own' && (
        <>
          <TextField
            mono
            label="Certificate file"
            placeholder="/path/to/fullchain.pem"
            {...field('certificateFile')}
          />
          <TextField mono label="Key file" placeholder="/path/to/key.pem" {...field('keyFile')} />
        </>
      )}
      <div className={styles.listen}>
        <TextField
          label="Listen on"
          {...field('address')}
          {...(isProxied && { value: address, isDisabled: true })}
          description={!isProxied && addresses.length > 0 && `This computer has ${addresses.join(', ')}.`}
        />
        <TextField label="Port" inputMode="numeric" {...field('port')} />
      </div>
      <TextField
        label={`Address that phones open${isProxied ? '' : ' (optional)'}`}
        placeholder={`https://laptop.example.net${isProxied ? '' : `:${form.port}`}`}
        description="Phones must pair again when their address for this computer changes."
        {...field('url')}
      />
    </CommandDialog>
  );
}
