// The entries of `sandbox.network`.

const FORM = /^(\*\.)?(\[[\da-f:.]+\]|[\p{L}\p{M}\p{N}_.-]+)(?::(\d{1,5}))?$/iu;
const LABEL = /^\w([\w-]{0,61}\w)?$/;
const MAX_NAME_LENGTH = 253;

/**
 * Lower-cased and normalised, or undefined if malformed.
 * Forms: example.com, *.example.com, example.com:8443, localhost:5432, 10.0.0.5, [::1]:80.
 */
export function parseHost(text: string): string | undefined {
  const [, wildcard = '', written, port] = FORM.exec(text) ?? [];
  if (!written || !URL.canParse(`http://${written}`)) return undefined;
  if (port !== undefined && (Number(port) < 1 || Number(port) > 65535)) return undefined;
  const name = new URL(`http://${written}`).hostname.replace(/\.$/, '');
  // A URL reads `8080` and `010.1` as addresses, which nobody means by them.
  const isValid = /^(\[.*|[\d.]+)$/.test(name)
    ? !wildcard && (name.startsWith('[') || name === written)
    : name.length <= MAX_NAME_LENGTH && name.split('.').every((label) => LABEL.test(label));
  return isValid ? `${wildcard}${name}${port === undefined ? '' : `:${Number(port)}`}` : undefined;
}

/** The parts of what `parseHost` gave. An IPv6 address keeps its brackets. */
export function splitHost(host: string): { name: string; port?: number } {
  const [, name = host, port] = /^(.*):(\d+)$/.exec(host) ?? [];
  return { name, port: port === undefined ? undefined : Number(port) };
}

/** Whether a name, as `splitHost` gives it, means this machine. A client that dials 0.0.0.0 gets there too. */
export const isLoopback = (name: string): boolean => /^(localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/.test(name);
