export const WENT_ON = 'You went on in this session. Once it is removed, you cannot resume it.';
