import { createPrivateKey, X509Certificate } from 'node:crypto';
import fs from 'node:fs/promises';
import { isIP } from 'node:net';
import type { PhoneAccess, SavedPhoneState } from '#shared/api/phone.ts';
import { DAY_MS } from '#shared/days.ts';
import { AfterwordError, codeOf } from '#shared/errors.ts';
import { originOf } from './access.ts';

export type ServerIdentity = NonNullable<SavedPhoneState['credentials']>;

const RENEW_WITHIN_MS = 30 * DAY_MS;

/** What to serve with: nothing behind a proxy, and the generated certificate for as long as it fits. */
export async function credentialsFor(
  access: PhoneAccess,
  generated: ServerIdentity | null,
  now = Date.now(),
): Promise<ServerIdentity | null> {
  const { tls } = access;
  if (tls.kind === 'proxy') return null;
  const name = originOf(access).hostname.replace(/^\[|\]$/g, '');
  if (tls.kind === 'own') {
    const certificate = await readPem(tls.certificateFile, 'certificate', (pem) => new X509Certificate(pem));
    const key = await readPem(tls.keyFile, 'private key without a passphrase', createPrivateKey);
    const fault = certificate.parsed.checkPrivateKey(key.parsed)
      ? faultOf(certificate.parsed, name, now)
      : `does not belong to the key in ${tls.keyFile}`;
    if (fault) throw new AfterwordError('invalid-input', `The certificate ${tls.certificateFile} ${fault}.`);
    return { cert: certificate.pem, key: key.pem };
  }
  if (generated && !faultOf(new X509Certificate(generated.cert), name, now + RENEW_WITHIN_MS))
    return generated;
  const { selfSigned } = await import('./self-signed.ts');
  return selfSigned(name, now);
}

/** SHA-256, as browsers show it. */
export function fingerprintOf({ cert }: ServerIdentity): string {
  return new X509Certificate(cert).fingerprint256;
}

function faultOf(certificate: X509Certificate, name: string, at: number): string | undefined {
  if (!(isIP(name) ? certificate.checkIP(name) : certificate.checkHost(name)))
    return `is not for ${name}. Give the https:// address that it is for`;
  return certificate.validToDate.getTime() < at ? 'has expired' : undefined;
}

async function readPem<Parsed>(file: string, kind: string, parse: (pem: string) => Parsed) {
  const pem = await fs.readFile(file, 'utf8').catch((error: unknown) => {
    throw new AfterwordError('invalid-input', `${file} cannot be read (${codeOf(error)}).`);
  });
  try {
    return { pem, parsed: parse(pem) };
  } catch {
    throw new AfterwordError('invalid-input', `${file} holds no ${kind} in PEM form.`);
  }
}
