import type { Bridge } from '#shared/api/desktop.ts';
import { rpcClient, typed } from '#shared/api/rpc.ts';
import type { RpcRequest, RpcResponse } from '#shared/api/rpc.ts';
import { AfterwordError } from '#shared/errors.ts';

export const bridge = (window as { afterword?: Bridge }).afterword;

/** A phone can browse, search, read, ask and delete a message, and nothing else. */
export const isPhone = bridge === undefined;

export const call = typed(rpcClient(bridge ? bridge.send : post));

async function post(request: RpcRequest): Promise<RpcResponse> {
  const response = await fetch('/rpc', {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(request),
  }).catch(() => {
    throw new AfterwordError('unavailable', 'Your computer cannot be reached. Is Afterword running on it?');
  });
  if (!response.ok) throw new AfterwordError('unavailable', (await response.text()) || response.statusText);
  return (await response.json()) as RpcResponse;
}
