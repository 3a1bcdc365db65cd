import { CircleCheck, CircleX } from 'lucide-react';
import { AGENT_NAMES } from '#shared/model.ts';
import type { AgentId } from '#shared/model.ts';
import { useOperation } from '../client/operations.ts';
import { Dialog } from '../ui/dialog.tsx';
import { Loaded } from '../ui/states.tsx';
import styles from './recall.module.css';

export function TestDialog({ agent, onClose }: { agent: AgentId; onClose: () => void }) {
  const test = useOperation('recall.test', { agent }, { live: false });
  return (
    <Dialog
      title={`The connection to ${AGENT_NAMES[agent]}`}
      onClose={onClose}
      action={{ label: 'Test again', run: () => test.refetch(), isPending: test.isFetching }}
      closeLabel="Close"
    >
      <div>
        <Loaded query={test}>
          {(links) => (
            <ul className={styles.links}>
              {links.map(({ name, fault }) => (
                <li key={name} data-broken={fault !== null}>
                  {fault ? (
                    <CircleX role="img" aria-label="Broken" />
                  ) : (
                    <CircleCheck role="img" aria-label="Works" />
                  )}
                  <strong>{name}</strong>
                  {fault && <p>{fault}</p>}
                </li>
              ))}
            </ul>
          )}
        </Loaded>
      </div>
    </Dialog>
  );
}
