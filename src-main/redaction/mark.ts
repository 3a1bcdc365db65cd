export const SECRET_MARK = '[secret removed]';
