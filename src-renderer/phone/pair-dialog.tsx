import { useEffect } from 'react';
import { renderSVG } from 'uqr';
import type { Invitation } from '#shared/api/phone.ts';
import { INVITATION_MINUTES } from '#shared/phone.ts';
import { perform, useOperation } from '../client/operations.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { copyText, toast } from '../ui/toast.ts';
import { Fingerprint } from './fingerprint.tsx';
import styles from './phone.module.css';

interface PairDialogProps {
  invitation: Invitation;
  shownAt: number;
  onClose: () => void;
}

export function PairDialog({
  invitation: { link, fingerprint, expiresAt },
  shownAt,
  onClose,
}: PairDialogProps) {
  const newcomer = useOperation('phone.status').data?.phones.find(
    ({ pairedAt }) => pairedAt >= shownAt,
  )?.name;

  useEffect(() => {
    const news = newcomer ? `${newcomer} is paired` : 'The pairing code has expired';
    const timer = setTimeout(
      () => {
        onClose();
        toast(news);
      },
      newcomer ? 0 : expiresAt - Date.now(),
    );
    return () => clearTimeout(timer);
  }, [newcomer, expiresAt, onClose]);

  function cancel() {
    onClose();
    void perform('phone.cancelInvitation', {});
  }
  return (
    <Dialog
      title="Open on your phone"
      onClose={cancel}
      closeLabel="Cancel"
      aside={
        <Button variant="quiet" onPress={() => copyText(link)}>
          Copy the link
        </Button>
      }
    >
      <p>
        Scan this with the camera of a phone that can reach {new URL(link).hostname}. It works once, for{' '}
        {INVITATION_MINUTES} minutes.
      </p>
      <img
        className={styles.code}
        alt="Pairing code"
        src={`data:image/svg+xml,${encodeURIComponent(renderSVG(link, { ecc: 'M', border: 4 }))}`}
      />
      {fingerprint && (
        <>
          <p className="muted">
            If the browser warns that it does not know the certificate, view its details, and go on only if
            its SHA-256 fingerprint is:
          </p>
          <Fingerprint value={fingerprint} />
        </>
      )}
    </Dialog>
  );
}
