// The package managers' settings. Setup and workers get them whole; a gate gets the mirrors in them and not the logins.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readIfThere } from '../base/files/files.ts';
import type { Project } from '../base/project.ts';
import { placesOf, words } from './home.ts';

const SETTINGS = words(`
  .npmrc .yarnrc .yarnrc.yml .bunfig.toml .config/pnpm/rc .config/pnpm/config.yaml .config/pip/pip.conf .pip/pip.conf
  .config/uv/uv.toml .config/pypoetry/config.toml .condarc .cargo/config.toml .cargo/config .config/go/env .m2/settings.xml
  .gradle/gradle.properties .gradle/init.gradle .nuget/NuGet/NuGet.Config .gemrc .bundle/config .config/composer/config.json`);
const LOGINS = words(`
  .cargo/credentials.toml .cargo/credentials .config/pypoetry/auth.toml .config/composer/auth.json
  .m2/settings-security.xml`);
const IN_A_PROJECT = words('.npmrc .yarnrc .yarnrc.yml bunfig.toml .mvn/settings.xml nuget.config NuGet.Config');

/** Variables that are a package manager's settings themselves. */
export const REGISTRY_VARIABLES = words(`
  npm_config_* NPM_CONFIG_* YARN_NPM_* COREPACK_NPM_* PIP_*INDEX_URL UV_*INDEX* POETRY_HTTP_BASIC_*
  CARGO_REGISTRIES_* GOPROXY BUNDLE_* COMPOSER_AUTH`);

export const registrySettings = (): string[] => SETTINGS.flatMap(placesOf).filter((path) => existsSync(path));

export const registryLogins = (): string[] => LOGINS.flatMap(placesOf);

/** Those that the settings fill in. The project's are read in the checkout, where no worker can add a name. */
export function variablesInSettings({ root, dir }: Project): string[] {
  const ofProject = [root, dir].flatMap((folder) => IN_A_PROJECT.map((name) => join(folder, name)));
  const files = [...registrySettings(), ...ofProject];
  const text = files.map((file) => readIfThere(file) ?? '').join('\n');
  return [...new Set([...text.matchAll(/(?:\$\{?(?:env\.)?|%)([A-Z_][A-Z\d_]+)/g)].map(([, name = '']) => name))];
}

const LOGIN_SETTING = String.raw`[^\n=]*?(?:auth(?:token|ident)?|token|pass(?:w(?:or)?d|phrase)?|pwd|secret|key)["']?[ \t]*(?:=|:(?!\/\/)| (?=["']))`;

export const withoutLogins = (text: string): string =>
  text
    .replace(/<(servers|packageSourceCredentials|apikeys)>.*?<\/\1>/gs, '')
    .replace(/("(?:http-basic|bearer|\w+-(?:oauth|token))"\s*:\s*)\{(?:[^{}]|\{[^{}]*\})*\}/g, '$1{}')
    .replace(/(?<=https?:\/\/)[^/\s]*@|(?<=\/)t\/[\w-]{16,}\//g, '')
    // In YAML the value may stand on the next line.
    .replace(new RegExp(`^(?!.*\\{\\}[,\\s]*$)${LOGIN_SETTING}(?:[ \\t>|-]*\\r?\\n[ \\t]+[^\\s:]+$|.*$)`, 'gim'), '')
    .replace(/^BUNDLE_\w+__\w+: *["']?[^\s/]+:(?!\/).*$/gm, '');
