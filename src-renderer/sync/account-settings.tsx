/** Settings → Account. */
export function AccountSettings() {
  return null;
}
