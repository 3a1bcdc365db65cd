/** Settings → Assistant. */
export function AssistantSettings() {
  return null;
}
