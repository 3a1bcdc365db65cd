import { hash, randomBytes } from 'node:crypto';
import { INVITATION_MINUTES } from '#shared/phone.ts';

export function newSecret(bytes: number): string {
  return randomBytes(bytes).toString('base64url');
}

/** Secrets are kept and compared only as hashes, so neither a copy nor a timing gives one away. */
export function hashOf(secret: string): string {
  return hash('sha256', secret);
}

/** The one code that can pair a phone. It lives in memory only. */
export class PairingCode {
  #open: { codeHash: string; expiresAt: number } | undefined;

  issue(now = Date.now()): { code: string; expiresAt: number } {
    const code = newSecret(16);
    const expiresAt = now + INVITATION_MINUTES * 60_000;
    this.#open = { codeHash: hashOf(code), expiresAt };
    return { code, expiresAt };
  }

  redeem(code: string, now = Date.now()): boolean {
    if (this.#open?.codeHash !== hashOf(code) || now >= this.#open.expiresAt) return false;
    this.cancel();
    return true;
  }

  cancel(): void {
    this.#open = undefined;
  }
}
