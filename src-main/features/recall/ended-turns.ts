import { setTimeout as sleep } from 'node:timers/promises';
import type { Call, Input } from '#shared/api/index.ts';
import type { Lifetime } from '../../platform/host/lifetime.ts';

type Session = Input<'import.session'>;

/** An agent writes the end of a turn only after its Stop hooks have returned, and the user's own may be slow. */
const FIRST_LOOK_MS = 120;
const SECOND_LOOK_MS = 2_000;
const LONGEST_WAIT_MS = 300;

/** Prompts the import of each session whose turn has ended. The text itself always comes from the agent's file. */
export class EndedTurns {
  readonly #call: Call;
  readonly #lifetime: Lifetime;
  readonly #arriving = new Set<{ sessionId: string; arrived: Promise<unknown> }>();

  constructor(call: Call, lifetime: Lifetime) {
    this.#call = call;
    this.#lifetime = lifetime;
  }

  add(session: Session): void {
    const look = () => this.#call('import.session', session).catch(() => {});
    const first = this.#lifetime.busyWith(() => sleep(FIRST_LOOK_MS).then(look));
    setTimeout(() => void look(), SECOND_LOOK_MS).unref();

    const turn = { ...session, arrived: Promise.race([first, sleep(LONGEST_WAIT_MS, null, { ref: false })]) };
    this.#arriving.add(turn);
    void turn.arrived.then(() => this.#arriving.delete(turn));
  }

  /** Lets a prompt that follows another session's turn at once, as in a script, find what was said there. */
  async justEndedElsewhere(sessionId: string | undefined): Promise<void> {
    const others = [...this.#arriving].filter((turn) => turn.sessionId !== sessionId);
    await Promise.all(others.map(({ arrived }) => arrived));
  }
}
