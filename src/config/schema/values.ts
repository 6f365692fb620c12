// The kinds of value in settings and roles. Files are read with every scalar as text, and these give it its meaning.

import * as z from 'zod';
import { isRecord, type Table } from '../../base/data.ts';
import { suggest } from '../../base/nearest.ts';
import { hasCurlyQuotes, oneLine, UNIT_MS } from '../../base/text.ts';

// What editors are told of a file. Zod cannot see through a value that reads its own text, so each kind of value
// says how it is written.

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

const DURATION_PART =
  /(\d{1,12}(?:\.\d{1,6})?) ?(?:(ms)|(s)(?:ec(?:ond)?s?)?|(m)(?:in(?:ute)?s?)?|(h)(?:(?:ou)?rs?)?|(d)(?:ays?)?) ?/gy;
// A longer timer fires at once.
const MAX_DURATION_MS = 24 * UNIT_MS.d;

/** A key that may be left out. Editors and the manual show its `description`, in Markdown, and its default. */
export const setting = <Value extends z.ZodType>(value: Value, description: string, usual?: unknown) =>
  writtenAs(value.optional(), () => ({ description, default: usual, ...toJsonSchema(value) }));

/** A scalar that `read` makes sense of. `wanted` ends the sentence "… must be", and `form` is for editors. */
export const scalar = <Value>(wanted: string, read: (text: string) => Value | undefined, form = TEXT) =>
  writtenAs(z.unknown(), () => form).transform((input, context) => {
    const value = typeof input === 'string' ? read(input.trim()) : undefined;
    if (value === undefined) context.addIssue(mustBe(wanted, input));
    return value as Value;
  });

export const matching = ({ source }: RegExp): JsonSchema => ({ type: 'string', pattern: source });

export const text = (wanted: string) => scalar(wanted, (typed) => typed || undefined);

export const lowerCased = (wanted: string) => text(wanted).transform((typed) => typed.toLowerCase());

export const textMatching = (wanted: string, pattern: RegExp, form = TEXT) =>
  scalar(wanted, (typed) => (pattern.test(typed) ? typed : undefined), form);

export const oneOf = <const Word extends string>(...words: Word[]) =>
  scalar(`one of ${words.join(', ')}`, (typed) => words.find((word) => word === typed.toLowerCase()), { enum: words });

const SWITCHES = new Map(Object.entries({ true: true, yes: true, on: true, false: false, no: false, off: false }));
export const yesOrNo = scalar('true or false', (typed) => SWITCHES.get(typed.toLowerCase()), {
  anyOf: [{ type: 'boolean' }, matching(/^(yes|no|on|off)$/)],
});

export const wholeNumber = (most: number, least = 1) =>
  scalar(
    `a whole number from ${least} to ${most}`,
    (typed) => (/^\d+$/.test(typed) && Number(typed) >= least && Number(typed) <= most ? Number(typed) : undefined),
    { type: 'integer', minimum: least, maximum: most },
  );

const DOLLARS = /^\$?\d{0,9}\.?\d{1,9}$/;
export const dollars = scalar(
  'an amount of US dollars, such as 2.50',
  (typed) => (DOLLARS.test(typed) ? Number(typed.replace('$', '')) : undefined),
  { anyOf: [{ type: 'number', minimum: 0 }, matching(DOLLARS)] },
);

const PERCENT = /^(\d{1,3}(?:\.\d{1,3})?) ?%?$/;
export const share = scalar(
  'a percentage from 1 to 100, such as 25%',
  (typed) => {
    const percent = Number(PERCENT.exec(typed)?.[1]);
    return percent >= 1 && percent <= 100 ? percent / 100 : undefined;
  },
  { anyOf: [{ type: 'number', minimum: 1, maximum: 100 }, matching(PERCENT)] },
);

const TOKENS = /^(\d[\d_]{0,15}(?:\.\d{1,6}(?=[kmKM]))?)([kmKM]?)$/;
export const tokens = scalar(
  'a number of tokens, such as 200000, 200k or 2M',
  (typed) => {
    const [, amount = '', unit = ''] = TOKENS.exec(typed.toLowerCase()) ?? [];
    return Math.round(Number(amount.replaceAll('_', '')) * ({ k: 1e3, m: 1e6 }[unit] ?? 1)) || undefined;
  },
  { anyOf: [{ type: 'integer', minimum: 1 }, matching(TOKENS)] },
);

export const duration = scalar(
  'a time of up to 24 days with its unit, such as 90s, 20m or 1h30m',
  (typed) => {
    let [ms, read] = [0, 0];
    for (const [part, amount, ...units] of typed.toLowerCase().matchAll(DURATION_PART)) {
      ms += Number(amount) * UNIT_MS[units.join('') as keyof typeof UNIT_MS];
      read += part.length;
    }
    return read === typed.length && ms >= 1 && ms <= MAX_DURATION_MS ? Math.round(ms) : undefined;
  },
  { type: 'string', pattern: `^(?:${DURATION_PART.source})+$` },
);

/** A list, where one entry may stand alone and nothing means none. */
export const oneOrMany = <Entry extends z.ZodType>(entry: Entry) =>
  z.preprocess(
    (input) => (Array.isArray(input) ? input : input === null ? [] : [input]),
    writtenAs(z.array(entry), () => anyOf({ type: 'array', items: toJsonSchema(entry) }, toJsonSchema(entry))),
  );

export const shellCommand = text('a shell command').refine(
  (command) => !hasCurlyQuotes(command ?? ''),
  'has curly quotes, which a shell does not read as quotes. Use straight ones.',
);

/** A pattern that matches nothing protects nothing, and nobody would be told. */
export const globs = oneOrMany(
  scalar('one path or glob, or a list such as [docs, "*.sql"]', (typed) => {
    const glob = typed.replace(/^[“‘](.*)[”’]$/, '$1').replace(/\\(?=[\p{L}\d*]|$)/gu, '/');
    return glob && !/(?<!\\),/.test(glob.replace(/\{.*\}|\[.*\]/, '')) ? glob : undefined;
  }),
);

/** A union would report the failure of both forms, where the user meant one. */
export const either = <First extends z.ZodType, Second extends z.ZodType>(
  isFirst: (input: unknown) => boolean,
  first: First,
  second: Second,
) =>
  writtenAs(z.unknown(), () => anyOf(toJsonSchema(first), toJsonSchema(second))).transform((input, context) => {
    const result = (isFirst(input) ? first : second).safeParse(input);
    for (const { path, message } of result.error?.issues ?? []) context.addIssue({ code: 'custom', path, message });
    return result.success ? (result.data as z.output<First | Second>) : z.NEVER;
  });

const OWN_KEYS = { '^x-': {} };
const withoutOwnKeys = (input: Table) => Object.entries(input).filter(([key]) => !key.startsWith('x-'));

/** Known keys only, but for the user's own, which start with `x-`. A key with nothing after it is not set. */
export const mapping = <Shape extends z.ZodRawShape>(shape: Shape, mayBeNull: string[] = []) =>
  z.preprocess(
    (input, context) => {
      const known = Object.keys(shape);
      if (!isRecord(input)) return context.addIssue(mustBe(`a set of keys (${known.join(', ')})`, input));
      const entries = withoutOwnKeys(input);
      const unknown = entries.find(([key]) => !known.includes(key))?.[0];
      if (unknown !== undefined) {
        context.addIssue({ code: 'custom', path: [unknown], message: `is not a setting. ${suggest(unknown, known)}` });
      }
      return Object.fromEntries(entries.filter(([key, value]) => value !== null || mayBeNull.includes(key)));
    },
    writtenAs(z.object(shape), () => describeSection(shape)),
  );

function describeSection(shape: z.ZodRawShape): JsonSchema {
  const keys = Object.entries(shape).map(([key, value]) => {
    const isRequired = !z.safeParse(value, undefined).success;
    return { key, isRequired, form: isRequired ? toJsonSchema(value) : orNothing(toJsonSchema(value)) };
  });
  return {
    type: 'object',
    properties: Object.fromEntries(keys.map(({ key, form }) => [key, form])),
    required: keys.filter(({ isRequired }) => isRequired).map(({ key }) => key),
    patternProperties: OWN_KEYS,
    additionalProperties: false,
  };
}

/** Entries under names of the user's choice. */
export const named = <Entry extends z.ZodType>(entry: Entry) =>
  z.preprocess(
    (input, context) => {
      if (!isRecord(input)) return context.addIssue(mustBe('a set of names, each with its settings', input));
      return Object.fromEntries(withoutOwnKeys(input).filter(([, value]) => value !== null));
    },
    writtenAs(z.record(z.string(), entry), () => ({
      type: 'object',
      patternProperties: OWN_KEYS,
      additionalProperties: orNothing(toJsonSchema(entry)),
    })),
  );

function mustBe(wanted: string, input: unknown): string {
  if (input === undefined || input === null || input === '') return `is missing. It must be ${wanted}.`;
  if (typeof input === 'string') return `must be ${wanted}, not "${oneLine(input, 60)}".`;
  if (Array.isArray(input)) return `must be ${wanted}, not a list.`;
  return `must be ${wanted}, not a set of keys. Put text that holds ": " or braces in quotes.`;
}
