import { AGENT_NAMES } from '#shared/model.ts';
import type { AgentId } from '#shared/model.ts';
import { choosePath } from '../client/files.ts';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import styles from './handoff.module.css';

interface MissingAgentProps {
  agent: AgentId;
  installCommand: string;
  /** There is no command until there is a folder to run it in. */
  needsFolder: boolean;
  onRetry: () => unknown;
}

export function MissingAgent({ agent, installCommand, needsFolder, onRetry }: MissingAgentProps) {
  const retry = (
    <Button size="small" onPress={() => onRetry()}>
      Look again
    </Button>
  );
  return (
    <Banner tone="warning" actions={retry}>
      {AGENT_NAMES[agent]} was not found on this computer. Install it with{' '}
      <code className={styles.command}>{installCommand}</code>
      {needsFolder ? '.' : ', or copy the command to run later.'}
    </Banner>
  );
}

export function MissingFolder({
  folder,
  onChoose,
}: {
  folder: string | null;
  onChoose: (folder: string) => void;
}) {
  async function choose() {
    const chosen = await choosePath({ kind: 'folder', title: 'Continue in which folder?' });
    if (chosen) onChoose(chosen);
  }
  const button = (
    <Button size="small" onPress={() => void choose()}>
      Choose a folder…
    </Button>
  );
  return (
    <Banner tone="warning" actions={button}>
      {folder === null ? (
        'This chat has no folder of its own.'
      ) : (
        <>
          There is no folder <code className={styles.folder}>{folder}</code> on this computer.
        </>
      )}
    </Banner>
  );
}
