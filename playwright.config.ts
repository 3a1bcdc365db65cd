import { defineConfig } from '@playwright/test';

const INTEGRATION = '*.integration.spec.ts';

export default defineConfig({
  testDir: 'e2e',
  // The nearer tsconfig maps better-sqlite3 to its types, which cannot be run.
  tsconfig: './tsconfig.base.json',
  projects: [
    { name: 'window', testMatch: '*.spec.ts', testIgnore: INTEGRATION },
    { name: 'integration', testMatch: INTEGRATION },
  ],
  // The windows share one display and its keyboard focus.
  workers: 1,
  timeout: 180_000,
  expect: { timeout: 30_000 },
  forbidOnly: Boolean(process.env.CI),
  // A test that passes only the second time is listed as flaky.
  retries: process.env.CI ? 1 : 0,
  reporter: 'list',
});
