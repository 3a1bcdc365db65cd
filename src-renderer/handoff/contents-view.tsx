import { useVirtualizer } from '@tanstack/react-virtual';
import { useRef } from 'react';
import type { Contents, PreviewRow } from '#shared/api/handoff.ts';
import { BUDGET, describeLeftOut, STORED_ONLY } from '#shared/handoff.ts';
import { count } from '#shared/text.ts';
import { Banner } from '../ui/banner.tsx';
import { Checkbox } from '../ui/choices.tsx';
import { Badge } from '../ui/marks.tsx';
import { Progress } from '../ui/progress.tsx';
import { Select } from '../ui/select.tsx';
import { placed } from '../ui/virtual.ts';
import styles from './handoff.module.css';

const BUDGETS = [20_000, 40_000, BUDGET.usual, 160_000, 500_000].map((tokens) => ({
  value: String(tokens),
  label: count(tokens, 'token'),
}));
const SPEAKERS = { summary: 'Summary', user: 'You', assistant: 'Agent', tools: 'Tools' };
const ROW_HEIGHT = 30;

export interface Choices {
  budget: number;
  without: string[];
}

interface ContentsProps {
  contents: Contents;
  choices: Choices;
  onChange: (choices: Choices) => void;
}

export function ContentsView({ contents, choices, onChange }: ContentsProps) {
  const { tokens, leftOut, storedOnly, rows } = contents;
  const { budget, without } = choices;
  return (
    <>
      {storedOnly && <Banner>{STORED_ONLY[storedOnly]}</Banner>}
      <PreviewRows rows={rows} without={without} onChange={(ids) => onChange({ budget, without: ids })} />
      <div className={styles.budget}>
        <Progress label="Share of the budget" value={tokens} max={budget} />
        <span>About {tokens.toLocaleString('en')} of</span>
        <Select
          hideLabel
          label="Budget"
          options={BUDGETS}
          value={String(budget)}
          onChange={(value) => onChange({ without, budget: Number(value) })}
        />
      </div>
      <p className={styles.leftOut}>
        {[...describeLeftOut(leftOut), 'Reasoning and images always stay behind.'].join(' ')}
      </p>
    </>
  );
}

interface RowsProps {
  rows: PreviewRow[];
  without: string[];
  onChange: (without: string[]) => void;
}

export function PreviewRows({ rows, without, onChange }: RowsProps) {
  const onTick = (id: string, isTicked: boolean) =>
    onChange(isTicked ? without.filter((other) => other !== id) : [...without, id]);
  const scroller = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 10,
  });
  return (
    <div ref={scroller} className={styles.rows} role="group" aria-label="Messages to take along">
      <div style={{ position: 'relative', height: list.getTotalSize() }}>
        {list.getVirtualItems().map((item) => {
          const row = rows[item.index];
          if (!row) return null;
          const isTicked = !without.includes(row.id);
          return (
            <div
              key={row.id}
              className={styles.row}
              style={placed(item)}
              data-role={row.role}
              data-ticked={isTicked}
            >
              <Checkbox isSelected={isTicked} onChange={(now) => onTick(row.id, now)}>
                <span className={styles.speaker}>{SPEAKERS[row.role]}</span>
                <span className={styles.text} title={row.text} dir="auto">
                  {row.text}
                </span>
                {row.state === 'shortened' && <Badge>Shortened</Badge>}
                <span className={styles.tokens}>{row.tokens > 0 && count(row.tokens, 'token')}</span>
              </Checkbox>
            </div>
          );
        })}
      </div>
    </div>
  );
}
