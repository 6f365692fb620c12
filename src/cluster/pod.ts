// One lane's pod: making it, reaching it again and again, and deleting it.

import { randomUUID } from 'node:crypto';
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ClusterFault, PodLost } from '../base/errors.ts';
import { writeAtomic } from '../base/files/files.ts';
import { type Project, podsDir } from '../base/project.ts';
import { formatDuration, oneLine } from '../base/text.ts';
import type { Cluster } from '../config/cluster.ts';
import { jobManifest } from './job.ts';
import { readKeys } from './keys.ts';
import { faultIn, kubectl, Unreachable } from './kubectl.ts';
import type { Keys } from './messages.ts';
import { Broken, Session } from './session.ts';
import { type Standing, standingOfJob, whyNoPod } from './standing.ts';

/** Written before the Job is made and removed after it is deleted, so that a later engine knows of it. */
export interface PodRecord {
  job: string;
  cluster: Cluster;
  lane: string;
  step: string;
  /** The project whose paths it has. */
  key: string;
}

export interface Reaching {
  signal?: AbortSignal;
  notice?(text: string): void;
  /** Frees what can be freed. Gives whether other lanes' pods are at work, and so will make room in time. */
  makeRoom?(): Promise<boolean>;
  /** Waits for a cluster that does not answer, however long. */
  isPatient?: boolean;
}

const FIRST_LOOK_MS = 400;
const LONGEST_LOOK_MS = 3000;
/** A wait that is longer is told to the user. */
const USUAL_WAIT_MS = 8000;
const UNFIT_IMAGE = /It has Node v|can't execute|No such file or directory|executable file not found/;

/** The contexts that have answered this process. A wrong address should not be waited for. */
const answered = new Set<string>();

export class Pod {
  keys: Keys = {};
  /** Its name and node, once it has been reached. */
  place = '';
  /** The commits and trees that it has, newest first. */
  has: string[] = [];
  /** How many operations are using it, and when the last ended. */
  users = 0;
  usedAt = performance.now();
  #session?: Session;
  #exists: boolean;
  #hasRun: boolean;
  #hasAnswered: boolean;
  #isDeleted = false;

  constructor(
    readonly project: Project,
    readonly record: PodRecord,
    { isNew = false } = {},
  ) {
    this.#exists = this.#hasRun = this.#hasAnswered = !isNew;
  }

  static plan(project: Project, cluster: Cluster, step: string, lane: string): Pod {
    const words = `${step} ${lane}`.toLowerCase().match(/[a-z0-9]+/g) ?? [];
    const job = `${['pitwall', ...words].join('-').slice(0, 40).replace(/-$/, '')}-${randomUUID().slice(0, 8)}`;
    return new Pod(project, { job, cluster, lane, step, key: project.key }, { isNew: true });
  }

  get session(): Session | undefined {
    return this.#session?.isOpen ? this.#session : undefined;
  }

  /** Makes it if it is new. Throws `PodLost` or a `ClusterFault` if it will never be reached. */
  async reach({ signal, notice, makeRoom, isPatient }: Reaching): Promise<Session> {
    const { cluster, lane } = this.record;
    let [waitedMs, totalMs, told] = [0, 0, false];
    for (let look = 0; ; look++) {
      signal?.throwIfAborted();
      if (this.session) return this.session;
      if (this.#isDeleted) throw new PodLost(`The pod of lane ${lane} was deleted.`);
      const began = performance.now();
      const { why, forRoom, isOffline } = await this.#tryToReach(totalMs, signal);
      if (this.session) return this.session;
      const isEndless = (isOffline && isPatient) || (forRoom && (await makeRoom?.()));
      if (waitedMs >= cluster.wait && !isEndless) {
        const text = `${why} Pitwall waited ${formatDuration(cluster.wait)} (cluster.wait).`;
        throw this.#hasAnswered && !isOffline ? new PodLost(text) : new ClusterFault(text);
      }
      if (totalMs > USUAL_WAIT_MS && !told) notice?.(`Lane ${lane} waits for its pod. ${why}`);
      told ||= totalMs > USUAL_WAIT_MS;
      await sleep(Math.min(FIRST_LOOK_MS + 40 * look ** 2, LONGEST_LOOK_MS), undefined, { signal });
      const passed = performance.now() - began;
      [waitedMs, totalMs] = [isEndless ? 0 : waitedMs + passed, totalMs + passed];
    }
  }

  /** Gives false if the cluster cannot be reached. The record then stays for a later try. */
  async delete(): Promise<boolean> {
    this.#isDeleted = true;
    this.#session?.close();
    const { cluster, job } = this.record;
    try {
      await kubectl(cluster, ['delete', 'job', job, '--wait=false', '--ignore-not-found']);
    } catch (error) {
      if (error instanceof Unreachable) return false;
    }
    rmSync(this.#recordFile, { force: true });
    return true;
  }

  get #recordFile(): string {
    return join(podsDir(this.project), `${this.record.job}.json`);
  }

  async #tryToReach(
    afterMs: number,
    signal?: AbortSignal,
  ): Promise<{ why: string; forRoom?: boolean; isOffline?: true }> {
    const { cluster } = this.record;
    let standing: Standing;
    try {
      standing = await this.#look(afterMs);
      answered.add(cluster.context);
    } catch (error) {
      const mayPass = error instanceof Unreachable && (this.#exists || answered.has(cluster.context));
      if (mayPass) return { why: error.message, isOffline: true };
      throw error;
    }
    if (standing.is === 'failed') throw new ClusterFault(standing.why);
    if (standing.is === 'lost') throw new PodLost(standing.why);
    if (standing.is === 'waiting') return standing;
    this.#hasRun = true;
    const why = await this.#connect(standing.pod, signal);
    if (!why) this.place = `${standing.pod} on ${standing.node}`;
    return { why: `The pod ${standing.pod} on ${standing.node} cannot be reached. ${oneLine(why ?? '', 400)}` };
  }

  async #look(afterMs: number): Promise<Standing> {
    const { cluster, job } = this.record;
    if (!this.#exists) {
      await this.#create();
      return { is: 'waiting', why: 'It is being made.' };
    }
    const standing = await standingOfJob(cluster, job);
    if (standing) return standing;
    if (this.#hasRun) return { is: 'lost', why: `The pod of the Job ${job} is gone.` };
    return afterMs > 2 * FIRST_LOOK_MS ? whyNoPod(cluster, job) : { is: 'waiting', why: 'It is being made.' };
  }

  async #create(): Promise<void> {
    const { cluster, job } = this.record;
    mkdirSync(podsDir(this.project), { recursive: true, mode: 0o700 });
    writeAtomic(this.#recordFile, JSON.stringify(this.record));
    const manifest = JSON.stringify(jobManifest(job, cluster, this.project));
    await kubectl(cluster, ['create', '--validate=false', '--filename=-'], manifest).catch((error: Error) => {
      // An earlier try got through, and its answer did not.
      if (!error.message.includes('(AlreadyExists)')) throw error;
    });
    this.#exists = true;
  }

  /** Gives why it failed. */
  async #connect(pod: string, signal?: AbortSignal): Promise<string | undefined> {
    const { cluster, job, lane } = this.record;
    const isGone = () =>
      standingOfJob(cluster, job).then(
        (standing) => standing?.is !== 'running',
        () => false,
      );
    const session = new Session(cluster, pod, isGone);
    const giveUp = () => session.close();
    signal?.addEventListener('abort', giveUp);
    try {
      const keys = cluster.secret ? readKeys(cluster, pod) : {};
      [this.has, this.keys] = await Promise.all([session.call('open', { project: this.project, lane }), keys]);
      if (this.#isDeleted) session.close();
      this.#session = session;
      this.#hasAnswered = true;
      return undefined;
    } catch (error) {
      session.close();
      const { message } = error as Error;
      const needs = 'It needs sh, git and Node 20 or later, and must let cluster.user into the folder of the lanes.';
      if (UNFIT_IMAGE.test(message) || !(error instanceof Broken || error instanceof ClusterFault))
        throw new ClusterFault(`The image ${cluster.image} cannot hold a lane. ${needs} ${oneLine(message, 400)}`);
      if (message.includes('(Forbidden)')) throw error instanceof Broken ? faultIn(message, cluster) : error;
      return message;
    } finally {
      signal?.removeEventListener('abort', giveUp);
    }
  }
}
