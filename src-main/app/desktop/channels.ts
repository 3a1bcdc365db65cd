export const RPC_CHANNEL = 'afterword:rpc';
export const EVENT_CHANNEL = 'afterword:event';
export const LISTENING_CHANNEL = 'afterword:listening';
