import type { Excerpt } from '#shared/api/assistant.ts';
import { detachCitations, mapCitations } from '#shared/assistant.ts';
import { framed, SPEAKERS } from '../../text/quoting/frame.ts';

/** The passages that one answer has been given, each under the number that the model cites it by. */
export class GivenPassages {
  readonly ids: string[] = [];
  /** What the model has read, which it may quote. */
  readonly #texts: string[];

  constructor(question: string) {
    this.#texts = [question];
  }

  /** Numbers the excerpts, and frames them as data. */
  present(excerpts: readonly Excerpt[]): string {
    if (excerpts.length === 0) return 'The search of the history found nothing new.';
    const lines = excerpts.flatMap(({ id, role, origin, within, text }, index) => {
      if (!this.ids.includes(id)) this.ids.push(id);
      this.#texts.push(text);
      const line = `[${this.ids.indexOf(id) + 1}] ${SPEAKERS[role]}: ${text}`;
      const previous = excerpts[index - 1];
      return previous?.within === within && previous.origin === origin ? line : [`## ${origin}`, line];
    });
    return framed('Each line is one message, and may be shortened.', lines);
  }

  /**
   * Numbers the citations from 1 in the order of their first use, and orders the ids to match.
   * A number that was never given out stays as it is, and so stays beyond the ids.
   */
  renumbered(answer: string): { text: string; sources: string[] } {
    const cited: string[] = [];
    const detached = detachCitations(
      answer,
      (written, numbers) =>
        numbers.every((number) => this.ids[number - 1]) &&
        !this.#texts.some((read) => read.includes(written)),
    );
    const text = mapCitations(detached, (number) => {
      const id = this.ids[number - 1];
      if (id && !cited.includes(id)) cited.push(id);
      return `[${id ? cited.indexOf(id) + 1 : number}]`;
    });
    return { text, sources: [...new Set([...cited, ...this.ids])] };
  }
}
