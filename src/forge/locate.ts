// Which forge a project is on, by its remotes. A login goes only to a host that is well known or that the user has named.

import { type Project, userConfigPath } from '../base/project.ts';
import { listOf } from '../base/text.ts';
import type { Config, ForgeSettings } from '../config/types.ts';
import { addressesOf, pushRemoteOf, remoteNames } from '../lanes/git/remote.ts';
import { Api } from './api.ts';
import { ForgeError } from './forge.ts';
import { gitea } from './gitea.ts';
import { github } from './github.ts';
import { gitlab } from './gitlab.ts';
import { throughProgram, withToken } from './transports.ts';

export interface Site extends ForgeSettings {
  host: string;
  /** Its front page, with no slash at the end. */
  url: string;
}

export interface Remote {
  name: string;
  site: Site;
  path: string;
  /** As `host/path`. */
  label: string;
}

export type Connection = Awaited<ReturnType<typeof connect>>;

const WELL_KNOWN: Config['forges'] = { 'github.com': { kind: 'github' }, 'gitlab.com': { kind: 'gitlab' } };
// Their names for SSH over the port of HTTPS.
const ALIASES: Record<string, string> = { 'ssh.github.com': 'github.com', 'altssh.gitlab.com': 'gitlab.com' };

/** It sends no request. A fork is a project with a remote called `upstream`. */
export async function connect(project: Project, config: Config, branch?: string, signal?: AbortSignal) {
  const names = await remoteNames(project);
  const usual = names.length === 1 ? names[0] : names.find((name) => name === 'origin');
  if (!usual)
    throw new ForgeError(
      `This repository has no remote${names.length > 0 ? ` called origin, only ${listOf(names)}` : ''}.`,
    );
  const target = await remoteNamed(project, config, names.includes('upstream') ? 'upstream' : usual, 'fetch');
  const source = await remoteNamed(project, config, (await pushRemoteOf(project, branch)) ?? usual, 'push');
  const { site } = target;
  if (source.site.host !== site.host)
    throw new ForgeError(`The remotes ${source.name} and ${target.name} are on different forges.`);
  const api = new Api(transportTo(site, signal));
  const make = { github, gitlab, gitea, forgejo: gitea }[site.kind];
  return { api, forge: make(api, { target: target.path, source: source.path }), target, source, signal };
}

function transportTo(site: Site, signal?: AbortSignal) {
  if (site.kind === 'github') return throughProgram('gh', site, signal);
  return site.kind === 'gitlab' ? throughProgram('glab', site, signal) : withToken(site, signal);
}

async function remoteNamed(project: Project, config: Config, name: string, use: 'fetch' | 'push'): Promise<Remote> {
  const addresses = (await addressesOf(project, name, use)).flatMap((address) => parseAddress(address) ?? []);
  const [found] = addresses.flatMap((address) => onForge(config.forges, address) ?? []);
  if (found) return { name, ...found };
  const [first] = addresses;
  if (!first) throw new ForgeError(`The remote ${name} is on no forge.`);
  const entry = (settings: string) => `  forges: { "${hostOf(first)}": { ${settings} } }`;
  throw new ForgeError(
    [
      `Say which kind of forge ${hostOf(first)} is, in ${userConfigPath()}. For gitlab or github:`,
      entry('kind: gitlab'),
      'For gitea or forgejo, also name the variable that holds your access token:',
      entry('kind: gitea, tokenEnv: GITEA_TOKEN'),
    ].join('\n'),
  );
}

/** A URL, or scp's `user@host:path`. */
export function parseAddress(address: string): URL | undefined {
  const full = address.includes('://') ? address : address.replace(/^([^/:]+):\/?/, 'ssh://$1/');
  const url = URL.canParse(full) ? new URL(full) : undefined;
  return url?.hostname ? url : undefined;
}

const isWeb = ({ protocol }: URL): boolean => protocol.startsWith('http');

/** The port of SSH says nothing of the API's. */
const hostOf = (address: URL): string => (isWeb(address) ? address.host : address.hostname).toLowerCase();

export function onForge(forges: Config['forges'], address: URL): Omit<Remote, 'name'> | undefined {
  const name = ALIASES[hostOf(address)] ?? hostOf(address);
  const known = Object.entries({ ...WELL_KNOWN, ...forges });
  const [, settings] = known.find(([key]) => key.toLowerCase() === name) ?? [];
  if (!settings) return undefined;
  const front = new URL(settings.url ?? (isWeb(address) ? address.origin : `https://${name}`));
  const folder = front.pathname.replace(/\/$/, '');
  const whole = address.pathname.replace(/(\.git)?\/*$/, '');
  const path = (isWeb(address) && whole.startsWith(`${folder}/`) ? whole.slice(folder.length) : whole).slice(1);
  if (!/^[\w.-]+(\/[\w.-]+)+$/.test(path)) return undefined;
  return { site: { ...settings, host: front.host, url: front.origin + folder }, path, label: `${front.host}/${path}` };
}
