/** Settings → Agents. */
export function AgentSettings() {
  return null;
}
