const FIELD_NAME = /(?<=^|; )[a-z.]+: /gi;

/** A refusal names its fields as the operation does, which means nothing beside a form. */
export function withoutFieldNames({ message }: Error): string {
  return message.replace(FIELD_NAME, '');
}
