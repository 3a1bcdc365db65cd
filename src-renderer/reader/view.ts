import { create } from 'zustand';

/** How chats are shown. It carries over from one chat to the next. */
export const useView = create(() => ({ brief: false, showsOutline: false }));

export const toggleBrief = () => useView.setState(({ brief }) => ({ brief: !brief }));
export const toggleOutline = () => useView.setState(({ showsOutline }) => ({ showsOutline: !showsOutline }));

/** A message to bring into view. Each new object causes one jump. */
export interface Target {
  key: number;
  /** Which of the marks in it, from 0. */
  occurrence?: number;
  /** For a hit or a link, as against a step between prompts: unfolds the message and points it out. */
  reveals?: boolean;
}
