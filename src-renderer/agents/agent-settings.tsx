import { MonitorSmartphone, RefreshCw } from 'lucide-react';
import type { AgentSettings as Settings, ImportReport, ImportStatus } from '#shared/api/import.ts';
import { AGENT_NAMES } from '#shared/model.ts';
import { count } from '#shared/text.ts';
import { isPhone } from '../client/client.ts';
import { useCommand, useOperation } from '../client/operations.ts';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { Row, Section } from '../ui/layout.tsx';
import { EmptyState, Loaded } from '../ui/states.tsx';
import { toast } from '../ui/toast.ts';
import { AgentList } from './agent-list.tsx';
import { AgentSection } from './agent-section.tsx';
import { useChosenAgents } from './chosen-agents.ts';
import { ImportHealth } from './import-health.tsx';
import { describeActivity, ImportProgress } from './import-progress.tsx';
import styles from './agents.module.css';

export function AgentSettings() {
  return isPhone ? (
    <EmptyState icon={MonitorSmartphone} title="Sessions are imported on your computer">
      To switch an agent on or off, open Settings&nbsp;→&nbsp;Agents on the computer where it runs.
    </EmptyState>
  ) : (
    <ComputerSettings />
  );
}

function ComputerSettings() {
  const { data: host } = useOperation('host.state');
  const { data: status } = useOperation('import.status');
  const isReadOnly = host?.state === 'read-only';
  return (
    <Loaded query={useOperation('agents.list')}>
      {(agents) => (
        <>
          {isReadOnly && (
            <Banner tone="danger">
              <strong>Sessions are not being imported.</strong> The workspace is read-only. Import catches up
              once that is mended.
            </Banner>
          )}
          <Section
            title="Import"
            description="Afterword only reads the agents' files. These settings belong to this computer and do not sync."
          >
            {status &&
              !isReadOnly &&
              (agents.some(({ enabled }) => enabled) ? (
                <Activity status={status} />
              ) : (
                <Start agents={agents} />
              ))}
          </Section>
          <AgentList agents={agents}>
            {(agent) => <AgentSection key={agent.id} agent={agent} isDisabled={isReadOnly} />}
          </AgentList>
          <ImportHealth />
        </>
      )}
    </Loaded>
  );
}

function Start({ agents }: { agents: Settings[] }) {
  const enable = useCommand('agents.configure');
  const ids = useChosenAgents(agents);
  const names = new Intl.ListFormat('en-GB').format(ids.map((id) => AGENT_NAMES[id]));
  return (
    <Row
      label="Import is off"
      description={
        ids.length > 0
          ? `Choose the sessions below, then start importing from ${names}. An agent's own switch starts only that agent.`
          : 'Choose the sessions below, then start an agent with its own switch.'
      }
    >
      <Button
        variant="primary"
        isDisabled={ids.length === 0}
        isPending={enable.isPending}
        onPress={() => enable.mutate({ agents: ids, enabled: true })}
      >
        Start importing
      </Button>
    </Row>
  );
}

function describeCheck({ newMessages, problems }: ImportReport): string {
  const found = newMessages > 0 && `Found ${count(newMessages, 'new message')}`;
  const files = new Set(problems.map(({ path }) => path)).size;
  if (files === 0) return found || 'Checked: nothing was missing';
  return `${found || 'Nothing new was found'}, and ${count(files, 'file')} could not be read in full. See Import health.`;
}

function Activity({ status }: { status: ImportStatus }) {
  const recheck = useCommand('import.run');
  const checkAgain = () =>
    recheck.mutate({ recheck: true }, { onSuccess: (report) => toast(describeCheck(report)) });
  return (
    <div className={styles.activity}>
      <Row label={<span role="status">{describeActivity(status) ?? 'No sessions are waiting'}</span>}>
        <Button size="small" icon={RefreshCw} isPending={recheck.isPending} onPress={checkAgain}>
          Check all sessions again
        </Button>
      </Row>
      <ImportProgress status={status} />
    </div>
  );
}
