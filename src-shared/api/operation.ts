import type { z } from 'zod';

/** `host` is Afterword's own background work, which may call anything. */
export type Caller = 'window' | 'cli' | 'agent' | 'assistant' | 'phone' | 'host';

/** `desktop` is the Electron shell; the others are the host's threads. */
export type Thread = 'desktop' | 'host' | 'reader' | 'writer';

/** The owner at this computer. */
export const OWNER = ['window', 'cli'] as const;
/** The owner, here or on a paired phone. */
export const OWNER_ANYWHERE = [...OWNER, 'phone'] as const;

interface Declaration<Input extends z.ZodType, Output, On extends Thread> {
  summary: string;
  input: Input;
  output?: Returns<Output>;
  callers: readonly Caller[];
  on?: On;
  /** Lets a command run while the workspace is read-only. */
  evenIfReadOnly?: true;
}

export interface Operation<
  Input extends z.ZodType = z.ZodType,
  Output = unknown,
  On extends Thread = Thread,
> extends Declaration<Input, Output, On> {
  on: On;
  effect: 'read' | 'write';
}

/** Results come from our own code, so they need a type and no validation. */
interface Returns<Output> {
  type?: Output;
}

export function returns<Output>(): Returns<Output> {
  return {};
}

/** An operation that changes nothing. It runs on a reader thread unless `on` says otherwise. */
export function query<Input extends z.ZodType, Output = void, On extends Thread = 'reader'>(
  declaration: Declaration<Input, Output, On>,
): Operation<Input, Output, NoInfer<On>> {
  return { on: 'reader' as On, ...declaration, effect: 'read' };
}

/** An operation that changes something. It runs on the writer thread unless `on` says otherwise. */
export function command<Input extends z.ZodType, Output = void, On extends Thread = 'writer'>(
  declaration: Declaration<Input, Output, On>,
): Operation<Input, Output, NoInfer<On>> {
  return { on: 'writer' as On, ...declaration, effect: 'write' };
}

export type OutputOf<Op> = Op extends Operation<z.ZodType, infer Output> ? Output : never;

/** What a feature must provide for those of its operations that run on one thread. */
export type Handlers<Table extends Record<string, Operation>, On extends Thread> = {
  [Name in keyof Table as Table[Name]['on'] extends On ? Name : never]: (
    input: z.output<Table[Name]['input']>,
    caller: Caller,
  ) => OutputOf<Table[Name]> | Promise<OutputOf<Table[Name]>>;
};
