// Secrets by the name of their variable or setting.

const SECRET_WORD =
  /(?:KEYS?|TOKEN|SECRETS?|PASSWORDS?|PASSWD|PASSPHRASE|CREDENTIALS?|(?:SSH|DB|PG|SMTP|MAIL|ADMIN|ROOT)PASS|(?:^|_)(?:PASS|COOKIE|PAT|AUTH|AUTHORIZATION|CREDS|DSN|JWT|WEBHOOK|(?:ACCESS|API|AUTH|GH|GITHUB)_TOKENS)|_PWD?)\d*(?:_|$)/;
const SECRET_DESPITE_ENDING = /ACCESS_KEY_ID$|SECRET_ID$|WEBHOOK_UR[LI]$|^(?:BW|OP)_SESSION(?:_|$)/;
const ABOUT_A_SECRET =
  /_(?:FILE|PATH|DIR|URL|URI|ENDPOINT|HOST|PORT|DOMAIN|NAME|USER|USERNAME|SOCK|TYPE|ID|MODE|METHOD|PROVIDER|ALGORITHM|PREFIX|LENGTH|SIZE|LIMIT|TTL|TIMEOUT|EXPIRY|ENABLED|DISABLED|REQUIRED|HELPER|COMMAND|STORE|BACKEND)$/;
const NO_SECRET =
  /^GIT_CONFIG_KEY_|PUBLI(?:C|SHABLE)_|(?:MON|HOT|TUR|(?:CACHE|PRIMARY|FOREIGN|SORT|PARTITION|PROJECT)_)KEYS?(?:_|$)/;

export function isSecretName(name: string): boolean {
  const words = wordsOf(name);
  return SECRET_DESPITE_ENDING.test(words) || (SECRET_WORD.test(words) && !isPlainName(name));
}

/** It says that its value is no secret, however random that looks. */
export const isPlainName = (name: string): boolean =>
  [ABOUT_A_SECRET, NO_SECRET].some((pattern) => pattern.test(wordsOf(name)));

const wordsOf = (name: string): string =>
  name
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .replace(/\W/g, '_')
    .toUpperCase();
