import { defineConfig } from 'rolldown';

export default defineConfig({
  input: { cli: 'src-main/version.ts' },
  platform: 'node',
  output: { dir: 'out/main' },
});
