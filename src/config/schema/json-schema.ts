// What editors are told of a file. Zod cannot see through a value that reads its own text, so each kind of value
// in values.ts says how it is written.
import * as z from 'zod';

export type JsonSchema = z.core.JSONSchema.BaseSchema;

const WRITTEN_AS = new WeakMap<z.core.$ZodType, () => JsonSchema>();

export function writtenAs<Schema extends z.ZodType>(schema: Schema, describe: () => JsonSchema): Schema {
  WRITTEN_AS.set(schema, describe);
  return schema;
}

export function toJsonSchema(schema: z.core.$ZodType): JsonSchema {
  const describe = WRITTEN_AS.get(schema);
  if (describe) return describe();
  if (schema instanceof z.ZodPipe) return toJsonSchema(schema.in instanceof z.ZodTransform ? schema.out : schema.in);
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodNullable || schema instanceof z.ZodDefault)
    return toJsonSchema(schema.unwrap());
  throw new Error(`Editors cannot be told of this ${schema._zod.def.type}. Build it from values.ts, or use writtenAs.`);
}

/** YAML reads `8080` and `true` as other than text. */
export const TEXT: JsonSchema = { anyOf: [{ type: 'string' }, { type: 'number' }, { type: 'boolean' }] };

export function anyOf(...forms: JsonSchema[]): JsonSchema {
  const flat = forms.flatMap((form) => (Object.keys(form).join() === 'anyOf' ? (form.anyOf ?? []) : [form]));
  return { anyOf: [...new Map(flat.map((form) => [JSON.stringify(form), form])).values()] };
}

/** A key may have nothing after it. */
export function orNothing({ description, default: usual, ...form }: JsonSchema): JsonSchema {
  return { description, default: usual, ...anyOf(form, { type: 'null' }) };
}
