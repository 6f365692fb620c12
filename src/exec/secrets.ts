import { existsSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { isAbsolute } from 'node:path';
import { hasCode } from '../base/errors.ts';
import type { Provider } from '../config/types.ts';

const SECRET_NAME = /(?:KEY|TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIALS?|_PAT|_AUTH)(?:_|$)/i;
const NAMES_SOMETHING_ELSE = /^GIT_CONFIG_KEY_|PUBLI(?:C|SHABLE)_|_(?:FILE|PATH|DIR|URL|URI|NAME|SOCK|TYPE|ID)$/i;
const MASK = '[redacted]';
const CHUNK_BYTES = 4 * 1024 * 1024;

interface Secret {
  name: string;
  value: string;
}

const keyNames = new Set<string>();

/** From now on, the variables that these providers name are secret whatever they are called. */
export function rememberKeys(providers: Record<string, Provider>): void {
  for (const { apiKeyEnv } of Object.values(providers)) if (apiKeyEnv) keyNames.add(apiKeyEnv);
}

export const redact = (text: string): string => new Redactor().whole(text);

/** The names of the secret variables whose value occurs in the text. */
export const secretsIn = (text: string): string[] => [
  ...new Set(currentSecrets().flatMap(({ name, value }) => (text.includes(value) ? name : []))),
];

/** Reads the environment once, for many texts or for one that arrives in pieces. */
export class Redactor {
  readonly #values = currentSecrets().map(({ value }) => value);
  #held = '';

  whole(text: string): string {
    return this.#values.reduce((rest, value) => rest.replaceAll(value, MASK), text);
  }

  /** Holds back an ending that may be the start of a secret, until the next piece or `flush`. */
  piece(text: string): string {
    const joined = this.whole(this.#held + text);
    const cut = Math.min(joined.length, ...this.#values.map((value) => startOfOverhang(joined, value)));
    this.#held = joined.slice(cut);
    return joined.slice(0, cut);
  }

  flush(): string {
    const held = this.#held;
    this.#held = '';
    return held;
  }
}

/** Overwrites secrets in place and at their own length, so that whoever follows the file keeps their place. */
export async function redactFile(path: string): Promise<void> {
  const values = currentSecrets().map(({ value }) => Buffer.from(value));
  if (values.length === 0) return;
  const file = await open(path, 'r+').catch((error) => {
    if (!hasCode(error, 'ENOENT')) throw error;
  });
  if (!file) return;
  try {
    const { size } = await file.stat();
    const overlap = Math.max(...values.map(({ length }) => length));
    const buffer = Buffer.allocUnsafe(Math.min(size, CHUNK_BYTES + overlap));
    for (let start = 0; start < size; start += CHUNK_BYTES) {
      const chunk = buffer.subarray(0, (await file.read(buffer, 0, buffer.length, start)).bytesRead);
      for (const value of values) {
        for (let at = chunk.indexOf(value); at !== -1; at = chunk.indexOf(value, at + value.length)) {
          await file.write(MASK.padEnd(value.length, '*'), start + at);
        }
      }
    }
  } finally {
    await file.close();
  }
}

/** Each value as it is and as JSON writes it, longest first since one may hold another. */
function currentSecrets(): Secret[] {
  return Object.keys(process.env)
    .filter((name) => keyNames.has(name) || (SECRET_NAME.test(name) && !NAMES_SOMETHING_ELSE.test(name)))
    .flatMap((name) => {
      const value = process.env[name]?.trim() ?? '';
      const forms = looksReal(value) ? new Set([value, JSON.stringify(value).slice(1, -1)]) : [];
      return [...forms].map((form) => ({ name, value: form }));
    })
    .sort((a, b) => b.value.length - a.value.length);
}

/** Local servers take any word as a key ("ollama", "sk-no-key-required"), and such words occur in ordinary text. */
function looksReal(value: string): boolean {
  if (isAbsolute(value) && existsSync(value)) return false;
  return value.length >= 20 || (value.length >= 12 && /\d/.test(value) && /[a-z]/i.test(value));
}

function startOfOverhang(text: string, value: string): number {
  const first = value.charAt(0);
  for (let at = text.indexOf(first, text.length - value.length + 1); at !== -1; at = text.indexOf(first, at + 1)) {
    if (value.startsWith(text.slice(at))) return at;
  }
  return text.length;
}
