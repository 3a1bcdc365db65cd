import { CalendarRange, Copy, Sparkles } from 'lucide-react';
import { useState } from 'react';
import type { ReactNode } from 'react';
import type { ChatDigest, DigestRequest } from '#shared/api/digest.ts';
import { askedBeyondTitle, digestAsMarkdown, someOf } from '#shared/digest.ts';
import { inertMarkdown } from '#shared/inert-markdown.ts';
import { count } from '#shared/text.ts';
import { useOperation } from '../client/operations.ts';
import { openChat } from '../frame/navigation.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Page, Section } from '../ui/layout.tsx';
import { Markdown } from '../ui/markdown.tsx';
import { Badge, SourceIcon } from '../ui/marks.tsx';
import { openDialog } from '../ui/overlays.ts';
import { Select } from '../ui/select.tsx';
import { EmptyState, Loaded } from '../ui/states.tsx';
import { RelativeTime } from '../ui/time.tsx';
import { copyText } from '../ui/toast.ts';
import styles from './digest.module.css';

const PERIODS = [
  { value: 'today', label: 'Today' },
  { value: 'yesterday', label: 'Since yesterday' },
  { value: '7d', label: 'Past 7 days' },
  { value: '30d', label: 'Past 30 days' },
  { value: '90d', label: 'Past 90 days' },
  { value: '365d', label: 'Past year' },
];
/** No project's name begins with a space. */
const ALL = ' all';

export function DigestScreen() {
  const [since, setSince] = useState('7d');
  const [project, setProject] = useState(ALL);
  const request = { since, ...(project !== ALL && { project }) };
  const digest = useOperation('digest.get', request, { keepPrevious: true });
  const active = useOperation('digest.get', { since }, { keepPrevious: true }).data?.projects ?? [];
  const names = new Set([ALL, ...active.map(({ name }) => name), project]);
  const model = useOperation('assistant.model').data;
  const isEmpty = !digest.data?.projects.length;
  return (
    <Page title="Digest">
      <div className={styles.controls}>
        <Select hideLabel label="Time" options={PERIODS} value={since} onChange={setSince} />
        <Select
          hideLabel
          label="Project"
          options={Array.from(names, (value) => ({ value, label: value === ALL ? 'All projects' : value }))}
          value={project}
          onChange={setProject}
        />
        <Button
          icon={Copy}
          isDisabled={isEmpty}
          onPress={() => digest.data && copyText(digestAsMarkdown(digest.data))}
        >
          Copy as Markdown
        </Button>
        {model && (
          <Button
            icon={Sparkles}
            isDisabled={isEmpty}
            onPress={() =>
              openDialog((close) => <Polished request={request} model={model} onClose={close} />)
            }
          >
            Polish
          </Button>
        )}
      </div>
      <Loaded query={digest}>
        {({ projects, omitted }) => (
          <>
            {isEmpty && (
              <EmptyState icon={CalendarRange} title="No chat was active in that time">
                Choose a longer time above.
              </EmptyState>
            )}
            {projects.map(({ name, isPrivate, chats }) => (
              <Section key={name} title={name} actions={isPrivate && <Badge>Private</Badge>}>
                {chats.map((chat) => (
                  <ChatEntry key={chat.id} {...chat} />
                ))}
              </Section>
            ))}
            {omitted > 0 && <p className="muted">{count(omitted, 'older chat')} did not fit.</p>}
          </>
        )}
      </Loaded>
    </Page>
  );
}

function ChatEntry({
  id,
  title,
  source,
  updatedAt,
  asked,
  outcome,
  commits,
  pullRequests,
  files,
  leftOpen,
}: ChatDigest) {
  const leadingTo = (message: string, text: string) => (
    <button key={message + text} onClick={() => openChat({ chat: id, message })}>
      {text}
    </button>
  );
  const facts: [string, ReactNode[]][] = [
    ['Asked', askedBeyondTitle({ asked, title }).map(({ messageId, text }) => leadingTo(messageId, text))],
    ['Result', outcome ? [leadingTo(outcome.messageId, outcome.text)] : []],
    ['Pull requests', pullRequests.map(({ messageId, number }) => leadingTo(messageId, `#${number}`))],
    ['Commits', commits.map(({ messageId, hash, subject }) => leadingTo(messageId, `${hash} ${subject}`))],
    ['Files', files.length > 0 ? [someOf(files.map(({ path }) => path))] : []],
    ['Left open', leftOpen.map((text) => <p key={text}>{text}</p>)],
  ];
  return (
    <div className={styles.chat}>
      <h3>
        <SourceIcon source={source} />
        <button className="truncate" onClick={() => openChat({ chat: id })}>
          {title}
        </button>
        <RelativeTime at={updatedAt} className="muted" />
      </h3>
      <dl>
        {facts
          .filter(([, items]) => items.length > 0)
          .map(([name, items]) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{items}</dd>
            </div>
          ))}
      </dl>
    </div>
  );
}

function Polished({
  request,
  model,
  onClose,
}: {
  request: DigestRequest;
  model: string;
  onClose: () => void;
}) {
  const polished = useOperation('assistant.polish', request, { live: false });
  const copy = () => copyText(inertMarkdown(polished.data ?? ''));
  return (
    <Dialog
      wide
      title={`Polished by ${model}`}
      closeLabel="Close"
      onClose={onClose}
      action={{ label: 'Copy as Markdown', run: copy, isDisabled: !polished.data }}
    >
      <Loaded query={polished}>{(text) => <Markdown text={text} />}</Loaded>
    </Dialog>
  );
}
