// The kinds of value in STATE.yaml.
import * as z from 'zod';

export const list = <Entry extends z.ZodType>(entry: Entry) => z.array(entry).default([]);
export const names = list(z.string());
export const spentSchema = z
  .object({ cost: z.number().optional(), tokens: z.number().optional(), time: z.number().default(0) })
  .prefault({});

/** By gate, the names of failing tests. */
export const failuresSchema = z.array(z.object({ command: z.string(), tests: z.array(z.string()) }));

export const accessSchema = z.object({ read: names, write: names, env: names, network: names, mcp: names });

export const count = z.number().int().min(0).default(0);
export const flag = z.boolean().default(false);
/** The fields of a kind that has none of its own. */
export type NoFields = Record<never, never>;
export const hash = z.string().regex(/^[0-9a-f]{40,64}$/);

interface Kind {
  name: string;
  fields: z.ZodRawShape;
}

/** The schema of a table's entries: for each kind, the common fields and its own. */
export function byKind<Entry>(kinds: Kind[], common: z.ZodRawShape, usualKind?: string): z.ZodType<Entry> {
  const [first, ...others] = kinds.map(({ name, fields }) => {
    const kind = name === usualKind ? z.literal(name).optional() : z.literal(name);
    return z.object({ id: z.string(), kind, ...common, ...fields });
  });
  if (!first) throw new Error('A table has no kind.');
  return z.discriminatedUnion('kind', [first, ...others]) as z.ZodType as z.ZodType<Entry>;
}

/** The entry that `byKind` gives for one kind. */
export type OfKind<Name, Common extends z.ZodRawShape, Fields = NoFields> = { kind: Name } & ValuesOf<Common> &
  ValuesOf<Fields>;

/** The union of a table's entries, from the module that lists its kinds. */
export type EntryOf<Kinds extends Record<keyof Kinds, Kind>, Common extends z.ZodRawShape> = {
  [Key in keyof Kinds]: OfKind<Kinds[Key]['name'], Common, Kinds[Key]['fields']>;
}[keyof Kinds];

type ValuesOf<Fields> = keyof Fields extends never
  ? unknown
  : Fields extends z.ZodRawShape
    ? z.output<z.ZodObject<Fields>>
    : never;

/** Finds the kind of an entry. The schema lets no entry of another kind through. */
export function tableOf<Rules>(kinds: (Rules & { name: string })[]): (entry: { kind: string }) => Rules {
  const table = new Map(kinds.map((kind) => [kind.name, kind]));
  return ({ kind }) => table.get(kind) as Rules;
}

export const newOfKind = <Name extends string, Common extends z.ZodRawShape, Fields extends z.ZodRawShape>(
  { name, fields }: { name: Name; fields: Fields },
  common: Common,
  given: unknown,
) => ({ kind: name, ...z.object({ ...common, ...fields }).parse(given) }) as OfKind<Name, Common, Fields>;
