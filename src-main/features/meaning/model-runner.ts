import { startProcess } from '../../platform/threads/child.ts';
import type { ThreadHandle } from '../../platform/threads/link.ts';
import type { ModelMethods } from './model-process.ts';

/** A process with the model in it. It starts when it is first asked, and has neither the workspace's key nor its files. */
export class ModelRunner {
  readonly #args: string[];
  #process: ThreadHandle<ModelMethods> | undefined;

  constructor(folder: string, priority: 'low' | 'usual') {
    this.#args = [folder, priority];
  }

  embed(texts: string[]): Promise<Uint8Array[]> {
    return (this.#process ??= this.#start()).call('embed', texts);
  }

  /** Null for a string of letters that is in no language. */
  embedQuery(text: string): Promise<Uint8Array | null> {
    return (this.#process ??= this.#start()).call('embedQuery', text);
  }

  async stop(): Promise<void> {
    const process = this.#process;
    this.#process = undefined;
    await process?.terminate();
  }

  #start(): ThreadHandle<ModelMethods> {
    const started = startProcess<ModelMethods>('model', this.#args);
    void started.exited.then(() => this.#process === started && (this.#process = undefined));
    return started;
  }
}
