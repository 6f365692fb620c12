// Secrets by their form. Each form begins with fixed text, so that one pass finds them all, in a stream too.
// secretlint needs Node 22, and checks a whole file asynchronously, where redaction must be at once and piece by piece.

export interface Found {
  /** For people: "a GitHub token". */
  what: string;
  value: string;
  at: number;
}

const TOKENS: [what: string, starts: string[], rest: RegExp][] = [
  ['an AWS access key', ['AKIA', 'ASIA'], /[A-Z\d]{16}\b/],
  ['a GitHub token', ['ghp_', 'gho_', 'ghu_', 'ghs_', 'ghr_'], /[A-Za-z\d]{36,255}/],
  ['a GitHub token', ['github_pat_'], /\w{60,255}/],
  ['a GitLab token', ['glpat-', 'gldt-', 'glrt-'], /[\w-]{20,255}/],
  ['an Anthropic key', ['sk-ant-'], /[a-z]{3,5}\d\d-[\w-]{20,255}/],
  ['an OpenAI key', ['sk-proj-', 'sk-svcacct-', 'sk-admin-'], /[\w-]{40,255}/],
  ['an OpenRouter key', ['sk-or-v1-'], /[a-f\d]{64}/],
  ["a model provider's key", ['sk-', 'gsk_', 'xai-', 'pplx-'], /[A-Za-z\d]{32,255}/],
  ['a Google key', ['AIza'], /[\w-]{35}/],
  ['a Google client secret', ['GOCSPX-'], /[\w-]{28}/],
  ['a Hugging Face token', ['hf_'], /[A-Za-z\d]{34}\b/],
  ['a Stripe key', ['sk_live_', 'rk_live_', 'whsec_'], /[A-Za-z\d]{24,255}/],
  ['a Slack token', ['xoxb-', 'xoxp-', 'xoxa-', 'xoxr-', 'xapp-'], /\d{1,15}-[A-Za-z\d-]{20,255}/],
  ['a Slack webhook', ['hooks.slack.com/services/'], /T\w{1,20}\/B\w{1,20}\/\w{20,60}/],
  ['a Discord webhook', ['discord.com/api/webhooks/'], /\d{1,25}\/[\w-]{60,100}/],
  ['an npm token', ['npm_'], /[A-Za-z\d]{36}\b/],
  ['a PyPI token', ['pypi-AgE'], /[\w-]{50,1000}/],
  ['a Docker token', ['dckr_pat_'], /[\w-]{27,60}/],
  ['a SendGrid key', ['SG.'], /[\w-]{22}\.[\w-]{43}/],
  ['a Shopify token', ['shpat_', 'shpca_', 'shppa_', 'shpss_'], /[a-fA-F\d]{32}/],
  ['a Linear key', ['lin_api_'], /[A-Za-z\d]{40}/],
  ['a DigitalOcean token', ['dop_v1_'], /[a-f\d]{64}/],
  ['a Vault token', ['hvs.'], /[\w-]{90,255}/],
  ['a 1Password token', ['ops_ey'], /[\w+/=]{100,2000}/],
  ['an age key', ['AGE-SECRET-KEY-1'], /[A-Z\d]{58}/],
  ['an Azure key', ['AccountKey='], /(?!Eby8vdM02xNO)[A-Za-z\d+/]{86}==/],
];

const KEY_START = '-----BEGIN ';
const KEY_HEAD = /-----BEGIN [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----/g;
const URL_LOGIN = /(:\/\/[^\s:/?#@"'`<>\\]{0,200}:)([^\s/@"`<>\\]{1,500})@([\w.-]{1,255}|\[[\da-f:]{2,40}\])/g;
const LOOPBACK = /^(?:(?:.*\.)?localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1\])$/i;
const TOKEN_STARTS = TOKENS.flatMap(([, starts]) => starts);
const STARTS = [...TOKEN_STARTS, '://', KEY_START];

/** No secret's form is longer. */
export const LONGEST_FORM = 16 * 1024;

const alternatives = (texts: string[]): string => texts.join('|').replaceAll('.', '\\.');
const ANY_TOKEN = new RegExp(
  TOKENS.map(([, starts, rest]) => `((?:${alternatives(starts)})${rest.source})`).join('|'),
  'g',
);

export const formsIn = (text: string): Found[] => [
  ...tokensIn(text),
  ...keysIn(text),
  ...loginsIn(text).filter(({ value, isLocal }) => !isLocal && looksReal(value)),
];

/** Every password in a URL, dummies too. */
export const loginsIn = (text: string): (Found & { isLocal: boolean })[] =>
  [...text.matchAll(URL_LOGIN)].map(({ 1: user = '', 2: value = '', 3: host = '', index }) => ({
    what: 'a password in a URL',
    value,
    at: index + user.length,
    isLocal: LOOPBACK.test(host),
  }));

export const isLoopbackUrl = (text: string): boolean =>
  LOOPBACK.test(/^[\w+.:-]+:\/\/(?:[^\s/]*@)?(\[[^\]]*\]|[^\s:/?#,]*)(?::\d+)?(?:[/?#]\S*)?$/.exec(text)?.[1] ?? '');

/** Where an ending begins that more text could make into a secret. */
export function startOfOpenForm(text: string): number {
  const from = Math.max(0, text.length - LONGEST_FORM);
  const tail = text.slice(from);
  const key = tail.lastIndexOf(KEY_START);
  if (key !== -1 && /^-----BEGIN [A-Z\d ]*(?:-*$|PRIVATE KEY(?![\s\S]*-----END ))/.test(tail.slice(key)))
    return from + key;
  const word = Math.max(...[' ', '\n', '\r', '\t', '"'].map((mark) => tail.lastIndexOf(mark))) + 1;
  const begun = STARTS.map((start) => tail.indexOf(start, word)).filter((at) => at !== -1);
  return from + Math.min(...begun, ...STARTS.map((start) => startOfOverhang(tail, start)));
}

/** Where the text ends in a first part of the value. */
export function startOfOverhang(text: string, value: string): number {
  const first = value.charAt(0);
  for (let at = text.indexOf(first, text.length - value.length + 1); at !== -1; at = text.indexOf(first, at + 1)) {
    if (value.startsWith(text.slice(at))) return at;
  }
  return text.length;
}

function tokensIn(text: string): Found[] {
  return [...text.matchAll(ANY_TOKEN)].flatMap(({ 0: value, index: at, ...groups }) => {
    // Inside a longer word or encoded data it is chance. An escape, as of a line feed or a colour, is no word.
    const before = text.slice(Math.max(0, at - 8), at);
    const isInside = /[A-Za-z\d]$/.test(before) && !/(?:\\[nrt]|%[\dA-F]{2}|\[[\d;]*m)$/.test(before);
    const [what = ''] = TOKENS.find((_, row) => groups[row + 1]) ?? [];
    return isInside || isPlaceholder(value) ? [] : { what, value, at };
  });
}

/** Line by line, so that a diff, a string or JSON around the key keeps its shape. */
function keysIn(text: string): Found[] {
  return [...text.matchAll(KEY_HEAD)].flatMap(({ 0: head, index }) => {
    const start = index + head.length;
    const [body = ''] = text.slice(start, index + LONGEST_FORM).split('-----', 1);
    const lines: Found[] = [];
    let end = 0;
    for (const { 1: value, index: at } of body.matchAll(/\\[nr]|([A-Za-z\d/][A-Za-z\d+/=]{15,})/g)) {
      // Headers may come before the first line.
      if (at - end > (lines.length > 0 ? 60 : 200)) break;
      if (!value || (lines.length === 0 && (value.length < 32 || !/\d/.test(value) || isPlaceholder(value)))) continue;
      lines.push({ what: 'a private key', value, at: start + at });
      end = at + value.length;
    }
    return lines;
  });
}

// Telling a value that must be hidden from one that also occurs in honest text.

const STOCK_WORDS =
  /pass(?:word|wd)?|p[a@]ssw[o0]rd|s[e3]cr[e3]t|postgres(?:ql)?|mysql|redis|mongo|minio|admin|root|user|guest|test(?:ing)?|dev(?:elopment)?|local|change|super|token|key|api|my|me|db/gi;
const ASKS_TO_BE_REPLACED =
  /(?:^|[-_ ])(?:your|change(?:me|it)?|replace(?:me)?|placeholder|example|dummy|insecure|here|not|test|dev(?:elopment)?)(?:[-_ ]|$)/i;
const TEMPLATE = /^\$[A-Z_][A-Z\d_]*$|^\$[a-z_]+$|[$#]\{|\$\(|\{\{|^\{.*\}$|^<.*>$|^%.*[%s]$|\[redacted\]/;

const isPlaceholder = (value: string): boolean =>
  (TEMPLATE.test(value) && !value.includes('":')) ||
  /EXAMPLE(?:KEY)?$|[xX]{8}|\*{4}|\.{3}/.test(value) ||
  (/^[a-z_ -]+\d{0,4}$/i.test(value) && ASKS_TO_BE_REPLACED.test(value)) ||
  /^[\W_]*\d{0,6}[\W_]*$/.test(value.replace(STOCK_WORDS, ''));

/** Local servers take any word as a key ("ollama", "sk-no-key-required"), and such words occur in ordinary text. */
export function looksReal(value: string): boolean {
  if (value.length < 8 || isPlaceholder(value)) return false;
  const kinds = [/[a-z]/, /[A-Z]/, /\d/, /[^\w .-]/].filter((kind) => kind.test(value)).length;
  return value.length >= 20 || kinds >= 3 || (value.length >= 12 && isMixed(value));
}

/** It has a stretch that no person would have thought of, unlike a model's name or a bucket's. */
export const looksRandom = (value: string): boolean =>
  value.length >= 16 && !isPlaceholder(value) && (value.match(/[A-Za-z\d+]{12,}/g) ?? []).some(isMixed);

const isMixed = (text: string): boolean => /\d/.test(text) && /[a-z]/i.test(text);
