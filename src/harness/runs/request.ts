import type { ResultField } from '../../base/contract.ts';
import type { Slot } from '../../config/slot.ts';
import type { Convention, OwnHarness, Provider, Writes } from '../../config/types.ts';
import type { LaneEnvironment } from '../../exec/environment.ts';
import type { Policy } from '../../sandbox/policy.ts';

/** All that a run needs. It is saved in the run's folder, so it holds no secret. */
export interface RunRequest {
  /** Unique on this machine; the value of `PITWALL_RUN`. */
  id: string;
  slot: Slot;
  /** The lane's copy of the project's folder. */
  cwd: string;
  /** The top of the lane. */
  lane: string;
  writes: Writes;
  /** What its result is asked to hold. By default the worker contract's fields. */
  fields?: ResultField[];
  /** Those of them that are left out if their form is wrong, while the rest of the result stands. */
  optional?: ResultField[];
  /** Globs for a role that writes `tests` or `docs`, relative to `cwd`. Main checks the scope again afterwards. */
  writable?: string[];
  conventions?: Convention[];
  /** Whether services were started for it. */
  served?: boolean;
  /** Whether the code graph in `GRAPHIFY_OUT` is of what it starts on. */
  graph?: boolean;
  /** Without the harness's own needs. There is none if the Human has said to go without. */
  sandbox?: Policy;
  /** A role that writes nothing gets the user's MCP servers only with this. */
  mcp?: boolean;
  environment?: LaneEnvironment;
  /** Added to that. */
  env: Record<string, string>;
  /** The user's definition, if the slot names a harness of their own. */
  own?: OwnHarness;
  providers: Record<string, Provider>;
}
