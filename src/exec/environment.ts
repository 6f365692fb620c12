// The one environment of all that runs in a lane. The user's shell is set up for the checkout, and must not lead there.
import { homedir } from 'node:os';
import { delimiter, isAbsolute, normalize } from 'node:path';
import { isWithin, realOrFuturePath } from '../base/files/paths.ts';
import { isSecretVariable } from '../base/secrets/variables.ts';
import { isNamedBy } from '../config/access.ts';

export type Env = Record<string, string | undefined>;

/** Saved with a run, so it holds none of the user's variables. */
export interface LaneEnvironment {
  /** The top of the checkout, and of the lane that stands in for it. */
  checkout: string;
  dir: string;
  /** Pitwall's own variables and guards. */
  variables: Record<string, string>;
  /** The lane's own folders of programs, each with the entry of `PATH` that it goes in front of. */
  programs: { folder: string; before: string }[];
  /** The secret variables that pass, where `*` stands for anything. All others are withheld. */
  secrets?: string[];
}

export type Tops = Pick<LaneEnvironment, 'checkout' | 'dir'>;

// Logins and certificates are no part of the project, wherever the user keeps them.
const THE_USERS_OWN =
  /^(CLAUDE_CONFIG_DIR|CODEX_HOME|GEMINI_CLI_HOME|PI_CODING_AGENT_DIR|OPENCODE_CONFIG\w*|GOOGLE_APPLICATION_CREDENTIALS|AWS_\w+_FILE|GNUPGHOME|SSH_AUTH_SOCK|NODE_EXTRA_CA_CERTS|SSL_CERT_\w+|XDG_\w+_HOME)$/;

// A lane would lack the folder.
const MUST_EXIST = /^(TMPDIR|TMP|TEMP|OLDPWD)$/;

// With an absolute path, each names one folder that the checkout and all lanes would build or install in.
const BUILD_FOLDER =
  /^(CARGO_TARGET_DIR|CARGO_BUILD_(TARGET|BUILD)_DIR|UV_PROJECT_ENVIRONMENT|PYTHONPYCACHEPREFIX|PIP_TARGET|PIP_PREFIX)$/;

// These mean something else to each process. This one's may lead to a log in the checkout.
const OWN_STREAM = /^\/(dev\/(std|fd\/)|proc\/self\/)/;

export function buildEnvironment({ cwd, env, lane }: { cwd?: string; env?: Env; lane?: LaneEnvironment }): Env {
  return { ...(lane ? laneVariables(lane) : process.env), ...env, ...(cwd && { PWD: cwd }) };
}

function laneVariables(lane: LaneEnvironment): Env {
  const inherited = Object.entries(process.env).map(([name, value = '']) => [name, inheritedAs(name, value, lane)]);
  const env: Env = Object.fromEntries(inherited);
  for (const name of withheld(lane.secrets)) env[name] = undefined;
  const entries = env.PATH?.split(delimiter).flatMap((entry) => [
    ...lane.programs.filter(({ before }) => before === entry).map(({ folder }) => folder),
    entry,
  ]);
  return { ...env, PATH: entries?.join(delimiter), ...lane.variables };
}

/** The names of the user's variables that a lane does not get. Without its proxy, nothing could reach the network. */
export const withheld = (secrets: string[] = []): string[] =>
  Object.entries(process.env).flatMap(([name, value = '']) =>
    isSecretVariable(name, value) && !/^(https?|all)_proxy$/i.test(name) && !isNamedBy(secrets, name) ? name : [],
  );

function inheritedAs(name: string, value: string, lane: LaneEnvironment): string | undefined {
  if (!value.includes('/') || THE_USERS_OWN.test(name)) return value;
  // `intoLane` ends a path at a space, and so misses a link to the checkout that has one in its path.
  const whole = (part: string) => (isAbsolute(part) && part.includes(' ') && placeInLane(part, lane)) || part;
  const moved = intoLane(value, lane).split(delimiter).map(whole).join(delimiter);
  if (moved !== value) return MUST_EXIST.test(name) ? undefined : moved;
  return BUILD_FOLDER.test(name) && isAbsolute(value) ? undefined : value;
}

/** The text with each path into the checkout leading to the same place in the lane, if `isWanted` says so of that. */
export function intoLane(text: string, lane: Tops, isWanted: (inLane: string) => boolean = () => true): string {
  const literal = lane.checkout.replace(/[^\w/]/g, '\\$&');
  // After a separator, a flag such as `-I`, or the slashes of a URL. Any other path may get there through a link.
  const paths = new RegExp(
    `(?<=^|[\\s:=,;'"(@]|-[A-Za-z]|://+)(?:${literal}(?![^/\\s:,;'")])|/(?!/))[^\\s:,;'")]*`,
    'g',
  );
  return text.replace(paths, (path) => {
    const inLane = placeInLane(path, lane);
    return inLane && isWanted(inLane) ? inLane : path;
  });
}

/** The lane's counterpart of an absolute path that leads into the checkout, as written or through a link. */
export function placeInLane(path: string, { checkout, dir }: Tops): string | undefined {
  if (OWN_STREAM.test(path)) return undefined;
  const plain = normalize(path);
  const real = isWithin(checkout, plain) ? plain : realOrFuturePath(plain);
  // A repository of dotfiles holds the home folder, and with it every toolchain.
  const isHome = isWithin(checkout, homedir()) && isWithin(homedir(), real);
  return isWithin(checkout, real) && !isHome && !isWithin(dir, real) ? dir + real.slice(checkout.length) : undefined;
}
