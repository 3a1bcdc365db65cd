import { useState } from 'react';
import type { MeaningStatus } from '#shared/api/meaning.ts';
import { describeDownload, describeMeaning } from '#shared/meaning.ts';
import { choosePath } from '../client/files.ts';
import { useCommand, useOperation } from '../client/operations.ts';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Row, Section } from '../ui/layout.tsx';
import { Progress } from '../ui/progress.tsx';
import { Loaded } from '../ui/states.tsx';

export function MeaningSettings() {
  return <Loaded query={useOperation('meaning.status')}>{(status) => <Meaning status={status} />}</Loaded>;
}

function Meaning({ status }: { status: MeaningStatus }) {
  const { state, model } = status;
  const enable = useCommand('meaning.enable', { showsError: true });
  const disable = useCommand('meaning.disable');
  const [isAsking, setAsking] = useState(false);
  const isUnusable = state === 'off' || state === 'broken';

  async function enableFromFolder() {
    const folder = await choosePath({ kind: 'folder', title: "The model's folder" });
    if (folder) enable.mutate({ folder });
  }

  function switchOff() {
    enable.reset();
    disable.mutate({}, { onSettled: () => setAsking(false) });
  }

  return (
    <>
      <Section
        title="Search by meaning"
        description="Finds “rate limit” when you remember “too many requests”, in many languages, and offers related chats."
      >
        <Row
          label={state === 'off' ? 'Off' : state === 'broken' ? 'Not working' : 'On'}
          description={<span role="status">{describeMeaning(status)}</span>}
        >
          {'fraction' in status && <Progress label="Progress" value={status.fraction} />}
          {state === 'downloading' && <Button onPress={switchOff}>Cancel</Button>}
          {model.folder && <Button onPress={() => setAsking(true)}>Switch off…</Button>}
        </Row>
        {isUnusable && (
          <Row label="Download the model" description={describeDownload(model)}>
            <Button variant="primary" isPending={enable.isPending} onPress={() => enable.mutate({})}>
              Download and switch on
            </Button>
          </Row>
        )}
        {isUnusable ? (
          <Row
            label="Use a copy that you have"
            description="A folder with the model's files. Nothing is downloaded."
          >
            <Button onPress={() => void enableFromFolder()}>Choose a folder…</Button>
          </Row>
        ) : (
          <Row label="Model" description={model.folder ?? model.source} />
        )}
      </Section>
      {enable.error && <Banner tone="danger">{enable.error.message}</Banner>}
      {isAsking && (
        <Dialog
          title="Switch search by meaning off?"
          onClose={() => setAsking(false)}
          action={{ label: 'Switch off', isPending: disable.isPending, run: switchOff }}
        >
          The downloaded model and what it has learnt of your history are removed. Your chats stay as they
          are.
        </Dialog>
      )}
    </>
  );
}
