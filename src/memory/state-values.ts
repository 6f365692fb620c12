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
export const hash = z.string().regex(/^[0-9a-f]{40,64}$/);
