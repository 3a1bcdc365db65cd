/** Settings → Shared memory. */
export function RecallSettings() {
  return null;
}
