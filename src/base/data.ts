import { hash } from 'node:crypto';

/** A set of keys, as JSON or YAML gives one. */
export type Table = Record<string, unknown>;

export const isRecord = (value: unknown): value is Table =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Empty unless the keys lead to one. */
export function tableAt(value: unknown, ...keys: string[]): Table {
  const found = keys.reduce((parent, key) => (isRecord(parent) ? parent[key] : undefined), value);
  return isRecord(found) ? found : {};
}

/** Every string in it, at any depth. */
export function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return value && typeof value === 'object' ? Object.values(value).flatMap(stringsIn) : [];
}

/** `Object.assign`, with the names and types of the fields checked. */
export function assign<Target extends object>(target: Target, change: Partial<NoInfer<Target>>): void {
  Object.assign(target, change);
}

/** A short fingerprint of plain data. */
export const digestOf = (value: unknown): string => hash('sha256', JSON.stringify(value)).slice(0, 16);

export const union = (...lists: string[][]): string[] => [...new Set(lists.flat())];

export const without = (list: string[], ...unwanted: string[]): string[] =>
  list.filter((each) => !unwanted.includes(each));
