import type { ElementContent } from 'hast';
import { toHtml } from 'hast-util-to-html';
import { utcDay } from '#shared/days.ts';
import { diffLines } from '#shared/diffs.ts';
import { element, plain } from '#shared/markdown/nodes.ts';
import { formOf, shownNodes } from '#shared/markdown/shown.ts';
import { sourceName } from '#shared/model.ts';
import type { Chat, Message, ToolStep } from '#shared/model.ts';
import { stepLine } from '#shared/steps.ts';

const POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

const STYLE = `
:root { color-scheme: light dark; --line: light-dark(#e0ddd6, #38383c); --soft: light-dark(#f6f5f2, #252528) }
body { max-width: 46rem; margin: 2rem auto; padding: 0 1rem; font: 15px/1.6 system-ui, sans-serif; overflow-wrap: anywhere;
  color: light-dark(#1f1e1b, #e9e8e5); background: light-dark(#fff, #1b1b1d) }
h1 { font-size: 1.5rem; line-height: 1.3 }
article :is(h1, h2, h3) { font-size: 1.1rem }
article { margin: 1rem 0 }
.user { padding: .1rem 1rem; border: 1px solid var(--line); border-radius: 10px; background: var(--soft) }
.by, summary { color: light-dark(#67645d, #a09f9b); font-size: .85rem }
summary { cursor: pointer }
code, pre { font: .85em/1.5 ui-monospace, monospace }
pre { padding: .6rem .8rem; border: 1px solid var(--line); border-radius: 8px; white-space: pre-wrap; tab-size: 2 }
pre code { font: inherit }
details pre { margin: .4rem 0 }
[data-verbatim] { white-space: pre-wrap }
ins, del, samp { display: block; font: inherit; text-decoration: none }
ins { background: light-dark(#e5f4e8, #1a2e20) }
del, samp { background: light-dark(#fcecea, #38201f) }
table { display: block; overflow-x: auto; overflow-wrap: normal; border-collapse: collapse }
th, td { padding: .2rem .6rem; border: 1px solid var(--line) }
blockquote { margin-left: 0; padding-left: 1rem; border-left: 3px solid var(--line) }
hr { border: 0; border-top: 1px solid var(--line) }
@media print {
  body { max-width: none; margin: 0; font-size: 10pt; print-color-adjust: exact }
  table { display: table; overflow-wrap: anywhere }
  .by, summary, h2, h3 { break-after: avoid }
}
`;

/** One page that needs nothing else. It is built as a tree, so no chat text can become markup. */
export function chatAsHtml({ title, source, startedAt, messages }: Chat): string {
  const agent = sourceName(source);
  const head = element('head', {}, [
    element('meta', { charSet: 'utf-8' }),
    element('meta', { httpEquiv: ['Content-Security-Policy'], content: POLICY }),
    element('meta', { name: 'viewport', content: 'width=device-width, initial-scale=1' }),
    element('title', {}, [plain(title)]),
    element('style', {}, [plain(STYLE)]),
  ]);
  const body = element('body', {}, [
    element('h1', { dir: 'auto' }, [plain(title)]),
    byline(`${agent} · ${utcDay(startedAt)}`),
    ...messages.map((message, index) => messageNode(message, speakerOf(message, messages[index - 1], agent))),
  ]);
  return `<!doctype html>\n${toHtml(element('html', {}, [head, body]))}\n`;
}

const byline = (text: string) => element('p', { className: ['by'] }, [plain(text)]);

/** The agent is named once for each of its turns. */
function speakerOf({ role }: Message, before: Message | undefined, agent: string): ElementContent[] {
  if (role === 'user') return [byline('User')];
  return (before?.role ?? 'user') === 'user' ? [byline(agent)] : [];
}

function messageNode(message: Message, speaker: ElementContent[]): ElementContent {
  return element('article', { className: [message.role] }, [...speaker, ...contentOf(message)]);
}

function contentOf({ role, text, steps }: Message): ElementContent[] {
  if (steps) return [element('details', {}, [element('summary', {}, [plain(text)]), ...steps.map(stepNode)])];
  if (role === 'tools') return [byline(text)];
  return withoutAddresses(shownNodes(text, formOf(role, false)));
}

function stepNode({ error, diff, ...step }: ToolStep): ElementContent {
  const lines = (diff ? diffLines(diff) : []).map(({ sign, text }) =>
    element(sign === '+' ? 'ins' : sign === '-' ? 'del' : 'span', {}, [plain(`${sign}${text}\n`)]),
  );
  return element('pre', {}, [
    plain(`${stepLine(step).replace(/^other /, '')}\n`),
    ...(error ? [element('samp', {}, [plain(error)])] : []),
    ...lines,
  ]);
}

/** Links and images become their words, with the address as text. */
function withoutAddresses(nodes: ElementContent[]): ElementContent[] {
  return nodes.flatMap((node): ElementContent[] => {
    if (node.type !== 'element') return [node];
    const children = withoutAddresses(node.children);
    if (node.tagName === 'img') return [];
    if (node.tagName !== 'a') return [{ ...node, children }];
    const address = String(node.properties.href);
    const isShown = children.some((child) => child.type === 'text' && child.value === address);
    return isShown ? children : [...children, plain(` (${address})`)];
  });
}
