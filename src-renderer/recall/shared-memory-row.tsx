import { useEffect } from 'react';
import type { ReactNode } from 'react';
import type { AgentConnection } from '#shared/api/recall.ts';
import { AGENT_NAMES } from '#shared/model.ts';
import type { AgentId } from '#shared/model.ts';
import { perform, useOperation } from '../client/operations.ts';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { Row } from '../ui/layout.tsx';
import { Badge } from '../ui/marks.tsx';
import type { Tone } from '../ui/marks.tsx';
import { openDialog } from '../ui/overlays.ts';
import { Select } from '../ui/select.tsx';
import { Loaded } from '../ui/states.tsx';
import { RelativeTime } from '../ui/time.tsx';
import { ChangeDialog, SCOPE_OPTIONS } from './change-dialog.tsx';
import { TestDialog } from './test-dialog.tsx';
import styles from './recall.module.css';

const STATES: Record<AgentConnection['state'], { label: string; tone: Tone }> = {
  off: { label: 'Off', tone: 'neutral' },
  connected: { label: 'Connected', tone: 'success' },
  unapproved: { label: 'Waiting for approval', tone: 'warning' },
  'switched-off': { label: 'Switched off in the agent', tone: 'warning' },
  broken: { label: 'Needs repair', tone: 'danger' },
};

/** One agent's connection, in Settings → Agents and in Settings → Shared memory. */
export function SharedMemoryRow({ agent, label = 'Shared memory' }: { agent: AgentId; label?: ReactNode }) {
  // It reads the agent's own files, which change without our hearing of it: the user approves hooks in a terminal.
  const query = useOperation('recall.connection', { agent }, { live: false });
  const { refetch } = query;
  useEffect(() => {
    const refresh = () => void refetch();
    addEventListener('focus', refresh);
    return () => removeEventListener('focus', refresh);
  }, [refetch]);
  return (
    <div className={styles.connection} role="group" aria-label={`Shared memory for ${AGENT_NAMES[agent]}`}>
      <Loaded query={query}>
        {(connection) => <Connection connection={connection} label={label} refresh={() => void refetch()} />}
      </Loaded>
    </div>
  );
}

interface ConnectionProps {
  connection: AgentConnection;
  label: ReactNode;
  refresh: () => void;
}

function Connection({ connection, label, refresh }: ConnectionProps) {
  const { agent, state, step, scope } = connection;
  const change = (action: 'connect' | 'disconnect') => () =>
    openDialog((close) => (
      <ChangeDialog action={action} connection={connection} onDone={refresh} onClose={close} />
    ));
  const test = () => openDialog((close) => <TestDialog agent={agent} onClose={() => (close(), refresh())} />);
  const title = (
    <>
      {label}
      <Badge tone={STATES[state].tone}>{STATES[state].label}</Badge>
    </>
  );
  if (state === 'off') {
    return (
      <Row
        label={title}
        description={step ?? `Let ${AGENT_NAMES[agent]} recall earlier chats and notes from all your agents.`}
      >
        {step && (
          <Button size="small" onPress={change('disconnect')}>
            Remove them…
          </Button>
        )}
        <Button size="small" onPress={change('connect')}>
          Connect…
        </Button>
      </Row>
    );
  }
  const remedy = (
    <Button size="small" onPress={state === 'broken' ? change('connect') : refresh}>
      {state === 'broken' ? 'Connect again…' : 'Check again'}
    </Button>
  );
  return (
    <>
      <Row label={title} description={<LastPrompt {...connection} />}>
        <Button size="small" onPress={test}>
          Test the connection
        </Button>
        <Button size="small" onPress={change('disconnect')}>
          Disconnect…
        </Button>
      </Row>
      {step && (
        <Banner tone={STATES[state].tone} actions={remedy}>
          {step}
        </Banner>
      )}
      <ImportOff agent={agent} />
      <Row label="Recall from" description="A private project is never recalled elsewhere.">
        <Select
          label="Recall from"
          hideLabel
          options={SCOPE_OPTIONS}
          value={scope}
          onChange={(scope) => void perform('recall.setScope', { agent, scope }).then(refresh)}
        />
      </Row>
    </>
  );
}

/** The memory holds only what is imported, and connecting is no consent to that. */
function ImportOff({ agent }: { agent: AgentId }) {
  const { data: settings } = useOperation('agents.list');
  if (!settings?.some(({ id, enabled }) => id === agent && !enabled)) return null;
  const switchOn = (
    <Button size="small" onPress={() => void perform('agents.configure', { agents: [agent], enabled: true })}>
      Import its sessions
    </Button>
  );
  return (
    <Banner tone="warning" actions={switchOn}>
      {AGENT_NAMES[agent]}'s import is off, so nothing said there is remembered.
    </Banner>
  );
}

function LastPrompt({ state, lastPrompt }: AgentConnection) {
  if (!lastPrompt)
    return state === 'connected'
      ? 'Prompts get the passages that match them.'
      : 'One step is left before prompts get passages.';
  const when = <RelativeTime at={lastPrompt.at} />;
  return lastPrompt.trouble ? (
    <>
      The last prompt, {when}, went without memory. {lastPrompt.trouble}
    </>
  ) : (
    <>Last asked {when}</>
  );
}
