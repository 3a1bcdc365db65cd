import { powerMonitor } from 'electron';
import type { Call, Input } from '#shared/api/index.ts';
import { logFailure } from '../../platform/workspace/log.ts';

const REPORT_EVERY_MS = 15_000;

/** Tells the core when the user is away. Whether that locks the workspace is their setting. */
export function reportAbsences(call: Call): void {
  const report = (absence: Input<'security.reportAbsence'>) =>
    void call('security.reportAbsence', absence).catch((error: unknown) =>
      logFailure('locking when away', error),
    );

  powerMonitor.on('lock-screen', () => report({ screenLocked: true }));
  powerMonitor.on('suspend', () => report({ screenLocked: true }));
  // Linux has no lock-screen event, and no system has one for idleness.
  setInterval(() => {
    report({
      idleSeconds: powerMonitor.getSystemIdleTime(),
      screenLocked: powerMonitor.getSystemIdleState(60) === 'locked',
    });
  }, REPORT_EVERY_MS);
}
