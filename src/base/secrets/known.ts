// The values that this process knows to be secret: those of its environment, and those that it has read in files.
import { type Found, formsIn, LONGEST_FORM, startOfOpenForm, startOfOverhang } from './forms.ts';
import { keyNames, secretParts } from './variables.ts';

export interface Secret {
  name: string;
  value: string;
}

/** By value. A key that was replaced in its file may still work, so none is forgotten. */
const fromFiles = new Map<string, string>();

export function rememberSecrets(secrets: Secret[]): void {
  for (const { name, value } of secrets) if (!fromFiles.has(value)) fromFiles.set(value, name);
}

/** Reads the environment once. */
export class SecretSearch {
  readonly #names = currentNames();
  /** No secret is longer, in characters or in bytes. */
  readonly longest = Math.max(LONGEST_FORM, ...[...this.#names.keys()].map((value) => Buffer.byteLength(value)));

  /** Two searches with the same stamp find the same. */
  get stamp(): string {
    return [...this.#names.keys()].join('\0');
  }

  /** A secret that has a name is found by that, and not again by its form. With `latin1`, a character is a byte. */
  find(text: string, encoding: 'utf8' | 'latin1' = 'utf8'): Found[] {
    const found: Found[] = [];
    for (const [known, name] of this.#names) {
      const value = encoding === 'utf8' ? known : Buffer.from(known).toString(encoding);
      for (let at = text.indexOf(value); at !== -1; at = text.indexOf(value, at + value.length))
        found.push({ what: `the value of the secret ${name}`, value, at });
    }
    return [...found, ...formsIn(text).filter(({ value }) => !this.#names.has(value))];
  }

  /** Where an ending begins that more text could make into a secret. It is never inside one of the `found` spans. */
  startOfOpen(text: string, found: [start: number, end: number][]): number {
    const open = Math.min(startOfOpenForm(text), ...[...this.#names.keys()].map((each) => startOfOverhang(text, each)));
    return found.find(([start, end]) => start < open && open < end)?.[0] ?? open;
  }
}

let last = { stamp: '', names: new Map<string, string>() };

/** By spelling. Sorting the variables takes a millisecond, which is too long for every line of the journal. */
function currentNames(): Map<string, string> {
  const stamp = JSON.stringify([process.env, fromFiles.size, [...keyNames]]);
  if (stamp !== last.stamp) {
    const names = currentSecrets().flatMap(({ name, value }) => spellings(value).map((as) => [as, name] as const));
    last = { stamp, names: new Map(names) };
  }
  return last.names;
}

const currentSecrets = (): Secret[] => [
  ...[...fromFiles].map(([value, name]) => ({ name, value })),
  ...Object.entries(process.env).flatMap(([name, value = '']) =>
    secretParts(name, value.trim()).map((part) => ({ name, value: part })),
  ),
];

/** As it is, and as JSON, a URL and a Kubernetes manifest write it. */
function spellings(value: string): string[] {
  const bytes = Buffer.from(value);
  const base64 = bytes.subarray(0, bytes.length - (bytes.length % 3)).toString('base64');
  return [value, JSON.stringify(value).slice(1, -1), encodeURIComponent(bytes.toString()), base64];
}
