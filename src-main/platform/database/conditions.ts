/** SQL, and a value for each `?` in it. */
export type Condition = [sql: string, ...values: unknown[]];

/** Conditions as one WHERE clause, followed by its values. */
export function where(conditions: Condition[], rest = ''): Condition {
  const sql = conditions.map(([condition]) => `(${condition})`).join(' AND ');
  return [`WHERE ${sql} ${rest}`, ...conditions.flatMap(([, ...values]) => values)];
}
