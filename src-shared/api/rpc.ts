import {
  createJSONRPCErrorResponse,
  createJSONRPCSuccessResponse,
  JSONRPCClient,
  JSONRPCErrorException,
  JSONRPCServer,
} from 'json-rpc-2.0';
import type { JSONRPCRequest, JSONRPCResponse } from 'json-rpc-2.0';
import { AfterwordError, messageOf } from '../errors.ts';
import type { ErrorCode } from '../errors.ts';
import type { Call } from './index.ts';

export type RpcRequest = JSONRPCRequest;
export type RpcResponse = JSONRPCResponse;

/** Runs a method by name, on input that nothing has checked yet. */
export type Invoke = (method: string, input?: unknown) => Promise<unknown>;

const APPLICATION_ERROR = -32000;

/** The serving end of JSON-RPC, for any transport. */
export function rpcServer(invoke: Invoke): JSONRPCServer {
  // The default listener prints errors, which may quote chat text.
  const server = new JSONRPCServer({ errorListener: () => {} });
  server.applyMiddleware(async (_next, { id, method, params }) => {
    const result = await invoke(method, params);
    return id === undefined ? null : createJSONRPCSuccessResponse(id, result);
  });
  server.mapErrorToJSONRPCErrorResponse = (id, error: unknown) =>
    createJSONRPCErrorResponse(id, APPLICATION_ERROR, messageOf(error), {
      code: error instanceof AfterwordError ? error.code : 'failed',
    });
  return server;
}

/** Sends one request, and throws a failure as the `AfterwordError` that it was at the other end. */
export async function request(client: JSONRPCClient, method: string, input: unknown): Promise<unknown> {
  try {
    return await client.request(method, input);
  } catch (error) {
    if (!(error instanceof JSONRPCErrorException)) throw error;
    const data = error.data as { code: ErrorCode } | undefined;
    throw new AfterwordError(data?.code ?? 'unavailable', error.message);
  }
}

/** The calling end, for a transport that answers each request with its response. */
export function rpcClient(send: (request: RpcRequest) => Promise<RpcResponse>): Invoke {
  const client: JSONRPCClient = new JSONRPCClient(async (payload: RpcRequest) =>
    client.receive(await send(payload)),
  );
  return (method, input) => request(client, method, input);
}

export function typed(invoke: Invoke): Call {
  return invoke as Call;
}
