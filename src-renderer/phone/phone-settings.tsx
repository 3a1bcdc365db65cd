/** Settings → Phone. */
export function PhoneSettings() {
  return null;
}
