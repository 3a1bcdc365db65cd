/** A line at the foot of the sidebar. */
export function ImportStatus() {
  return null;
}
