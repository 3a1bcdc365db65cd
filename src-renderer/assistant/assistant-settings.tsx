import { useState } from 'react';
import type { ProviderSummary } from '#shared/api/assistant.ts';
import { PROVIDER_KINDS, PROVIDERS, recipientAt, WHAT_IS_SENT } from '#shared/assistant.ts';
import type { ProviderKind } from '#shared/assistant.ts';
import { perform, useCommand, useOperation } from '../client/operations.ts';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { Row, Section } from '../ui/layout.tsx';
import { Select } from '../ui/select.tsx';
import { Loaded } from '../ui/states.tsx';
import { TextField } from '../ui/text-field.tsx';
import { toast } from '../ui/toast.ts';
import styles from './assistant.module.css';

const KINDS = PROVIDER_KINDS.map((value) => ({ value, label: PROVIDERS[value].name }));

/** Settings → Assistant. */
export function AssistantSettings() {
  return (
    <Loaded query={useOperation('assistant.provider')}>
      {(saved) => (
        <>
          <Section title="In use">
            {saved ? (
              <Row label={saved.model} description={`Answers through ${recipientAt(saved.address)}.`}>
                <Button onPress={() => perform('assistant.setProvider', { provider: null })}>Turn off</Button>
              </Row>
            ) : (
              <Row label="No model" description="Ask shows the best passages, and sends nothing anywhere." />
            )}
          </Section>
          <ProviderForm key={JSON.stringify(saved)} saved={saved} />
        </>
      )}
    </Loaded>
  );
}

function draftFor(kind: ProviderKind, saved: ProviderSummary | null) {
  const { address, contextTokens, model } = saved?.kind === kind ? saved : { ...PROVIDERS[kind], model: '' };
  return { kind, address: address as string, key: '', model, context: String(contextTokens) };
}

function ProviderForm({ saved }: { saved: ProviderSummary | null }) {
  const [draft, setDraft] = useState(draftFor(saved?.kind ?? 'ollama', saved));
  const listing = useCommand('assistant.models', { showsError: true });
  const testing = useCommand('assistant.test', { showsError: true });
  const saving = useCommand('assistant.setProvider', { showsError: true });
  const { kind, address, key, model, context } = draft;
  const endpoint = { kind, address: address.trim(), key: key || undefined };
  const provider = {
    ...endpoint,
    model,
    contextTokens: Number(context.replace(/[,\s]/g, '')),
    timeoutSeconds: saved?.timeoutSeconds,
  };
  const isIncomplete = !address.trim() || !model.trim();
  const error = saving.error ?? testing.error ?? listing.error;

  function change(fields: Partial<typeof draft>) {
    setDraft({ ...draft, ...fields });
    testing.reset();
    saving.reset();
    if (listing.isError || fields.address !== undefined) listing.reset();
  }

  return (
    <>
      <Section title="Model" description="With a model on this computer, your history never leaves it.">
        <div className={styles.form}>
          <Select
            label="Provider"
            options={KINDS}
            value={kind}
            onChange={(next) => change(draftFor(next, saved))}
          />
          <TextField
            label="Address"
            placeholder="https://example.com/v1"
            value={address}
            onChange={(address) => change({ address })}
          />
          <TextField
            label="API key"
            type="password"
            placeholder={saved?.hasKey && saved.address === address ? 'Saved' : 'None'}
            description="Kept in the encrypted workspace."
            value={key}
            onChange={(key) => change({ key })}
          />
          <TextField
            label="Context size"
            inputMode="numeric"
            description="In tokens. Requests stay within it."
            value={context}
            onChange={(context) => change({ context })}
          />
          <TextField label="Model name" value={model} onChange={(model) => change({ model })} />
          <div className={styles.models}>
            {listing.data?.length ? (
              <Select
                label="Available models"
                options={listing.data.map((value) => ({ value, label: value }))}
                value={model}
                onChange={(model) => change({ model })}
              />
            ) : (
              <Button
                isDisabled={!address.trim()}
                isPending={listing.isPending}
                onPress={() => listing.mutate(endpoint)}
              >
                {listing.data ? 'No models. List again' : 'List models'}
              </Button>
            )}
          </div>
        </div>
      </Section>
      <Section
        title="What it receives"
        description={`With each question, this goes to ${recipientAt(address.trim())}.`}
      >
        <div>
          <ul className={styles.disclosure}>
            {WHAT_IS_SENT.map((line) => (
              <li key={line}>{line}</li>
            ))}
          </ul>
        </div>
        <div className={styles.confirm}>
          {error && <Banner tone="danger">{error.message}</Banner>}
          {testing.isSuccess && <Banner tone="success">{model} replied.</Banner>}
          <Button
            isDisabled={isIncomplete}
            isPending={testing.isPending}
            onPress={() => testing.mutate(provider)}
          >
            Test connection
          </Button>
          <Button
            variant="primary"
            isDisabled={isIncomplete}
            isPending={saving.isPending}
            onPress={() => saving.mutate({ provider }, { onSuccess: () => toast(`${model} will answer`) })}
          >
            Use this model
          </Button>
        </div>
      </Section>
    </>
  );
}
