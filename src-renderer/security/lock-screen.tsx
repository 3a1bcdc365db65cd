/** All that the window shows while the workspace is locked. */
export function LockScreen() {
  return null;
}
