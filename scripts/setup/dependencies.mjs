import { execSync } from 'node:child_process';

/** Installs into the checkout, whatever the npm that runs us was asked to do. That runs `prepare`, which builds. */
export function installDependencies() {
  execSync('npm ci --include=dev --no-global --location=project --prefix=. --no-dry-run --loglevel=error', {
    // An npm too old for `allowScripts` would download the model runtime's support for graphics cards, from nuget.org.
    env: { ...process.env, ONNXRUNTIME_NODE_INSTALL: 'skip' },
    // Nothing goes to stdout, where `npm pack` prints the tarball's name.
    stdio: [0, 2, 2],
  });
}
