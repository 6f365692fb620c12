// The part of STATE.yaml for the auto profile: a step's route through the role graph, and what routes have taught.
import * as z from 'zod';
import { count, flag, list, names } from './values.ts';

const maybe = z.boolean().optional();

export const routeSchema = z.object({
  kind: z.string(),
  /** The digest of the card that it was made for. */
  card: z.string(),
  stages: list(
    z.object({
      role: z.string(),
      repairs: flag,
      beside: maybe,
      advisory: maybe,
      note: maybe,
      with: z.array(z.string()).optional(),
      revise: z.string().optional(),
      block: z.string().optional(),
    }),
  ),
  /** Every role that was considered. */
  reasons: list(z.object({ role: z.string(), admitted: flag, optional: flag, why: z.string() })),
});

/** How one optional role has done on one kind of task. */
const lessonSchema = z.object({
  kind: z.string(),
  role: z.string(),
  good: count,
  bad: count,
  /** Steps that did without it, by whether they passed first time. */
  goodWithout: count,
  badWithout: count,
  /** Its usual share of a step's cost. */
  share: z.number().optional(),
});

export const learningSchema = z
  .object({
    lessons: list(lessonSchema),
    /** The latest landed steps, in case the user rejects one. */
    recent: list(z.object({ step: z.string(), kind: z.string(), called: names, passedOver: names })),
  })
  .prefault({});

export type Route = z.infer<typeof routeSchema>;
export type Lesson = z.infer<typeof lessonSchema>;
export type Learning = z.infer<typeof learningSchema>;

export const newLesson = (kind: string, role: string): Lesson => lessonSchema.parse({ kind, role });
