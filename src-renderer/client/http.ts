import { AfterwordError } from '#shared/errors.ts';

const SHUT_OUT = [401, 423];

/** A phone's way to the computer that serves it. */
export async function postToComputer<Answer>(path: string, body: unknown): Promise<Answer> {
  const response = await fetch(path, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(body),
    // Under the page's `no-referrer`, a browser may send "Origin: null".
    referrerPolicy: 'same-origin',
  }).catch(() => {
    throw new AfterwordError('unavailable', 'Your computer cannot be reached. Is Afterword running on it?');
  });
  // Starting afresh drops all chat text, and the entrance then says why.
  if (SHUT_OUT.includes(response.status)) location.reload();
  if (!response.ok) throw new AfterwordError('unavailable', (await response.text()) || response.statusText);
  return (await response.json()) as Answer;
}
