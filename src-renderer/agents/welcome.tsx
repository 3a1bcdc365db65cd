/** Fills the window beside the sidebar for as long as there are no chats. */
export function Welcome() {
  return null;
}
