import { isAbsolute, join } from 'node:path';
import { orUndefined } from '../../base/errors.ts';
import { readUserFile } from '../../base/files/files.ts';
import { folderNamedBy, inHome } from '../../base/files/paths.ts';
import { isLoopback, parseHost } from '../../config/access.ts';

// Hosts where anyone can store anything, such as github.com and storage.googleapis.com, are left for the user to add.
const USUAL = {
  npm: ['registry.npmjs.org', 'registry.npmjs.com'],
  yarn: ['registry.yarnpkg.com', 'repo.yarnpkg.com'],
  pypi: ['pypi.org', 'pypi.python.org', 'files.pythonhosted.org'],
  go: ['proxy.golang.org', 'sum.golang.org'],
  cargo: ['crates.io', 'index.crates.io', 'static.crates.io'],
  maven: ['repo.maven.apache.org', 'repo1.maven.org'],
  gradle: ['services.gradle.org', 'downloads.gradle.org', 'plugins.gradle.org', 'plugins-artifacts.gradle.org'],
  nuget: ['api.nuget.org', 'www.nuget.org', 'globalcdn.nuget.org'],
  rubygems: ['rubygems.org', 'index.rubygems.org'],
  packagist: ['packagist.org', 'repo.packagist.org', 'codeload.github.com'],
};

/** The usual package registries, and those that the user's own variables and settings name. Never the project's. */
export function registryHosts(): string[] {
  return [...new Set([...Object.values(USUAL).flat(), ...mirrorUrls().flatMap((url) => hostOfUrl(url) ?? [])])];
}

/** The host or host:port of a URL, in `parseHost`'s form. */
export function hostOfUrl(url: string): string | undefined {
  if (!URL.canParse(url)) return undefined;
  const { hostname, port, protocol } = new URL(url);
  if (hostname.includes('*')) return undefined;
  // Loopback is opened only port by port.
  const named = port || (isLoopback(hostname) && { 'http:': 80, 'https:': 443 }[protocol]);
  return parseHost(named ? `${hostname}:${named}` : hostname);
}

const VARIABLES = [
  /^(npm_config_(.*:)?registry|(COREPACK_NPM|YARN|BUN_CONFIG)_REGISTRY|YARN_NPM_REGISTRY_SERVER)$/i,
  /^(PIP|UV)_((EXTRA_)?INDEX_URL|FIND_LINKS|(DEFAULT_)?INDEX)$/,
  /^(GOPROXY|GOSUMDB|CARGO_REGISTRIES_\w+_INDEX|MVNW_REPOURL|BUNDLE_MIRROR__\w+)$/,
];

const URLS = /https?:\/\/(\[[\da-f:]+\]|[^\s"'<>,|\]])+/gi;
const COMMENTS = /<!--.*?-->|(^|[ \t])[#;][^\n]*/gms;

/** Where the user's package managers are told to look. Only the keys that name a registry are read. */
function mirrorUrls(): string[] {
  const variables = Object.entries(process.env).filter(([name]) => VARIABLES.some((form) => form.test(name)));
  const settings = sources().flatMap(([keys, ...files]) =>
    files.flatMap((file) => withoutComments(file).match(keys) ?? []),
  );
  return [...variables.map(([, value = '']) => value), ...settings].flatMap((text) => expand(text).match(URLS) ?? []);
}

/** For each tool, what matches a setting with its value, and the files that hold them. */
function sources(): [RegExp, ...(string | undefined)[]][] {
  const { env } = process;
  const config = (path: string) => join(folderNamedBy('XDG_CONFIG_HOME', '.config'), path);
  const mac = (path: string) => inHome(`Library/Application Support/${path}`);
  const cargo = (name: string) => join(folderNamedBy('CARGO_HOME', '.cargo'), name);
  return [
    [/^[ \t]*(@\S+:)?registry[ \t]*=.*/gm, env.npm_config_userconfig ?? env.NPM_CONFIG_USERCONFIG ?? inHome('.npmrc')],
    [/^[ \t]*("?(@\S+:)?registry"? |npmRegistryServer:).*/gm, inHome('.yarnrc'), inHome('.yarnrc.yml')],
    [
      /^[ \t]*((extra[-_])?index[-_]url|find[-_]links)[ \t]*[=:].*(\r?\n[ \t]+(https?:.*)?$)*/gm,
      ...[env.PIP_CONFIG_FILE, '/etc/pip.conf', inHome('.pip/pip.conf'), config('pip/pip.conf'), mac('pip/pip.conf')],
    ],
    [
      /(?<![\w-])((extra-)?index-url|find-links|url)\s*=\s*(\[[^\]]*\]|"[^"]*"|'[^']*')/g,
      ...[env.UV_CONFIG_FILE, '/etc/uv/uv.toml', config('uv/uv.toml')],
    ],
    [/^(GOPROXY|GOSUMDB)=.*/gm, env.GOENV, config('go/env'), mac('go/env')],
    [/(?<![\w-])(registry|index)\s*=\s*("[^"]*"|'[^']*')/g, cargo('config.toml'), cargo('config')],
    [/<url>[^<]*/g, inHome('.m2/settings.xml')],
    [/<packageSources>.*?<\/packageSources>/gs, inHome('.nuget/NuGet/NuGet.Config')],
    [/^:?sources:.*(\r?\n[ \t]*-.*)*/gm, inHome('.gemrc')],
    [/(?<=^BUNDLE_MIRROR__\S+: ).*/gm, inHome('.bundle/config')],
    [/"url"\s*:\s*"[^"]*"/g, config('composer/config.json'), inHome('.composer/config.json')],
  ];
}

/** A relative path would lead into the project. Of a broken file, the package manager will say what is wrong. */
const withoutComments = (file?: string): string =>
  (file && isAbsolute(file) && orUndefined(() => readUserFile(file))?.replace(COMMENTS, '')) || '';

/** npm, Yarn and Maven fill in variables. */
const expand = (text: string): string =>
  text.replace(/\$\{(?:env\.)?(\w+)\}/g, (_, name: string) => process.env[name] ?? '');
