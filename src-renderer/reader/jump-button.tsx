import { ArrowDown } from 'lucide-react';
import { useState } from 'react';
import type { ChatLayout } from '#shared/api/chats.ts';
import { Button, IconButton } from '../ui/button.tsx';
import type { Row } from './rows.ts';
import type { Target } from './view.ts';
import styles from './reader.module.css';

interface JumpButtonProps {
  layout: ChatLayout;
  rows: Row[];
  seesEnd: boolean;
  onJump: (target: Target) => void;
}

/** Leads to the end, or to the first of the messages that have come since the user last saw it. */
export function JumpButton({ layout: { keys }, rows, seesEnd, onJump }: JumpButtonProps) {
  const [lastSeen, setLastSeen] = useState(keys.at(-1));
  const seen = keys.lastIndexOf(lastSeen ?? 0) + 1;
  if ((seesEnd || seen === 0) && lastSeen !== keys.at(-1)) setLastSeen(keys.at(-1));
  const lastRow = rows.at(-1);
  if (seesEnd || !lastRow) return null;

  const look = { icon: ArrowDown, variant: 'default', className: styles.toEnd } as const;
  if (keys.lastIndexOf(Math.abs(lastRow.key)) < seen) {
    return (
      <IconButton {...look} label="Go to the end" onPress={() => onJump({ key: lastRow.key, isEnd: true })} />
    );
  }

  function showNews() {
    const news = new Set(keys.slice(seen));
    const first = rows.find(({ key }) => news.has(key));
    if (first) onJump({ key: first.key });
    setLastSeen(keys.at(-1));
  }
  return (
    <Button {...look} onPress={showNews}>
      New messages
    </Button>
  );
}
