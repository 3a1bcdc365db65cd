import { KeyObject } from 'node:crypto';
import 'reflect-metadata';
import { isIP } from 'node:net';
import * as x509 from '@peculiar/x509';
import { DAY_MS } from '#shared/days.ts';

/** Apple's systems refuse a certificate that lasts over 825 days. */
const LIFE_DAYS = 820;
const ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };

/** A certificate for one host name or address. It is no authority, so trusting it vouches for nothing else. */
export async function selfSigned(name: string, now: number): Promise<{ cert: string; key: string }> {
  const keys = await crypto.subtle.generateKey(ALGORITHM, true, ['sign', 'verify']);
  const certificate = await x509.X509CertificateGenerator.createSelfSigned({
    name: 'CN=Afterword',
    keys,
    signingAlgorithm: ALGORITHM,
    notBefore: new Date(now - DAY_MS), // The phone's clock may be behind.
    notAfter: new Date(now + LIFE_DAYS * DAY_MS),
    extensions: [
      new x509.SubjectAlternativeNameExtension([{ type: isIP(name) ? 'ip' : 'dns', value: name }]),
      new x509.BasicConstraintsExtension(false, undefined, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
      new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
    ],
  });
  return {
    cert: certificate.toString('pem'),
    key: KeyObject.from(keys.privateKey).export({ type: 'pkcs8', format: 'pem' }).toString(),
  };
}
