import type { securityOperations } from '#shared/api/security.ts';
import type { HostContext } from '../host/context.ts';
import type { Feature } from '../host/feature.ts';
import { unattendedKey } from './keys.ts';

interface SecurityHost extends Feature<typeof securityOperations, 'host'> {
  /** Opens the workspace if that needs nothing from the user. */
  openUnattended(): Promise<void>;
}

export function securityHost({ paths, workspace }: HostContext): SecurityHost {
  return {
    handlers: { 'security.protection': () => ({ key: 'file', hasPassphrase: false, hasRecoveryKey: false }) },
    async openUnattended() {
      const key = await unattendedKey(paths);
      if (key) await workspace.open(key);
    },
  };
}
