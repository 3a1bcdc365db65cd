export function linkTo(chat: string, message?: string): string {
  return `afterword://chat/${chat}${message ? `/${encodeURIComponent(message)}` : ''}`;
}

export function parseLink(url: string): { chat: string; message?: string } | undefined {
  const [, chat, message] =
    /^afterword:\/\/chat\/([\w-]{1,200})(?:\/([^?#]*?))?\/?(?:[?#]|$)/i.exec(url) ?? [];
  if (!chat) return undefined;
  try {
    return message ? { chat, message: decodeURIComponent(message) } : { chat };
  } catch {
    return undefined;
  }
}
