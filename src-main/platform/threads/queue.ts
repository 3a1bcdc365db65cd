/** Gives a function that runs jobs one at a time, in the order of the calls. A failure does not stop the next. */
export function createQueue(): <Result>(job: () => Result | Promise<Result>) => Promise<Result> {
  let last: Promise<unknown> = Promise.resolve();
  return (job) => {
    const result = last.then(job);
    last = result.catch(() => {});
    return result;
  };
}

/** Gives a function that runs a job, or joins the run that is under way. */
export function sharedRuns(job: () => Promise<void>): () => Promise<void> {
  let running: Promise<void> | undefined;
  return () => (running ??= job().finally(() => (running = undefined)));
}
