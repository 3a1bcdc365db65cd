import type { PhoneAccess, PhoneService } from '#shared/api/phone.ts';
import { messageOf } from '#shared/errors.ts';
import { hasLeft, originOf } from './access.ts';
import type { Doorkeeper } from './app.ts';
import { fingerprintOf } from './certificate.ts';
import type { ServerIdentity } from './certificate.ts';

/** The TCP port, and what to say of it. The web server is loaded only when it first opens. */
export class Port {
  service: PhoneService = { state: 'off' };

  readonly #keeper: Doorkeeper;
  #open: { setup: string; close: () => Promise<void> } | undefined;

  constructor(keeper: Doorkeeper) {
    this.#keeper = keeper;
  }

  /** Leaves connections alone if it is already open in just this way. A failure becomes its state. */
  async open(access: PhoneAccess, getCredentials: () => Promise<ServerIdentity | null>): Promise<void> {
    if (hasLeft(access)) {
      const cause = `This computer no longer has the address ${access.address}. Rejoin that network, or choose another address.`;
      return this.close({ state: 'failed', cause });
    }
    try {
      const credentials = await getCredentials();
      const setup = JSON.stringify([access, credentials?.cert]);
      if (this.#open?.setup === setup) return;
      await this.close(this.service);
      const { listen } = await import('./server.ts');
      this.#open = { setup, close: await listen(access, credentials, this.#keeper) };
      const fingerprint = credentials && fingerprintOf(credentials);
      this.service = { state: 'serving', url: originOf(access).origin, fingerprint };
    } catch (error) {
      await this.close({ state: 'failed', cause: messageOf(error) });
    }
  }

  async close(service: PhoneService): Promise<void> {
    const open = this.#open;
    this.#open = undefined;
    this.service = service;
    await open?.close();
  }
}
