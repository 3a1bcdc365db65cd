/** Gives a function that runs jobs one at a time, in the order of the calls. A failure does not stop the next. */
export function createQueue(): <Result>(job: () => Result | Promise<Result>) => Promise<Result> {
  let last: Promise<unknown> = Promise.resolve();
  return (job) => {
    const result = last.then(job);
    last = result.catch(() => {});
    return result;
  };
}
