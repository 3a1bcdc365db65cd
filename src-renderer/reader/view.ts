import { create } from 'zustand';
import type { ReaderView } from '#shared/api/chats.ts';
import { call, isPhone } from '../client/client.ts';

/** How chats are shown. It carries over from one chat to the next, and on a computer, but for the source, to the next launch. */
export const useView = create<ReaderView & { showsSource: boolean }>(() => ({
  brief: false,
  showsOutline: false,
  showsSource: false,
}));

// The switches also work where nothing can be saved, as in a read-only workspace.
const ignore = () => {};
if (!isPhone) call('chats.view').then(useView.setState, ignore);

function toggle(name: keyof ReaderView): void {
  useView.setState((view) => ({ [name]: !view[name] }));
  if (!isPhone) call('chats.setView', useView.getState()).catch(ignore);
}

export const toggleBrief = () => toggle('brief');
export const toggleOutline = () => toggle('showsOutline');
export const toggleSource = () => useView.setState(({ showsSource }) => ({ showsSource: !showsSource }));

/** A message to bring into view. Each new object causes one jump. */
export interface Target {
  key: number;
  /** Which of the marks in it, from 0. */
  occurrence?: number;
  /** A snippet of it, which says where to go better than the first mark does. */
  passage?: string | undefined;
  /** Shows the message even where it would be folded or left out. */
  reveals?: boolean;
  /** The user came here from elsewhere, so the message is pointed out. */
  isLinked?: boolean;
  /** It is the last row, and its foot is wanted rather than its head. */
  isEnd?: boolean;
}
