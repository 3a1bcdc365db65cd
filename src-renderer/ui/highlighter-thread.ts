import dockerfile from 'highlight.js/lib/languages/dockerfile';
import powershell from 'highlight.js/lib/languages/powershell';
import { common, createLowlight } from 'lowlight';

const lowlight = createLowlight({ ...common, dockerfile, powershell });

addEventListener(
  'message',
  ({ data: { code, language }, ports: [reply] }: MessageEvent<{ code: string; language: string }>) => {
    reply?.postMessage(lowlight.registered(language) ? lowlight.highlight(language, code) : null);
  },
);
