// Where Pitwall starts a process. Only the quick queries in `capture.ts` go another way.
import { execa, type Options, type ResultPromise } from 'execa';
import { buildEnvironment, type Env, type LaneEnvironment } from './environment.ts';

/** Puts a command line into its sandbox. The shells that watch over it stay outside. */
export type Confine = (argv: string[]) => string[];

export interface LaunchSpec {
  argv: string[];
  cwd?: string;
  /** Added to this process's environment. */
  env?: Env;
  /** For code that runs in a lane: a worker, a gate, setup, a service or a hook. */
  lane?: LaneEnvironment;
  /** Gives it a process group of its own, which no signal to this process reaches and which may outlive it. */
  detached?: boolean;
}

type Streams = Pick<Options, 'stdio' | 'input' | 'all' | 'buffer' | 'timeout' | 'cancelSignal'>;

export type Process = ResultPromise<Streams>;

/** Never rejects: the result says how it ended, or that it could not start. Output is kept only with `buffer`. */
export function launchProcess(spec: LaunchSpec, streams: Streams = {}): Process {
  const [program = '', ...args] = spec.argv;
  const { cwd, detached } = spec;
  const options = { cwd, detached, env: buildEnvironment(spec), extendEnv: false, cleanup: false, reject: false };
  return execa(program, args, { ...options, buffer: false, ...streams } as Streams);
}

/** Throws if the process could not be started. Gives its PID. */
export async function started(child: Process): Promise<number> {
  return child.pid ?? Promise.reject(await child);
}
