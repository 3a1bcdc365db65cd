import { AGENT_IDS, AGENT_NAMES } from '#shared/model.ts';
import type { ChatSummary } from '#shared/model.ts';
import { Button } from '../ui/button.tsx';
import { lazyComponent } from '../ui/lazy.ts';
import { SourceIcon } from '../ui/marks.tsx';
import { openDialog } from '../ui/overlays.ts';
import styles from './buttons.module.css';

const ContinueDialog = lazyComponent(() => import('./continue-dialog.tsx'), 'ContinueDialog');

/** In the title bar of a chat. */
export function ContinueButtons({ chat }: { chat: ChatSummary }) {
  return (
    <div className={styles.buttons}>
      <span aria-hidden className={styles.lead}>
        Continue in
      </span>
      {AGENT_IDS.map((agent) => (
        <Button
          key={agent}
          size="small"
          aria-label={`Continue in ${AGENT_NAMES[agent]}`}
          onPress={() => openDialog((close) => <ContinueDialog chat={chat} agent={agent} onClose={close} />)}
        >
          <SourceIcon source={agent} />
          <span className={styles.name}>{AGENT_NAMES[agent]}</span>
        </Button>
      ))}
    </div>
  );
}
