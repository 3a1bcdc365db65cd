import { AGENT_NAMES } from '#shared/model.ts';
import { AgentList } from '../agents/agent-list.tsx';
import { useOperation } from '../client/operations.ts';
import { Section } from '../ui/layout.tsx';
import { SourceIcon } from '../ui/marks.tsx';
import { Loaded } from '../ui/states.tsx';
import { Passage } from './passage.tsx';
import { SharedMemoryRow } from './shared-memory-row.tsx';

/** Settings → Shared memory. */
export function RecallSettings() {
  const { data: agents } = useOperation('agents.list');
  const connectable = agents?.filter((agent) => agent.connectable);
  return (
    <>
      <Section
        title="Connected agents"
        description="A decision made with one agent is known to the others. Recall runs on this computer and calls no model."
      >
        {connectable && (
          <AgentList agents={connectable}>
            {({ id: agent }) => (
              <SharedMemoryRow
                key={agent}
                agent={agent}
                label={
                  <>
                    <SourceIcon source={agent} />
                    {AGENT_NAMES[agent]}
                  </>
                }
              />
            )}
          </AgentList>
        )}
      </Section>
      <Section
        title="Never recalled"
        description="These stay in your chats and notes, and no agent is given them."
      >
        <Loaded query={useOperation('recall.withheld')}>
          {(passages) =>
            passages.length > 0 ? (
              passages.map((passage) => <Passage key={passage.lines[0]?.id} passage={passage} />)
            ) : (
              <p className="muted">Nothing yet. In a chat, each prompt shows what it was given.</p>
            )
          }
        </Loaded>
      </Section>
    </>
  );
}
