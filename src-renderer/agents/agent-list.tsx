import { ChevronDown, ChevronRight } from 'lucide-react';
import { useState } from 'react';
import type { ReactNode } from 'react';
import type { AgentSettings } from '#shared/api/import.ts';
import { AGENT_NAMES, MAIN_AGENTS } from '#shared/model.ts';
import { Button } from '../ui/button.tsx';

interface AgentListProps {
  agents: AgentSettings[];
  children: (agent: AgentSettings) => ReactNode;
}

/** Those that are found come first, and those that are not in use fold away. */
export function AgentList({ agents, children: render }: AgentListProps) {
  // Fixed at first sight, so that no agent moves away from under the pointer.
  const [{ shown, folded }] = useState(() => arranged(agents));
  const [isOpen, setOpen] = useState(false);
  const current = (some: AgentSettings[]) =>
    some.map((agent) => render(agents.find(({ id }) => id === agent.id) ?? agent));
  return (
    <>
      {current(shown)}
      {folded.length > 0 && (
        <div>
          <Button
            variant="quiet"
            size="small"
            icon={isOpen ? ChevronDown : ChevronRight}
            aria-expanded={isOpen}
            onPress={() => setOpen(!isOpen)}
          >
            More agents: {folded.map(({ id }) => AGENT_NAMES[id]).join(', ')}
          </Button>
        </div>
      )}
      {isOpen && current(folded)}
    </>
  );
}

function arranged(agents: AgentSettings[]) {
  const isShown = ({ id, found, enabled }: AgentSettings) => found || enabled || MAIN_AGENTS.includes(id);
  return {
    shown: agents.filter(isShown).toSorted((a, b) => Number(b.found) - Number(a.found)),
    folded: agents.filter((agent) => !isShown(agent)),
  };
}
