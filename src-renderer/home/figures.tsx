import { dayOf, startOfDay } from '#shared/days.ts';
import { useToday } from '../ui/time.tsx';
import styles from './home.module.css';

interface FiguresProps {
  chats: number;
  messages: number;
  days: Record<string, number>;
}

export function Figures({ chats, messages, days }: FiguresProps) {
  const today = useToday();
  const figures = {
    Chats: chats,
    Messages: messages,
    'Active days': Object.keys(days).length,
    'Days in a row': streak(days, today),
  };
  return (
    <dl className={styles.figures}>
      {Object.entries(figures).map(([name, figure]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{figure.toLocaleString()}</dd>
        </div>
      ))}
    </dl>
  );
}

/** Today is not over, so having no chat yet does not end it. */
function streak(days: FiguresProps['days'], today: string): number {
  let back = 1;
  while (days[dayOf(startOfDay(today, -back))]) back++;
  return days[today] ? back : back - 1;
}
