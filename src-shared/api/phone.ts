import { z } from 'zod';
import { command, OWNER, query, returns } from './operation.ts';

const Origin = z
  .url({ abort: true, error: 'It must be an https:// address.' })
  .regex(/^https:\/\/[^/\\?#@]+\/?$/i, 'It must be an https:// address with no path.');

const Tls = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('generated') }),
  z.object({ kind: z.literal('own'), certificateFile: z.string().min(1), keyFile: z.string().min(1) }),
  z.object({ kind: z.literal('proxy') }),
]);

/** How phones reach this computer. */
const PhoneAccess = z.object({
  /** To listen on. */
  address: z.union([z.ipv4(), z.ipv6()], 'It must be an IP address of this computer.'),
  port: z.int().min(1).max(65_535),
  /** What a phone opens, if that is not the address and port. */
  url: Origin.optional(),
  tls: Tls,
});
export type PhoneAccess = z.infer<typeof PhoneAccess>;

export interface PairedPhone {
  id: string;
  name: string;
  pairedAt: number;
  /** When it last opened the page. */
  seenAt: number;
}

/** `waiting` is switched on, with neither the app nor `serve` running. */
export type PhoneService =
  | { state: 'off' }
  | { state: 'waiting' }
  | { state: 'failed'; cause: string }
  | { state: 'serving'; url: string; fingerprint: string | null };

export interface PhoneStatus {
  service: PhoneService;
  /** As last chosen. */
  access: PhoneAccess | null;
  /** This computer's addresses on private networks, the likeliest first. */
  addresses: string[];
  phones: PairedPhone[];
}

export interface Invitation {
  link: string;
  /** Of the certificate, unless a proxy has it. */
  fingerprint: string | null;
  expiresAt: number;
}

export interface SavedPhoneState {
  enabled: boolean;
  access: PhoneAccess | null;
  /** The generated certificate and its key, as PEM. */
  credentials: { cert: string; key: string } | null;
  phones: (PairedPhone & { tokenHash: string })[];
}

const byOwner = { callers: OWNER, on: 'host' } as const;

export const phoneOperations = {
  'phone.status': query({
    summary: 'Say whether phones are served, where, and which are paired.',
    input: z.object({}),
    output: returns<PhoneStatus>(),
    ...byOwner,
  }),
  'phone.switchOn': command({
    summary: 'Serve paired phones. With nothing given, as last time; otherwise the rest takes its default.',
    input: PhoneAccess.partial(),
    output: returns<PhoneService>(),
    ...byOwner,
  }),
  'phone.switchOff': command({
    summary: 'Close the port. Phones stay paired.',
    input: z.object({}),
    ...byOwner,
  }),
  'phone.invite': command({
    summary: 'Make a link that pairs one phone, in place of any earlier link.',
    input: z.object({}),
    output: returns<Invitation>(),
    ...byOwner,
  }),
  'phone.cancelInvitation': command({
    summary: 'Make the pairing link useless.',
    input: z.object({}),
    ...byOwner,
  }),
  'phone.revoke': command({
    summary: 'Shut a phone out at once.',
    input: z.object({ phone: z.string() }),
    ...byOwner,
  }),
  'phone.load': query({
    summary: 'Read what the workspace keeps for serving phones.',
    input: z.object({}),
    output: returns<SavedPhoneState>(),
    callers: [],
    on: 'writer',
  }),
  'phone.save': command({
    summary: 'Replace what the workspace keeps for serving phones.',
    input: z.custom<SavedPhoneState>(),
    callers: [],
  }),
};
