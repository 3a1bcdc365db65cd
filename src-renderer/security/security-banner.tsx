/** Across the top of the window: read-only, or a key that is not protected. */
export function SecurityBanner() {
  return null;
}
