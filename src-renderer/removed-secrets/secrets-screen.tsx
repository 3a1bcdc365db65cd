import { useVirtualizer } from '@tanstack/react-virtual';
import { Eraser, ShieldCheck } from 'lucide-react';
import { useRef, useState } from 'react';
import type { RemovedSecret } from '#shared/api/removed-secrets.ts';
import { holderOf } from '#shared/removed-secrets.ts';
import { count } from '#shared/text.ts';
import { useOperation } from '../client/operations.ts';
import { askToForget } from '../erasure/ask.tsx';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { Checkbox } from '../ui/choices.tsx';
import { Page } from '../ui/layout.tsx';
import { EmptyState, Loaded } from '../ui/states.tsx';
import { SecretRow } from './secret-row.tsx';
import { SuspectsDialog } from './suspects.tsx';
import styles from './secrets.module.css';

const ROW_HEIGHT = 62;

export function SecretsScreen() {
  const secrets = useOperation('secrets.list');
  const scan = useOperation('secrets.scanOutput', {}, { live: false });
  return (
    <Page
      fill
      title="Secrets"
      actions={
        <Button variant="quiet" icon={Eraser} onPress={() => askToForget('')}>
          Remove a text everywhere…
        </Button>
      }
    >
      <SuspectsNotice />
      <Loaded query={secrets}>
        {(all) =>
          all.length > 0 ? (
            <Secrets all={all} />
          ) : (
            <EmptyState
              icon={ShieldCheck}
              title={scan.isPending ? 'Looking through tool output…' : 'No secrets were found'}
            >
              Keys and passwords are removed before a chat is stored. Any that turn up are listed here, so
              that you can rotate them.
            </EmptyState>
          )
        }
      </Loaded>
    </Page>
  );
}

function SuspectsNotice() {
  const waiting = useOperation('secrets.suspects').data?.length ?? 0;
  const [isOpen, setIsOpen] = useState(false);
  return (
    <>
      {waiting > 0 && (
        <div className={styles.notice}>
          <Banner
            tone="warning"
            actions={
              <Button size="small" onPress={() => setIsOpen(true)}>
                Review…
              </Button>
            }
          >
            Newer rules find possible secrets in {count(waiting, 'stored message')}. Agents and models do not
            see {waiting === 1 ? 'it' : 'them'} until you decide.
          </Banner>
        </div>
      )}
      {isOpen && <SuspectsDialog onClose={() => setIsOpen(false)} />}
    </>
  );
}

function Secrets({ all }: { all: RemovedSecret[] }) {
  const [hidesRotated, setHidesRotated] = useState(false);
  const open = all.filter(({ rotated }) => !rotated);
  const shown = hidesRotated ? open : all;
  const scroller = useRef<HTMLDivElement>(null);
  const rows = useVirtualizer({
    count: shown.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 8,
  });

  return (
    <div ref={scroller} className={styles.scroller}>
      <div className={styles.column}>
        <header className={styles.summary}>
          <h2 aria-live="polite">
            {open.length > 0 ? `${count(open.length, 'secret')} to rotate` : 'All are rotated'}
          </h2>
          <Checkbox isSelected={hidesRotated} onChange={setHidesRotated}>
            Hide rotated
          </Checkbox>
          <p className="muted">
            Afterword does not keep these values, but the agent and its model saw them. Rotate each one, then
            tick it off.
          </p>
        </header>
        <ul aria-label="Removed secrets" className={styles.list} style={{ height: rows.getTotalSize() }}>
          {rows.getVirtualItems().map(({ index, start, size }) => {
            const secret = shown[index];
            return (
              secret && (
                <li
                  key={
                    'seen' in secret
                      ? secret.seen
                      : `${holderOf(secret)} ${secret.kind} ${'deletedFrom' in secret}`
                  }
                  style={{ top: start, height: size }}
                >
                  <SecretRow {...secret} />
                </li>
              )
            );
          })}
        </ul>
      </div>
    </div>
  );
}
