import type { AgentHealth } from '#shared/api/import.ts';
import { SKIP_REASONS } from '#shared/import-labels.ts';
import type { SkipReason } from '#shared/import-labels.ts';
import { AGENT_NAMES } from '#shared/model.ts';
import { count } from '#shared/text.ts';
import { useOperation } from '../client/operations.ts';
import { Row, Section } from '../ui/layout.tsx';
import { Badge, SourceIcon } from '../ui/marks.tsx';
import { RelativeTime } from '../ui/time.tsx';
import { ProblemList } from './problem-list.tsx';
import styles from './agents.module.css';

export function ImportHealth() {
  const { data = [] } = useOperation('import.health');
  const agents = data.filter(({ enabled, imported }) => enabled || imported > 0);
  if (agents.length === 0) return null;
  return (
    <Section title="Import health">
      {agents.map((health) => (
        <Health key={health.id} health={health} />
      ))}
    </Section>
  );
}

function Health({ health }: { health: AgentHealth }) {
  const { id, enabled, found, imported, unreadable, waiting, rescued, unknownRecords, problems, lastReadAt } =
    health;
  const skipped = Object.entries(health.skipped).filter(([, sessions]) => sessions > 0);
  const figures = {
    ...(enabled && { Found: found }),
    Imported: imported,
    ...(enabled && { Skipped: skipped.reduce((total, [, sessions]) => total + sessions, 0) }),
    ...(unreadable > 0 && { Unreadable: unreadable }),
    ...(waiting > 0 && { Waiting: waiting }),
    ...(rescued > 0 && { Rescued: rescued }),
  };
  const reasons = skipped.map(
    ([reason, sessions]) => `${SKIP_REASONS[reason as SkipReason]} (${sessions.toLocaleString()})`,
  );
  return (
    <div role="group" aria-label={AGENT_NAMES[id]} className={styles.health}>
      <Row
        label={
          <>
            <SourceIcon source={id} />
            {AGENT_NAMES[id]}
            {problems.length > 0 && <Badge tone="warning">{count(problems.length, 'problem')}</Badge>}
          </>
        }
        description={
          lastReadAt ? (
            <>
              Last read <RelativeTime at={lastReadAt} />
            </>
          ) : (
            'Nothing read yet'
          )
        }
      >
        <dl className={styles.figures}>
          {Object.entries(figures).map(([name, sessions]) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{sessions.toLocaleString()}</dd>
            </div>
          ))}
        </dl>
      </Row>
      {reasons.length > 0 && <p>Skipped: {reasons.join(', ')}.</p>}
      {unknownRecords > 0 && (
        <p>Passed over {count(unknownRecords, 'record')} of a kind that this version does not know.</p>
      )}
      <ProblemList problems={problems} />
    </div>
  );
}
