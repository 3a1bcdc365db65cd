import { Argument } from 'commander';
import type { Command } from 'commander';
import type { ProviderSummary } from '#shared/api/assistant.ts';
import { PROVIDER_KINDS, PROVIDERS, recipientAt, WHAT_IS_SENT } from '#shared/assistant.ts';
import type { ProviderKind } from '#shared/assistant.ts';
import { AfterwordError } from '#shared/errors.ts';
import { count } from '#shared/text.ts';
import { positiveInteger } from '../arguments.ts';
import { call } from '../core.ts';
import { confirm, print, readSecret, report, tell } from '../terminal.ts';

interface Options {
  address?: string;
  key?: boolean;
  context?: number;
  timeout?: number;
  yes?: boolean;
  json?: boolean;
}

export function providerCommands(program: Command): void {
  const assistant = program.command('assistant').description('choose the model that answers questions');
  const forProvider = (name: string) =>
    assistant
      .command(name)
      .addArgument(new Argument('<provider>').choices(PROVIDER_KINDS))
      .option('--address <url>', 'where it listens, if not in its usual place')
      .option('--key', 'read an API key from a hidden prompt, or from stdin');

  assistant
    .command('status', { isDefault: true })
    .description('say which model answers')
    .option('--json', 'print JSON')
    .action(async (options: Options) => report(options, await call('assistant.provider'), describe));
  forProvider('use')
    .description('send questions to this model')
    .argument('<model>')
    .option('--context <tokens>', "the size of the model's context", positiveInteger)
    .option('--timeout <seconds>', 'how long the model may stay silent', positiveInteger)
    .option('--yes', 'do not ask first')
    .action(use);
  forProvider('models')
    .description("list a provider's models")
    .option('--json', 'print JSON')
    .action(async (kind: ProviderKind, options: Options) =>
      report(options, await call('assistant.models', await endpointOf(kind, options)), (ids) =>
        ids.join('\n'),
      ),
    );
  assistant
    .command('test')
    .description('check that the model replies')
    .action(async () => {
      const provider = await call('assistant.provider');
      if (!provider) throw new AfterwordError('failed', describe(provider));
      await call('assistant.test', provider);
      await print(`${provider.model} replied.`);
    });
  assistant
    .command('off')
    .description('forget the model and its key')
    .action(() => call('assistant.setProvider', { provider: null }));
}

async function endpointOf(kind: ProviderKind, { address = PROVIDERS[kind].address, key }: Options) {
  if (!address) throw new AfterwordError('invalid-input', 'Add --address, such as https://example.com/v1.');
  return { kind, address, key: key ? await readSecret('API key') : undefined };
}

async function use(kind: ProviderKind, model: string, options: Options): Promise<void> {
  const endpoint = await endpointOf(kind, options);
  tell([`With each question, this goes to ${recipientAt(endpoint.address)}:`, ...WHAT_IS_SENT].join('\n- '));
  await confirm(options, `Use ${model}?`);
  const { context: contextTokens, timeout: timeoutSeconds } = options;
  await call('assistant.setProvider', { provider: { ...endpoint, model, contextTokens, timeoutSeconds } });
  await print(describe(await call('assistant.provider')));
}

function describe(provider: ProviderSummary | null): string {
  if (!provider) return 'No model is set up.';
  const { model, address, contextTokens, hasKey } = provider;
  return `${model} answers at ${address}, with ${count(contextTokens, 'token')} of context and ${hasKey ? 'a' : 'no'} key.`;
}
