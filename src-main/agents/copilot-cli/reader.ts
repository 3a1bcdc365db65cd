import { chatIdOf, PLAN } from '../../text/messages/arrival.ts';
import type { SessionReader } from '../json-lines/format.ts';
import type { Transcript } from '../reading/transcript.ts';
import { withPastes } from './pastes.ts';
import type { CopilotRecord } from './records.ts';
import { callsOf, resultOf } from './tools.ts';

export interface CopilotState {
  /** Whether the model's last words asked for no tool, so that the turn ends with this call to it. */
  hasAnswered: boolean;
}

interface SessionFile {
  id: string;
  events: string;
}

export class CopilotReader implements SessionReader<CopilotRecord, CopilotState> {
  readonly mayHaveEnded = false;
  readonly #session: SessionFile;
  readonly #transcript: Transcript;
  #hasAnswered: boolean;

  constructor(session: SessionFile, transcript: Transcript, resumed?: CopilotState) {
    this.#session = session;
    this.#transcript = transcript;
    this.#hasAnswered = resumed?.hasAnswered ?? false;
    transcript.erasesUndone = true;
  }

  opensTurn(record: CopilotRecord): boolean {
    return record.kind === 'prompt' && !record.isSteering;
  }

  state(): CopilotState {
    return { hasAnswered: this.#hasAnswered };
  }

  take(record: CopilotRecord): void {
    const transcript = this.#transcript;
    const { facts } = transcript;
    const { id, at } = record;
    switch (record.kind) {
      case 'place':
        if (!facts.folder) transcript.finishTurn();
        transcript.moveTo(record.folder);
        if (record.branch && record.folder === facts.folder) facts.branch = record.branch;
        break;
      case 'prompt':
        this.#hasAnswered = false;
        this.#prompt(id, at, record);
        break;
      case 'generated':
        transcript.needsNoPrompt = true;
        break;
      case 'dialog':
        if (record.refused) transcript.result(record.refused, { outcome: 'refused' });
        if (record.plan) transcript.remark(id + PLAN, at, record.plan);
        if (record.answer?.trim()) transcript.answer(id, at, record.question, record.answer);
        break;
      case 'reply':
        this.#hasAnswered = record.isLast;
        if (record.model) facts.model = record.model;
        transcript.remark(id, at, record.text);
        break;
      case 'call':
        for (const call of callsOf(record.data)) transcript.step(id, at, call, record.callId);
        break;
      case 'result':
        transcript.result(record.callId, resultOf(record.data));
        break;
      case 'fork':
        // The notes of earlier forks are copied along with the rest.
        if (record.to === this.#session.id)
          Object.assign(facts, { parentId: chatIdOf('copilot-cli', record.from), forkedAt: at });
        break;
      case 'rest':
        if (this.#hasAnswered) transcript.finishTurn();
        break;
      case 'stop':
        transcript.finishTurn();
        break;
      case 'unknown':
        transcript.unknownRecords++;
        break;
      case 'rewind':
      case 'other':
    }
  }

  #prompt(id: string, at: number | undefined, typed: { text: string; images: number }): void {
    const { text, isPartial } = withPastes(typed.text, this.#session.events);
    const message = this.#transcript.prompt(id, at, text, typed.images);
    if (!message || !isPartial) return;
    message.isPartial = true;
    // The paste may have been a chat, whose turns would now seem to be undone.
    this.#transcript.erasesUndone = false;
  }
}
