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
  /** Shows the message even where it would be folded or left out. */
  reveals?: boolean;
  /** The user came here from elsewhere, so the message is pointed out. */
  isLinked?: boolean;
  /** It is the last row, and its foot is wanted rather than its head. */
  isEnd?: boolean;
}
