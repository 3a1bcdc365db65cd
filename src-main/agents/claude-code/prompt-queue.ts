import type { Prompt } from './prompts.ts';

interface Queued {
  /** Undefined for what the agent queues for itself. */
  prompt: Prompt | undefined;
  at: number | undefined;
  turnsWaited: number;
}

/** In 2.0, `enqueue` and then a bare `remove` is the only trace of a prompt typed while the agent worked. */
export class PromptQueue {
  #waiting: Queued[] = [];
  #absorbed: Queued[] = [];

  get isEmpty(): boolean {
    return this.#waiting.length === 0 && this.#absorbed.length === 0;
  }

  apply(operation: string, prompt: Prompt | undefined, at: number | undefined): void {
    if (operation === 'enqueue') this.#waiting.push({ prompt, at, turnsWaited: 0 });
    else if (operation === 'popAll') this.#waiting = [];
    else {
      const first = this.#waiting.shift();
      if (first && operation === 'remove') this.#absorbed.push(first);
    }
  }

  /** Some versions also write an attachment, which then stands for the prompt. */
  forget({ text }: Prompt): void {
    const index = this.#absorbed.findIndex(({ prompt }) => prompt?.text === text);
    this.#absorbed.splice(Math.max(0, index), 1);
  }

  /** A killed session leaves its queue behind. */
  beginTurn(): void {
    this.#waiting = this.#waiting.filter((queued) => queued.turnsWaited++ === 0);
  }

  /** The prompts that the model has been given since the last call. */
  takeAbsorbed(): Queued[] {
    return this.#absorbed.splice(0);
  }
}
