import { Pencil, Trash2 } from 'lucide-react';
import type { Device } from '#shared/api/sync.ts';
import { Row, Section } from '../ui/layout.tsx';
import { Badge } from '../ui/marks.tsx';
import { MenuButton } from '../ui/menu-button.tsx';
import { openDialog } from '../ui/overlays.ts';
import type { Action } from '../ui/overlays.ts';
import { RelativeTime } from '../ui/time.tsx';
import { RemoveDialog, RenameDialog } from './dialogs.tsx';

export function DeviceList({ devices }: { devices: Device[] }) {
  return (
    <Section
      title="Devices"
      description="To add one, choose Sign in there and give it the location and the account recovery key."
    >
      {devices.map((device) => (
        <Row
          key={device.id}
          label={
            <>
              {device.name}
              {!device.hasConfirmed && <Badge tone="warning">Has yet to confirm erasures</Badge>}
            </>
          }
          description={<Presence {...device} />}
        >
          <MenuButton label={`Actions for ${device.name}`} groups={() => [actionsFor(device)]} />
        </Row>
      ))}
    </Section>
  );
}

function Presence({ isThis, seenAt }: Device) {
  if (isThis) return 'This computer';
  return (
    <>
      Last active <RelativeTime at={seenAt} />
    </>
  );
}

function actionsFor(device: Device): Action[] {
  const rename = () => openDialog((close) => <RenameDialog device={device} onClose={close} />);
  const remove = () => openDialog((close) => <RemoveDialog device={device} onClose={close} />);
  return [
    { label: 'Rename…', icon: Pencil, run: rename },
    ...(device.isThis ? [] : [{ label: 'Remove…', icon: Trash2, danger: true, run: remove }]),
  ];
}
