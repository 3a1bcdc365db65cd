export const HOOK_ROUTE = '/hook';

/** An event that no agent sends. The host answers with its process id, which shows that a hook gets through. */
export const PROBE_EVENT = 'AfterwordProbe';

/** A prompt may wait two seconds in all. */
export const HOOK_DEADLINES = {
  /** A session's first prompt runs two hooks, and a hung host holds up both. */
  runningHostMs: 900,
  /** For `afterword hook`, from the start of its process. It may have to start a host. */
  commandMs: 1_600,
  /** The first prompt may have waited for `SessionStart` already, so the two share the time. */
  sessionStartMs: 1_300,
  afterMissedStartMs: 450,
  /** For a command that hangs before it can set its own timer. */
  relayMs: 1_800,
};
