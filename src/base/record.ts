/** A set of keys, as JSON or YAML gives one. */
export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** `Object.assign`, with the names and types of the fields checked. */
export function assign<Target extends object>(target: Target, change: Partial<NoInfer<Target>>): void {
  Object.assign(target, change);
}
