import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { isRecord, tableAt } from '../data.ts';
import { entryIdentities } from './edit.ts';

/** One place in the state, as it is written in the file and in three forms without their defaults. */
interface Versions {
  /** With the user's own keys. */
  written: unknown;
  /** What the schema makes of `written`. */
  read: unknown;
  before: unknown;
  after: unknown;
}

/** What is written, with the change from `before` to `after` made to it. */
export function mergeChange(versions: Versions): unknown {
  const { written, before, after } = versions;
  if (isDeepStrictEqual(before, after)) return written;
  if (isRecord(written) && isRecord(after)) return mergeFields(versions);
  if (!Array.isArray(written)) return after;
  const merged = mergeList(versions);
  return merged.length > 0 ? merged : after && [];
}

const leanDefaults = new WeakMap<z.core.$ZodType, unknown>();

/** A value without the fields that its schema would restore. */
export function withoutDefaults(schema: z.core.$ZodType, value: unknown): unknown {
  if (value === undefined) return undefined;
  if (schema instanceof z.ZodOptional) return withoutDefaults(schema.unwrap(), value);
  if (schema instanceof z.ZodDefault || schema instanceof z.ZodPrefault) {
    const lean = withoutDefaults(schema.unwrap(), value);
    if (!leanDefaults.has(schema)) leanDefaults.set(schema, withoutDefaults(schema.unwrap(), schema.def.defaultValue));
    return isDeepStrictEqual(lean, leanDefaults.get(schema)) ? undefined : lean;
  }
  if (schema instanceof z.ZodDiscriminatedUnion) {
    const key = schema.def.discriminator;
    const fits = (option: z.core.$ZodType) =>
      option instanceof z.ZodObject && option.shape[key].safeParse(tableAt(value)[key]).success;
    return withoutDefaults(schema.options.find(fits) ?? z.unknown(), value);
  }
  if (schema instanceof z.ZodArray) return entriesOf(value).map((entry) => withoutDefaults(schema.element, entry));
  if (!(schema instanceof z.ZodObject)) return JSON.parse(JSON.stringify(value));
  const lean = (key: string) => withoutDefaults(schema.shape[key], tableAt(value)[key]);
  return Object.fromEntries(definedEntries(Object.keys(schema.shape), lean));
}

function mergeFields(versions: Versions): unknown {
  const keys = Object.keys({ ...tableAt(versions.after), ...tableAt(versions.written) });
  return Object.fromEntries(definedEntries(keys, (key) => mergePart((side) => tableAt(versions[side])[key])));
}

function mergeList(versions: Versions): unknown[] {
  const byIdentity = (list: unknown, entries = entriesOf(list)) =>
    new Map(entryIdentities(entriesOf(list)).map((name, index) => [name, entries[index]]));
  const written = byIdentity(versions.read, entriesOf(versions.written));
  const [read, before, after] = [byIdentity(versions.read), byIdentity(versions.before), byIdentity(versions.after)];
  const sides = { written, read, before, after };
  return [...new Set([...after.keys(), ...written.keys()])]
    .map((name) => mergePart((side) => sides[side].get(name)))
    .filter((entry) => entry !== undefined);
}

const mergePart = (part: (side: keyof Versions) => unknown): unknown =>
  mergeChange({ written: part('written'), read: part('read'), before: part('before'), after: part('after') });

const definedEntries = (keys: string[], valueFor: (key: string) => unknown) =>
  keys.map((key) => [key, valueFor(key)]).filter(([, value]) => value !== undefined);

const entriesOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
