import { randomBytes } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { Call } from '#shared/api/index.ts';
import type { Invitation, PhoneService, PhoneStatus, SavedPhoneState } from '#shared/api/phone.ts';
import { typed } from '#shared/api/rpc.ts';
import type { Invoke } from '#shared/api/rpc.ts';
import { AfterwordError } from '#shared/errors.ts';
import type { HostContext } from '../../features/contract/context.ts';
import { createQueue } from '../../platform/threads/queue.ts';
import { completeAccess, privateAddresses } from './access.ts';
import type { AccessChoice } from './access.ts';
import type { Doorkeeper } from './app.ts';
import { credentialsFor } from './certificate.ts';
import { hashOf, newSecret, PairingCode } from './pairing.ts';
import { Port } from './port.ts';

const NOT_SERVING = {
  off: 'Phone access is off. Switch it on in Settings → Phone, or with `afterword phone on`.',
  waiting: 'Phones are served by the app or by `afterword serve`. Start one, then pair.',
};

/** Who may come in, and the port that they come through. Only this changes what is saved, so it can keep a copy. */
export class Phones implements Doorkeeper {
  readonly code = new PairingCode();

  readonly #host: HostContext;
  readonly #call: Call;
  readonly #port = new Port(this);
  readonly #calls = new Set<{ phone: string; end: (reason: null) => void }>();
  #saved: SavedPhoneState | undefined;
  readonly #queue = createQueue();

  constructor(host: HostContext) {
    this.#host = host;
    this.#call = typed(host.invokeAs('host'));
  }

  get isOn(): boolean {
    return this.#saved?.enabled ?? false;
  }

  status(): Promise<PhoneStatus> {
    return this.#inTurn(({ access, phones }) => ({
      service: this.#port.service,
      access,
      addresses: privateAddresses(),
      phones: phones.map(({ id, name, pairedAt, seenAt }) => ({ id, name, pairedAt, seenAt })),
    }));
  }

  switchOn(choice: AccessChoice): Promise<PhoneService> {
    return this.#inTurn(async (saved) => {
      const isAsBefore = Object.values(choice).every((value) => value === undefined);
      const access = (isAsBefore && saved.access) || completeAccess(choice);
      if (access.tls.kind === 'own') await credentialsFor(access, null);
      await this.#adjustPort(await this.#save({ ...saved, enabled: true, access }));
      return this.#port.service;
    });
  }

  switchOff(): Promise<void> {
    return this.#inTurn((saved) => {
      this.code.cancel();
      return this.#withdraw({ ...saved, enabled: false });
    });
  }

  invite(): Promise<Invitation> {
    return this.#inTurn(() => {
      const { service } = this.#port;
      if (service.state !== 'serving')
        throw new AfterwordError(
          'unavailable',
          service.state === 'failed' ? service.cause : NOT_SERVING[service.state],
        );
      const { code, expiresAt } = this.code.issue();
      // A fragment is sent to no server, so no proxy logs it.
      return { link: `${service.url}/#${code}`, fingerprint: service.fingerprint, expiresAt };
    });
  }

  revoke(phone: string): Promise<void> {
    return this.#inTurn((saved) => {
      const phones = saved.phones.filter(({ id }) => id !== phone);
      if (phones.length === saved.phones.length)
        throw new AfterwordError('not-found', `No paired phone has the id ${phone}.`);
      return this.#withdraw({ ...saved, phones });
    });
  }

  /** Opens the port if it should be open, and takes up a renewed certificate. */
  refresh(): Promise<void> {
    return this.#inTurn((saved) => this.#adjustPort(saved));
  }

  /** For when the workspace closes. An open port stays, to tell phones why they get nothing. */
  forget(): void {
    this.#saved = undefined;
    this.code.cancel();
  }

  async stop(): Promise<void> {
    await this.#queue(() => {});
    await this.#port.close({ state: 'off' });
  }

  isLocked(): boolean {
    return !this.#saved || !this.#host.workspace.key;
  }

  identify(token: string): string | undefined {
    const tokenHash = hashOf(token);
    return this.#saved?.phones.find((phone) => phone.tokenHash === tokenHash)?.id;
  }

  async pair(code: string, name: string): Promise<string | undefined> {
    if (!this.code.redeem(code)) return undefined;
    const token = newSecret(32);
    const now = Date.now();
    const id = randomBytes(4).toString('hex');
    const phone = { id, name, pairedAt: now, seenAt: now, tokenHash: hashOf(token) };
    await this.#inTurn((saved) => this.#save({ ...saved, phones: [...saved.phones, phone] }));
    return token;
  }

  noteVisit(id: string): void {
    this.#inTurn((saved) => {
      const phones = saved.phones.map((phone) =>
        phone.id === id ? { ...phone, seenAt: Date.now() } : phone,
      );
      return this.#save({ ...saved, phones });
    }).catch(() => {}); // A read-only workspace can still be read.
  }

  invokeFor(phone: string): Invoke {
    return (name, input) => {
      const { promise: ended, resolve: end } = Promise.withResolvers<null>();
      const call = { phone, end };
      this.#calls.add(call);
      return Promise.race([this.#host.invokeAs('phone')(name, input), ended]).finally(() =>
        this.#calls.delete(call),
      );
    };
  }

  #inTurn<Result>(work: (saved: SavedPhoneState) => Result | Promise<Result>): Promise<Result> {
    return this.#queue(async () => work(this.#saved ?? (await this.#load())));
  }

  async #load(): Promise<SavedPhoneState> {
    const saved = (this.#saved = await this.#call('phone.load'));
    await this.#adjustPort(saved);
    return this.#saved ?? saved;
  }

  async #save(state: SavedPhoneState): Promise<SavedPhoneState> {
    await this.#call('phone.save', state);
    this.#saved &&= state;
    return state;
  }

  /** Takes access away first, so that a disk that cannot be written does not keep anyone in. */
  async #withdraw(state: SavedPhoneState): Promise<void> {
    this.#saved = state;
    for (const { phone, end } of this.#calls) if (!state.phones.some(({ id }) => id === phone)) end(null);
    if (!state.enabled) await this.#adjustPort(state);
    await this.#save(state);
  }

  async #adjustPort(saved: SavedPhoneState): Promise<void> {
    const { role, lifetime, changes } = this.#host;
    const { enabled, access } = saved;
    const before = this.#port.service;
    // A host that a hook or a command started was not asked to open a port.
    const mayListen = (role === 'app' || role === 'serve') && lifetime.running;
    if (!enabled || !access || !mayListen) await this.#port.close({ state: enabled ? 'waiting' : 'off' });
    else {
      await this.#port.open(access, async () => {
        const credentials = await credentialsFor(access, saved.credentials);
        if (access.tls.kind === 'generated' && credentials !== saved.credentials)
          await this.#save({ ...saved, credentials });
        return credentials;
      });
    }
    if (!isDeepStrictEqual(before, this.#port.service)) changes.announce();
  }
}
