import { ChevronDown } from 'lucide-react';
import { AGENT_IDS, AGENT_NAMES, isAgent, MAIN_AGENTS } from '#shared/model.ts';
import type { AgentId, ChatSummary } from '#shared/model.ts';
import { call } from '../client/client.ts';
import { Button } from '../ui/button.tsx';
import { lazyComponent } from '../ui/lazy.ts';
import { SOURCE_ICONS, SourceIcon } from '../ui/marks.tsx';
import { MenuButton } from '../ui/menu-button.tsx';
import { openDialog } from '../ui/overlays.ts';
import styles from './buttons.module.css';

const ContinueDialog = lazyComponent(() => import('./continue-dialog.tsx'), 'ContinueDialog');

const BUTTONS = 2;

/** In the title bar of a chat. Its own agent always has a button, and those that have none are in a menu. */
export function ContinueButtons({ chat }: { chat: ChatSummary }) {
  const own = isAgent(chat.source) && !MAIN_AGENTS.includes(chat.source) ? [chat.source] : [];
  const agents = [...new Set([...own, ...AGENT_IDS])];
  const continueIn = (agent: AgentId) => () =>
    openDialog((close) => <ContinueDialog chat={chat} agent={agent} onClose={close} />);
  const others = async () => [
    (await foundFirst(agents.slice(BUTTONS))).map((agent) => ({
      label: AGENT_NAMES[agent],
      icon: SOURCE_ICONS[agent],
      run: continueIn(agent),
    })),
  ];
  return (
    <div className={styles.buttons}>
      <span aria-hidden className={styles.lead}>
        Continue in
      </span>
      {agents.slice(0, BUTTONS).map((agent) => (
        <Button
          key={agent}
          size="small"
          aria-label={`Continue in ${AGENT_NAMES[agent]}`}
          onPress={continueIn(agent)}
        >
          <SourceIcon source={agent} />
          <span className={styles.name}>{AGENT_NAMES[agent]}</span>
        </Button>
      ))}
      <MenuButton label="Continue in another agent" icon={ChevronDown} size="small" groups={others} />
    </div>
  );
}

async function foundFirst(agents: AgentId[]): Promise<AgentId[]> {
  const settings = await call('agents.list', {}).catch(() => []);
  const isFound = (agent: AgentId) => settings.some(({ id, found }) => id === agent && found);
  return agents.toSorted((a, b) => Number(isFound(b)) - Number(isFound(a)));
}
