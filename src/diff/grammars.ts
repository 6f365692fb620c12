// Prism's grammars. Each is loaded when a file first needs it, since all together take a tenth of a diff's opening.
import Prism from 'prismjs';

interface Language {
  /** Of its files' names, or whole names. */
  endings: string;
  needs?: string[];
  /** Absent if it comes with Prism. */
  load?(): unknown;
}

const LANGUAGES: Record<string, Language> = {
  markup: { endings: 'html htm xml svg vue svelte csproj' },
  css: { endings: 'css' },
  javascript: { endings: 'js mjs cjs' },
  typescript: { endings: 'ts mts cts', load: () => require('prismjs/components/prism-typescript.js') },
  jsx: { endings: 'jsx', load: () => require('prismjs/components/prism-jsx.js') },
  tsx: { endings: 'tsx', needs: ['jsx', 'typescript'], load: () => require('prismjs/components/prism-tsx.js') },
  json: { endings: 'json jsonc json5 jsonl webmanifest', load: () => require('prismjs/components/prism-json.js') },
  python: { endings: 'py pyi', load: () => require('prismjs/components/prism-python.js') },
  go: { endings: 'go', load: () => require('prismjs/components/prism-go.js') },
  'go-module': { endings: 'mod', load: () => require('prismjs/components/prism-go-module.js') },
  rust: { endings: 'rs', load: () => require('prismjs/components/prism-rust.js') },
  java: { endings: 'java', load: () => require('prismjs/components/prism-java.js') },
  kotlin: { endings: 'kt kts', load: () => require('prismjs/components/prism-kotlin.js') },
  c: { endings: 'c h', load: () => require('prismjs/components/prism-c.js') },
  cpp: { endings: 'cpp cc cxx hh hpp', needs: ['c'], load: () => require('prismjs/components/prism-cpp.js') },
  csharp: { endings: 'cs', load: () => require('prismjs/components/prism-csharp.js') },
  swift: { endings: 'swift', load: () => require('prismjs/components/prism-swift.js') },
  ruby: { endings: 'rb gemfile rakefile rake gemspec', load: () => require('prismjs/components/prism-ruby.js') },
  'markup-templating': { endings: '', load: () => require('prismjs/components/prism-markup-templating.js') },
  php: { endings: 'php', needs: ['markup-templating'], load: () => require('prismjs/components/prism-php.js') },
  bash: { endings: 'sh bash zsh', load: () => require('prismjs/components/prism-bash.js') },
  sql: { endings: 'sql', load: () => require('prismjs/components/prism-sql.js') },
  yaml: { endings: 'yaml yml', load: () => require('prismjs/components/prism-yaml.js') },
  toml: { endings: 'toml', load: () => require('prismjs/components/prism-toml.js') },
  ini: { endings: 'ini cfg', load: () => require('prismjs/components/prism-ini.js') },
  markdown: { endings: 'md markdown', needs: ['yaml'], load: () => require('prismjs/components/prism-markdown.js') },
  scss: { endings: 'scss', load: () => require('prismjs/components/prism-scss.js') },
  docker: { endings: 'dockerfile', load: () => require('prismjs/components/prism-docker.js') },
  makefile: { endings: 'makefile mk', load: () => require('prismjs/components/prism-makefile.js') },
  hcl: { endings: 'hcl tf', load: () => require('prismjs/components/prism-hcl.js') },
  lua: { endings: 'lua', load: () => require('prismjs/components/prism-lua.js') },
  elixir: { endings: 'ex exs', load: () => require('prismjs/components/prism-elixir.js') },
  dart: { endings: 'dart', load: () => require('prismjs/components/prism-dart.js') },
  scala: { endings: 'scala', needs: ['java'], load: () => require('prismjs/components/prism-scala.js') },
  haskell: { endings: 'hs', load: () => require('prismjs/components/prism-haskell.js') },
  zig: { endings: 'zig', load: () => require('prismjs/components/prism-zig.js') },
  graphql: { endings: 'graphql', load: () => require('prismjs/components/prism-graphql.js') },
  protobuf: { endings: 'proto', load: () => require('prismjs/components/prism-protobuf.js') },
};

const NAMES = new Map(
  Object.entries(LANGUAGES).flatMap(([name, { endings }]) =>
    (endings.match(/\S+/g) ?? []).map((ending) => [ending, name] as const),
  ),
);

export function grammarFor(path: string): Prism.Grammar | undefined {
  const name = NAMES.get(path.replace(/.*[./]/s, '').toLowerCase());
  return name ? loaded(name) : undefined;
}

function loaded(name: string): Prism.Grammar | undefined {
  const { needs = [], load } = LANGUAGES[name] ?? {};
  for (const each of needs) loaded(each);
  load?.();
  return Prism.languages[name];
}
