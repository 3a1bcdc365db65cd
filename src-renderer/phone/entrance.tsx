import { CloudOff, QrCode, ShieldOff, Smartphone } from 'lucide-react';
import { useEffect, useState } from 'react';
import type { FormEvent } from 'react';
import { messageOf } from '#shared/errors.ts';
import { LONGEST_PHONE_NAME } from '#shared/phone.ts';
import type { PairingState } from '#shared/phone.ts';
import { postToComputer } from '../client/http.ts';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { EmptyState } from '../ui/states.tsx';
import { TextField } from '../ui/text-field.tsx';
import styles from './phone.module.css';

const LOOK_AGAIN_MS = 2000;
const HOW_TO_PAIR =
  'On your computer, open Settings → Phone or run “afterword phone pair”, and scan the code.';

const NOTICES = {
  unpaired: { icon: QrCode, title: 'This phone is not paired', children: HOW_TO_PAIR },
  revoked: {
    icon: ShieldOff,
    title: "This phone's access has ended",
    children: `You can pair it again. ${HOW_TO_PAIR}`,
  },
  unreachable: {
    icon: CloudOff,
    title: 'Your computer does not answer',
    children: 'Is Afterword running on it?',
  },
};

const code = location.hash.slice(1);
history.replaceState(history.state, '', location.pathname);
// A code that is opened in this same tab changes only the fragment.
addEventListener('hashchange', () => location.hash && location.reload());

/** All that a phone shows until it is paired. */
export function Entrance({ onEnter }: { onEnter: () => void }) {
  const [standing, setStanding] = useState<keyof typeof NOTICES>();

  useEffect(() => {
    async function knock(): Promise<void> {
      const found = await postToComputer<PairingState>('/visit', {}).catch(() => 'unreachable' as const);
      if (found === 'paired') return onEnter();
      setStanding(found);
      if (found === 'unreachable') setTimeout(knock, LOOK_AGAIN_MS);
    }
    void knock();
  }, [onEnter]);

  const canPair = code && (standing === 'unpaired' || standing === 'revoked');
  return (
    <main className={styles.entrance}>
      {canPair ? <Pair onPaired={onEnter} /> : standing && <EmptyState {...NOTICES[standing]} />}
    </main>
  );
}

/** It waits for a tap, so that a scanner's preview of the link does not use the code up. */
function Pair({ onPaired }: { onPaired: () => void }) {
  const [name, setName] = useState(/iPhone|iPad|Android/.exec(navigator.userAgent)?.[0] ?? 'Phone');
  const [isPending, setPending] = useState(false);
  const [error, setError] = useState<string>();

  function submit(event: FormEvent) {
    event.preventDefault();
    if (isPending) return;
    setPending(true);
    postToComputer('/pair', { code, name }).then(onPaired, (failure: unknown) => {
      setError(messageOf(failure));
      setPending(false);
    });
  }
  return (
    <>
      <EmptyState icon={Smartphone} title="Pair with Afterword">
        This browser will be able to read and search your chats, ask about them, and delete messages.
      </EmptyState>
      <form onSubmit={submit}>
        <TextField
          label="Name of this phone"
          value={name}
          onChange={setName}
          maxLength={LONGEST_PHONE_NAME}
        />
        {error && <Banner tone="danger">{error}</Banner>}
        <Button type="submit" variant="primary" isPending={isPending} isDisabled={!name.trim()}>
          Pair this phone
        </Button>
      </form>
    </>
  );
}
