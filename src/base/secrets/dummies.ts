// Telling a value that must be hidden from one that also occurs in honest text.

const STOCK_WORDS =
  /pass(?:word|wd)?|p[a@]ssw[o0]rd|s[e3]cr[e3]t|postgres(?:ql)?|mysql|redis|mongo|minio|admin|root|user|guest|test(?:ing)?|dev(?:elopment)?|local|change|super|token|key|api|my|me|db/gi;
const ASKS_TO_BE_REPLACED =
  /(?:^|[-_ ])(?:your|change(?:me|it)?|replace(?:me)?|placeholder|example|dummy|insecure|here|not|test|dev(?:elopment)?)(?:[-_ ]|$)/i;
const TEMPLATE = /^\$[A-Z_][A-Z\d_]*$|^\$[a-z_]+$|[$#]\{|\$\(|\{\{|^\{.*\}$|^<.*>$|^%.*[%s]$|\[redacted\]/;

export const isPlaceholder = (value: string): boolean =>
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
