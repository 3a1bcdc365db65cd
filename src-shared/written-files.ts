export const WENT_ON = 'You went on in it, and could no longer resume that.';
