/**
 * Ink's layout engine carries its WebAssembly in a data URL. Where it sees `fetch` it uses that to read it, which
 * starts Node's whole HTTP client and delays the first frame; where it does not, it decodes the text itself.
 */
export async function loadInk() {
  const { fetch } = globalThis;
  Object.assign(globalThis, { fetch: undefined });
  try {
    return await import('./app.tsx');
  } finally {
    Object.assign(globalThis, { fetch });
  }
}
