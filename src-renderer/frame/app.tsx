import { useEffect, useState } from 'react';
import { useOperation } from '../client/operations.ts';
import { Boundary } from '../ui/boundary.tsx';
import { lazyComponent } from '../ui/lazy.ts';
import { OverlayHost } from '../ui/overlay-host.tsx';
import { ErrorState } from '../ui/states.tsx';
import { Frame } from './frame.tsx';

const UpgradeScreen = lazyComponent(() => import('./upgrade-screen.tsx'), 'UpgradeScreen');
const LockScreen = lazyComponent(() => import('../locking/lock-screen.tsx'), 'LockScreen');

export function App() {
  const host = useOperation('host.state');
  const isClosed = host.data?.state === 'locked' || (host.data?.state === 'read-only' && !host.data.readable);
  const [wasOpen, setWasOpen] = useState(false);
  if (host.data && !isClosed && !wasOpen) setWasOpen(true);

  // Starting afresh is the one way to be sure that no cache, store or draft still holds chat text.
  const mustForget = wasOpen && host.data?.state === 'locked';
  useEffect(() => {
    if (mustForget) location.reload();
  }, [mustForget]);

  if (mustForget) return null;
  if (host.isError) return <ErrorState error={host.error} retry={host.refetch} />;
  if (host.data?.state === 'upgrading') return <UpgradeScreen fraction={host.data.fraction} />;
  return (
    <Boundary>
      {isClosed ? <LockScreen /> : host.data && <Frame />}
      <OverlayHost />
    </Boundary>
  );
}
