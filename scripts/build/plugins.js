// How the bundles differ from the sources and their dependencies as written.
import { readFile } from 'node:fs/promises';
import { createRequire, isBuiltin } from 'node:module';
import { fileURLToPath } from 'node:url';

// Every process would load them for nothing: Ink's developer tools, zod's translations, and the table of HTML entities
// of markdown-it, as Pitwall shows an entity as it was written.
const UNUSED = /^react-devtools-core$|^entities$|^\.\.\/locales\/index\.js$/;

export const withoutUnused = {
  name: 'without-unused',
  setup(build) {
    build.onResolve({ filter: UNUSED }, ({ path }) => ({ path, namespace: 'empty' }));
    build.onLoad({ filter: /.*/, namespace: 'empty' }, ({ path }) => ({
      contents: path === 'entities' ? 'export const decodeHTMLStrict = (text) => text' : 'module.exports = {}',
    }));
  },
};

export const quickWidths = {
  name: 'quick-widths',
  setup(build) {
    const path = fileURLToPath(new URL('../../src/base/string-width.ts', import.meta.url));
    build.onResolve({ filter: /^string-width$/ }, ({ importer }) => (importer === path ? undefined : { path }));
  },
};

export const quickFrames = {
  name: 'quick-frames',
  setup(build) {
    const path = fileURLToPath(new URL('../../components/terminal/canvas.ts', import.meta.url));
    build.onResolve({ filter: /^\.\/output\.js$/ }, ({ importer }) =>
      importer.endsWith('/ink/build/renderer.js') ? { path } : undefined,
    );
  },
};

// Loading it makes a segmenter, which takes a tenth of the dashboard's start, and Ink seldom has a text to cut.
export const lateTruncation = {
  name: 'late-truncation',
  setup(build) {
    build.onResolve({ filter: /^cli-truncate$/ }, ({ path, namespace, resolveDir }) =>
      namespace === 'late' ? undefined : { path, namespace: 'late', pluginData: resolveDir },
    );
    build.onLoad({ filter: /.*/, namespace: 'late' }, ({ path, pluginData }) => ({
      contents: `export default (...args) => require('${path}').default(...args)`,
      resolveDir: pluginData,
    }));
  },
};

// Yoga's WebAssembly is in its source. Where there is a `fetch` it asks that first, and Node then loads its HTTP client.
export const offlineYoga = {
  name: 'offline-yoga',
  setup(build) {
    build.onLoad({ filter: /yoga-wasm-base64-esm\.js$/ }, async ({ path }) => {
      const { code } = await build.esbuild.transform(await readFile(path), { define: { fetch: 'undefined' } });
      return { contents: code };
    });
  },
};

// Yoga awaits at its top level, which only a module may, while only a script can have its bytecode kept. So a module is
// built that imports nothing, and is wrapped in a function. Each of Node's own modules then loads when it is first needed.
export const requiredBuiltins = {
  name: 'required-builtins',
  setup(build) {
    build.onResolve({ filter: /^[a-z]/ }, ({ path, kind }) => {
      if (!isBuiltin(path)) return undefined;
      return kind === 'require-call'
        ? { external: true }
        : { path: path.replace(/^(node:)?/, 'node:'), namespace: 'builtin' };
    });
    build.onLoad({ filter: /.*/, namespace: 'builtin' }, ({ path }) => {
      const names = Object.keys(createRequire(import.meta.url)(path)).filter((name) => /^[a-z]\w*$/i.test(name));
      const parts = names.map(
        (name, at) => `const _${at} = /* @__PURE__ */ (() => all.${name})(); export { _${at} as ${name} };`,
      );
      return { contents: [`const all = require('${path}'); export default all;`, ...parts].join('\n') };
    });
  },
};
