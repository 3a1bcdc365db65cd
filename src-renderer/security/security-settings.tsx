/** Settings → Security. */
export function SecuritySettings() {
  return null;
}
