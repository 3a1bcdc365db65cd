import {
  createJSONRPCErrorResponse,
  createJSONRPCSuccessResponse,
  createJSONRPCRequest,
  JSONRPCServer,
} from 'json-rpc-2.0';
import type { JSONRPCRequest, JSONRPCResponse } from 'json-rpc-2.0';
import { AfterwordError, codeOf, messageOf } from '../errors.ts';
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
    createJSONRPCErrorResponse(
      id,
      APPLICATION_ERROR,
      messageOf(error),
      error instanceof AfterwordError
        ? { code: error.code, reason: error.reason }
        : { code: 'failed', reason: codeOf(error) },
    );
  return server;
}

/** The result in a response, or its failure as the `AfterwordError` that it was at the other end. */
function resultOf({ result, error }: RpcResponse): unknown {
  if (!error) return result;
  const data = error.data as { code: ErrorCode; reason?: string } | undefined;
  throw new AfterwordError(data?.code ?? 'unavailable', error.message, { reason: data?.reason });
}

/** The calling end of any transport that can answer a request with its response. */
export function rpcClient(send: (request: RpcRequest) => PromiseLike<RpcResponse>): Invoke {
  let id = 0;
  return async (method, input) => resultOf(await send(createJSONRPCRequest(++id, method, input)));
}

export function typed(invoke: Invoke): Call {
  return invoke as Call;
}
