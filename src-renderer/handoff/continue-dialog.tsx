import { useMutation } from '@tanstack/react-query';
import { Copy } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import type { Continuation, HandoffPreview } from '#shared/api/handoff.ts';
import type { Input } from '#shared/api/index.ts';
import { BUDGET } from '#shared/handoff.ts';
import { AGENT_NAMES } from '#shared/model.ts';
import type { AgentId, ChatSummary } from '#shared/model.ts';
import { call } from '../client/client.ts';
import { useCommand, useOperation } from '../client/operations.ts';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Loaded } from '../ui/states.tsx';
import { copyText } from '../ui/toast.ts';
import { ContentsView } from './contents-view.tsx';
import type { Choices } from './contents-view.tsx';
import { MissingAgent, MissingFolder } from './obstacles.tsx';
import styles from './handoff.module.css';

interface ContinueDialogProps {
  chat: ChatSummary;
  agent: AgentId;
  onClose: () => void;
}

export function ContinueDialog({ chat, agent, onClose }: ContinueDialogProps) {
  const [choices, setChoices] = useState<Choices>({ budget: BUDGET.usual, without: [] });
  const [folder, setFolder] = useState<string>();
  const request = { chat: chat.id, agent, folder, ...choices };
  const enabled = useCaughtUp(chat.id);
  const preview = useOperation('handoff.preview', request, { enabled, live: false, keepPrevious: true });
  const presence = useOperation('handoff.installed', { agent }, { live: false });
  const { continuation, proceed } = useContinuation(
    { ...request, movedRoot: presence.data?.movedRoot, previewed: preview.data?.contents?.digest },
    { onOpened: onClose, onRefused: preview.refetch },
  );
  const isPasted = preview.data?.isPasted === true;
  // Not while it works: a button that is disabled loses the focus, and Escape with it.
  const isReady = preview.data?.folderExists === true && !preview.isPlaceholderData && !presence.isPending;

  return (
    <Dialog
      wide
      title={`Continue in ${AGENT_NAMES[agent]}`}
      error={proceed.error}
      onClose={onClose}
      closeLabel={continuation ? 'Close' : 'Cancel'}
      aside={
        <>
          {isPasted && (
            <Button icon={Copy} isDisabled={!isReady} onPress={() => proceed.mutate('prompt')}>
              Copy prompt
            </Button>
          )}
          <Button icon={Copy} isDisabled={!isReady} onPress={() => proceed.mutate('copy')}>
            Copy command
          </Button>
        </>
      }
      action={{
        label: isPasted ? 'Copy prompt and open' : 'Open in terminal',
        run: () => proceed.mutate('terminal'),
        isPending: proceed.isPending && proceed.variables === 'terminal',
        isDisabled: !isReady || presence.data?.installed === false,
      }}
    >
      {presence.data?.installed === false && (
        <MissingAgent
          agent={agent}
          installCommand={presence.data.installCommand}
          needsFolder={preview.data?.folderExists === false}
          onRetry={presence.refetch}
        />
      )}
      {continuation ? (
        <>
          <p>Run this in a terminal{isPasted ? ', then paste the prompt' : ' to go on with the chat'}.</p>
          <code className={styles.line}>{continuation.command}</code>
        </>
      ) : (
        <Loaded query={preview}>
          {(data) => (
            <>
              {!data.folderExists && <MissingFolder folder={data.folder} onChoose={setFolder} />}
              {data.branchWarning && <Banner tone="warning">{data.branchWarning}</Banner>}
              <Introduction agent={agent} preview={data} />
              {data.contents && (
                <ContentsView contents={data.contents} choices={choices} onChange={setChoices} />
              )}
            </>
          )}
        </Loaded>
      )}
    </Dialog>
  );
}

/** True once import has taken in the chat's latest turn, or has failed to. */
function useCaughtUp(chat: string): boolean {
  const { mutate, isSuccess, isError } = useCommand('handoff.catchUp', { showsError: true });
  useEffect(() => mutate({ chat }), [mutate, chat]);
  return isSuccess || isError;
}

/** However often the user tries, one session is written. */
function useContinuation(
  request: Input<'handoff.continue'>,
  { onOpened, onRefused }: Record<'onOpened' | 'onRefused', () => unknown>,
) {
  const write = useCommand('handoff.continue', { showsError: true });
  const writing = useRef<Promise<Continuation>>(undefined);
  function writeOnce(): Promise<Continuation> {
    return (writing.current ??= write.mutateAsync(request).catch((error: unknown) => {
      writing.current = undefined;
      onRefused();
      throw error;
    }));
  }
  const proceed = useMutation({
    async mutationFn(way: 'terminal' | 'copy' | 'prompt') {
      const { sessionId, command, firstPrompt } = await writeOnce();
      if (way === 'copy') return copyText(command, 'Command copied');
      if (firstPrompt) copyText(firstPrompt, 'Prompt copied');
      if (way === 'prompt') return;
      await call('handoff.openTerminal', { sessionId });
      onOpened();
    },
  });
  return { continuation: write.data, proceed };
}

function Introduction({ agent, preview }: { agent: AgentId; preview: HandoffPreview }) {
  const place = preview.folderExists && (
    <>
      {' in '}
      <code className={styles.folder}>{preview.folder}</code>
    </>
  );
  if (preview.isPasted)
    return (
      <p>
        {AGENT_NAMES[agent]} starts afresh{place}. Paste these messages as its first prompt, secrets removed.
      </p>
    );
  return preview.contents ? (
    <p>
      {AGENT_NAMES[agent]} gets a new session{place} with these messages, secrets removed. The original is
      kept.
    </p>
  ) : (
    <p>
      {AGENT_NAMES[agent]} resumes its own session{place}, just where it stopped.
    </p>
  );
}
