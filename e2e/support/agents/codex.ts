import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { JSONRPCClient } from 'json-rpc-2.0';
import type { Computer } from '../computer.ts';
import { agentCommandsFolder } from './install.ts';
import { MockModel } from './mock-model.ts';
import { RealAgent } from './real-agent.ts';
import type { TurnOptions } from './real-agent.ts';
import { responsesApi } from './responses-api.ts';
import type { ResponsesRequest } from './responses-api.ts';

const config = (url: string) => `model_provider = "mock"
approval_policy = "never"
sandbox_mode = "danger-full-access"
check_for_update_on_startup = false

[analytics]
enabled = false

[features]
plugins = false

[model_providers.mock]
name = "mock"
base_url = "${url}/v1"
wire_api = "responses"
env_key = "MOCK_KEY"
request_max_retries = 0
stream_max_retries = 0
`;

/** Starting it writes `config.toml`, which names the provider `mock`. Use it with `await using`. */
export class RealCodex extends RealAgent<ResponsesRequest> {
  protected readonly command = 'codex';

  static async start(computer: Computer) {
    const codex = new RealCodex(computer, await agentCommandsFolder(), await MockModel.start(responsesApi));
    codex.env.MOCK_KEY = 'made-up';
    fs.mkdirSync(path.join(computer.home, '.codex'), { recursive: true });
    fs.writeFileSync(path.join(computer.home, '.codex/config.toml'), config(codex.model.url));
    return codex;
  }

  /** Opens the JSON-RPC server that Codex's own screens use. Use it with `await using`. */
  async appServer() {
    const child = this.spawn(['app-server'], this.home);
    const client = new JSONRPCClient((request) => void child.stdin.write(`${JSON.stringify(request)}\n`));
    child.stderr.resume();
    const exited = once(child, 'exit').then(() => client.rejectAllPendingRequests('The app server exited.'));
    createInterface(child.stdout).on('line', (line) => client.receive(JSON.parse(line)));
    await client.request('initialize', {
      clientInfo: { name: 'tests', version: '1.0.0' },
      capabilities: { experimentalApi: true },
    });
    client.notify('initialized', undefined);
    return {
      request: (method: string, params: object) => client.request(method, params),
      [Symbol.asyncDispose]: () => (child.stdin.end(), exited),
    };
  }

  /** What a user does in Codex's review of new hooks. */
  async approveHooks() {
    await using server = await this.appServer();
    const { data } = await server.request('hooks/list', { cwds: [this.home] });
    const hooks: Array<{ key: string; currentHash: string }> = data[0].hooks;
    const value = Object.fromEntries(hooks.map((hook) => [hook.key, { trusted_hash: hook.currentHash }]));
    await server.request('config/batchWrite', {
      edits: [{ keyPath: 'hooks.state', mergeStrategy: 'upsert', value }],
    });
  }

  protected turnArguments(prompt: string, { resume, args = [] }: TurnOptions) {
    return [
      'exec',
      '--json',
      '--skip-git-repo-check',
      ...args,
      ...(resume ? ['resume', resume] : []),
      prompt,
    ];
  }

  protected sessionIdIn(stdout: string): string {
    return JSON.parse(stdout.split('\n', 1)[0]!).thread_id;
  }
}
