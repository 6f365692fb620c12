// What is secret about a name with a value.
import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { looksRandom, looksReal } from './dummies.ts';
import { formsIn, isLoopbackUrl, loginsIn } from './forms.ts';
import { isPlainName, isSecretName } from './names.ts';

// As in a connection string, a query or a header.
const SECRET_PARAMETER =
  /(?:(?:^|[;?&\s,.]|-D)[\w-]{0,30}?(?:password|pwd|secret|token|api[_-]?key|sig)=|authorization[:=] ?\w+ )([^;&\s,]+)/gi;
const URL_USER = /^https?:\/\/([^\s:/@]+):?@/;
// Logins in no URL's form: Go's MySQL driver, and Oracle's JDBC driver.
const DSN_LOGIN =
  /^[^\s:]+:(\S+)@tcp6?\((?!localhost|127\.)|^jdbc:oracle:\w+:[^\s/]+\/(\S+)@(?!\/*(?:localhost|127\.))/;
const SWITCH = /^(?:true|false|yes|no|on|off|[01])?$/i;

/** The variables that providers name. */
export const keyNames = new Set<string>();

/** Whether to withhold it. Unlike redaction this costs honest text nothing, so a short value counts too. */
export function isSecretVariable(name: string, value: string): boolean {
  if (keyNames.has(name)) return true;
  if (isLoopbackUrl(value) || SWITCH.test(value)) return false;
  const hasLogin = loginsIn(value).some(({ isLocal }) => !isLocal);
  return isSecretName(name) || hasLogin || formsIn(value).length > 0 || parametersIn(value).length > 0;
}

/** The parts of a value that must not be written down. In a file that is kept for secrets, no name is needed. */
export function secretPartsOf(name: string, value: string, { bySource = false } = {}): string[] {
  const inside = [...loginsIn(value), ...formsIn(value)].map((found) => found.value);
  const parts = [...inside, ...parametersIn(value)].flatMap((part) => [part, decoded(part)]).filter(looksReal);
  const isNamed = keyNames.has(name) || isSecretName(name);
  if (!isNamed && (!bySource || isPlainName(name.replace(/_UR[LI]$/i, '')))) return parts;
  if (/^[\w+.:-]+:\/\//.test(value)) return isLoopbackUrl(value) ? parts : [...parts, ...randomPartsOfUrl(value)];
  if (isPath(value) || value.includes('-----BEGIN ')) return parts;
  const isSecret = isNamed ? looksReal(value) : looksRandom(value) && !/\s|^[\w.@-]+\.[a-z]{2,}(?::\d+)?$/.test(value);
  return isSecret ? [value, ...parts] : parts;
}

function parametersIn(value: string): string[] {
  const user = URL_USER.exec(value)?.[1] ?? '';
  const parameters = [...value.matchAll(SECRET_PARAMETER)].map(([, secret = '']) => secret);
  const logins = [...(DSN_LOGIN.exec(value)?.slice(1) ?? []), looksRandom(user) && user];
  return [...parameters.filter((each) => !SWITCH.test(each)), ...logins.filter((each) => typeof each === 'string')];
}

const randomPartsOfUrl = (url: string): string[] =>
  url
    .split(/[/?&=#]/)
    .slice(3)
    .filter(looksRandom);

const isPath = (value: string): boolean =>
  /^(?:\.\.?|~)\/|^[\w./-]+\.(?:json|pem|key|p12|txt)$/.test(value) || (isAbsolute(value) && existsSync(value));

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
