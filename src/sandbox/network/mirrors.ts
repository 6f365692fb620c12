// Where the user's package managers are told to look. Only the keys that name a registry are read.
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { readUserFile } from '../../base/files.ts';

const VARIABLES = [
  /^(npm_config_(.*:)?registry|(COREPACK_NPM|YARN|BUN_CONFIG)_REGISTRY|YARN_NPM_REGISTRY_SERVER)$/i,
  /^(PIP|UV)_((EXTRA_)?INDEX_URL|FIND_LINKS|(DEFAULT_)?INDEX)$/,
  /^(GOPROXY|GOSUMDB|CARGO_REGISTRIES_\w+_INDEX|MVNW_REPOURL|BUNDLE_MIRROR__\w+)$/,
];

const URLS = /https?:\/\/(\[[\da-f:]+\]|[^\s"'<>,|\]])+/gi;
const COMMENTS = /<!--.*?-->|(^|[ \t])[#;][^\n]*/gms;

export function mirrorUrls(): string[] {
  const variables = Object.entries(process.env).filter(([name]) => VARIABLES.some((form) => form.test(name)));
  const settings = sources().flatMap(([keys, ...files]) => files.flatMap((file) => textOf(file).match(keys) ?? []));
  return [...variables.map(([, value = '']) => value), ...settings].flatMap((text) => expand(text).match(URLS) ?? []);
}

/** For each tool, what matches a setting with its value, and the files that hold them. */
function sources(): [RegExp, ...(string | undefined)[]][] {
  const { env } = process;
  const home = (path: string) => join(homedir(), path);
  const config = (path: string) => join(env.XDG_CONFIG_HOME || home('.config'), path);
  const mac = (path: string) => home(`Library/Application Support/${path}`);
  const cargo = (name: string) => join(env.CARGO_HOME || home('.cargo'), name);
  return [
    [/^[ \t]*(@\S+:)?registry[ \t]*=.*/gm, env.npm_config_userconfig ?? env.NPM_CONFIG_USERCONFIG ?? home('.npmrc')],
    [/^[ \t]*("?(@\S+:)?registry"? |npmRegistryServer:).*/gm, home('.yarnrc'), home('.yarnrc.yml')],
    [
      /^[ \t]*((extra[-_])?index[-_]url|find[-_]links)[ \t]*[=:].*(\r?\n[ \t]+(https?:.*)?$)*/gm,
      ...[env.PIP_CONFIG_FILE, '/etc/pip.conf', home('.pip/pip.conf'), config('pip/pip.conf'), mac('pip/pip.conf')],
    ],
    [
      /(?<![\w-])((extra-)?index-url|find-links|url)\s*=\s*(\[[^\]]*\]|"[^"]*"|'[^']*')/g,
      ...[env.UV_CONFIG_FILE, '/etc/uv/uv.toml', config('uv/uv.toml')],
    ],
    [/^(GOPROXY|GOSUMDB)=.*/gm, env.GOENV, config('go/env'), mac('go/env')],
    [/(?<![\w-])(registry|index)\s*=\s*("[^"]*"|'[^']*')/g, cargo('config.toml'), cargo('config')],
    [/<url>[^<]*/g, home('.m2/settings.xml')],
    [/<packageSources>.*?<\/packageSources>/gs, home('.nuget/NuGet/NuGet.Config')],
    [/^:?sources:.*(\r?\n[ \t]*-.*)*/gm, home('.gemrc')],
    [/(?<=^BUNDLE_MIRROR__\S+: ).*/gm, home('.bundle/config')],
    [/"url"\s*:\s*"[^"]*"/g, config('composer/config.json'), home('.composer/config.json')],
  ];
}

function textOf(file: string | undefined): string {
  try {
    // A relative path would lead into the project.
    return (file && isAbsolute(file) && readUserFile(file)?.replace(COMMENTS, '')) || '';
  } catch {
    // The package manager will say what is wrong with it.
    return '';
  }
}

/** npm, Yarn and Maven fill in variables. */
const expand = (text: string): string =>
  text.replace(/\$\{(?:env\.)?(\w+)\}/g, (_, name: string) => process.env[name] ?? '');
