import { isLoopback, parseHost } from '../../config/hosts.ts';
import { mirrorUrls } from './mirrors.ts';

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
