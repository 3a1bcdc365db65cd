import { useState } from 'react';
import type { AgentSettings } from '#shared/api/import.ts';
import { AGENT_NAMES } from '#shared/model.ts';
import { count } from '#shared/text.ts';
import { perform } from '../client/operations.ts';
import { OutOfReach } from '../erasure/out-of-reach.tsx';
import { Button } from '../ui/button.tsx';
import { CommandDialog } from '../ui/command-dialog.tsx';
import { Row } from '../ui/layout.tsx';
import { SwitchRow } from '../ui/switch-row.tsx';
import { toast } from '../ui/toast.ts';

interface KeepWorkProps {
  agents: AgentSettings[];
  isDisabled?: boolean;
  onSwitchedOff?: () => void;
}

export function KeepWorkSwitch({ agents, isDisabled, onSwitchedOff }: KeepWorkProps) {
  async function choose(isOn: boolean) {
    const change = { agents: agents.map(({ id }) => id), keep: isOn ? 'work' : 'conversation' } as const;
    if ((await perform('agents.configure', change)) && !isOn) onSwitchedOff?.();
  }
  return (
    <SwitchRow
      label="Keep edits and errors"
      description="Find the chat behind an error or a line of code. Stores each edit's diff and each failed command's error, but no other output and no edits to files such as .env."
      isSelected={agents.some(({ keep }) => keep === 'work')}
      isDisabled={isDisabled}
      onChange={(isOn) => void choose(isOn)}
    />
  );
}

/** One agent's switch, and the offer to erase what it has kept. */
export function KeepWorkRows({ agent, isDisabled }: { agent: AgentSettings; isDisabled: boolean }) {
  const [isAsking, setAsking] = useState(false);
  const { id, keep, kept } = agent;
  const stored = `The diffs and errors of ${count(kept.steps, 'step')}`;
  return (
    <>
      <KeepWorkSwitch
        agents={[agent]}
        isDisabled={isDisabled}
        onSwitchedOff={() => setAsking(kept.steps > 0)}
      />
      {keep === 'conversation' && kept.steps > 0 && (
        <Row label="Kept earlier" description={`${stored} are still stored.`}>
          <Button size="small" isDisabled={isDisabled} onPress={() => setAsking(true)}>
            Erase…
          </Button>
        </Row>
      )}
      {isAsking && (
        <CommandDialog
          title={`Erase what was kept of ${AGENT_NAMES[id]}?`}
          label="Erase"
          closeLabel="Keep it"
          danger
          command="erasure.keptWork"
          input={{ agents: [id] }}
          onDone={({ steps }) => toast(`Erased the diffs and errors of ${count(steps, 'step')}`)}
          onClose={() => setAsking(false)}
        >
          <p>
            {stored} go for good: here, from your scheduled backups and on your other computers. The chats
            stay, with their commands and commits.
          </p>
          <OutOfReach />
        </CommandDialog>
      )}
    </>
  );
}
