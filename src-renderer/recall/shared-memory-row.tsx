import { AGENT_NAMES } from '#shared/model.ts';
import type { AgentId } from '#shared/model.ts';
import { openSettings } from '../frame/navigation.ts';
import { Button } from '../ui/button.tsx';
import { Row } from '../ui/layout.tsx';

/** A row of each agent's card in Settings → Agents. */
export function SharedMemoryRow({ agent }: { agent: AgentId }) {
  return (
    <Row
      label="Shared memory"
      description={`Let ${AGENT_NAMES[agent]} recall earlier chats and notes from both agents.`}
    >
      <Button size="small" onPress={() => openSettings('memory')}>
        Set up…
      </Button>
    </Row>
  );
}
