// Stories on real Kubernetes, as a user who has only the shipped Role. One file, since they share the cluster.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { execa } from 'execa';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { readIfThere } from '../../src/base/files/files.ts';
import { BOUNDARY, land, OLD, TILL, testsOf, WEAK } from '../strength/stories.js';
import { card, slot } from '../support/project.js';
import { NODES, startCluster } from './kubernetes.js';
import { cardFor, hold, projectOn, until, writing } from './support.js';

const [MODEL_KEY, GATE_TOKEN] = ['mk7Qx2Lr9Vb4Tz8Hn3Wc6Ys1', 'gt5Jd8Pm2Kf7Rq4Xa9Ue3Zo6'];
const QUICK = { profile: 'quick' };

let cluster;
beforeAll(async () => {
  cluster = await startCluster();
});
afterAll(() => cluster?.stop());

const addSecret = ({ kubectl }) =>
  kubectl(
    'create',
    'secret',
    'generic',
    'keys',
    ...Object.entries({ MODEL_KEY, GATE_TOKEN }).map(([name, value]) => `--from-literal=${name}=${value}`),
  );

async function expectRun(project, exitCode = 0) {
  const result = await project.pitwall('run');
  expect(result.exitCode, result.all.slice(-1500)).toBe(exitCode);
  return result.all;
}

const noJobIsLeft = (project) => until(async () => (await project.jobs()).length === 0);
const outcomes = (project) =>
  project.journal().flatMap(({ type, step, outcome }) => (type === 'run-ended' ? `${step} ${outcome}` : []));

describe('a plan', () => {
  test('lands through pods, with hooks here, and keys only where they belong', async () => {
    // Setup also runs beside the engine, for the hook, and there the nodes' processes are in sight.
    const noKey = '{ test ! -d /pitwall || ! grep -aq MODEL_[K]EY= /proc/[0-9]*/environ; }';
    const project = await projectOn(cluster, {
      settings: { secret: 'keys' },
      user: { sandbox: { env: ['GATE_TOKEN'] } },
      env: { GITHUB_TOKEN: 'ours', ONLY_HERE: 'yes' },
      cards: ['S1', 'S2'].map((id) => card(id, { fields: { 'Depends on': 'none' }, judgments: ['It is neat'] })),
      config: {
        lanes: 2,
        setup: `${noKey} && mkdir -p deps && hostname >> deps/setups`,
        services: { web: 'exec httpd -f -p $PORT' },
        gates: [
          `${noKey} && test -n "$GATE_TOKEN" && echo "$GATE_TOKEN" && test ! -e /var/run/secrets`,
          'wget -qO- localhost:$PITWALL_PORT_WEB/README.md && test -f deps/setups && test -f local.txt && git describe --tags',
          'node --test',
        ],
      },
      files: {
        '.gitignore': 'deps/\nlocal.txt\nscratch.js\n',
        '.worktreeinclude': 'local.txt\n',
        'local.txt': 'mine\n',
        'old.txt': 'old\n',
        'test/sum.test.js': "require('node:test')('adds', () => {});\n",
      },
      script: {
        'S1:coder': {
          sh: 'mkdir -p src; echo S1 > src/S1.txt; rm old.txt; echo 1 > scratch.js; echo "key $MODEL_KEY"',
        },
        tester: {
          sh: 'wget -qO .pitwall-artifacts/page.txt localhost:$PITWALL_PORT_WEB/README.md; test $(wc -l < deps/setups) -le 2',
        },
      },
    });
    await addSecret(project);
    project.git('tag', 'v1');
    project.write({
      '.git/hooks/pre-commit': '#!/bin/sh\ntest -f deps/setups && echo "$ONLY_HERE" >> "$SANDBOX/hooks"\n',
    });

    const said = await expectRun(project);
    expect(project.landed().sort()).toEqual(['Step S1', 'Step S2']);
    expect([project.read('src/S1.txt'), project.has('old.txt'), project.has('scratch.js')]).toEqual([
      'S1\n',
      false,
      false,
    ]);
    expect(new Set(project.noted('hooks'))).toEqual(new Set(['yes']));
    expect(said).toMatch(/Lane 1 is in the pod pitwall-s1-1-\S+ on node-\d/);
    expect(said).toMatch(/`node --test` is green \(1 test/);
    expect(said).toContain('Cannot land: scratch.js (ignored by git)');

    const ofS1 = project.workers.filter(({ step }) => step === 'S1');
    expect(ofS1.map(({ role }) => role)).toEqual(['coder', 'reviewer', 'tester']);
    expect(new Set(ofS1.map(({ pod }) => pod)).size).toBe(1);
    expect(ofS1[0].env).toMatchObject({ MODEL_KEY, GATE_TOKEN });
    expect(Object.keys(ofS1[0].env).filter((name) => /GITHUB|ONLY_HERE|KUBECONFIG/.test(name))).toEqual([]);
    expect(readFileSync(join(project.evidenceDir, 'runs', ofS1[2].run, 'artifacts/page.txt'), 'utf8')).toBe('# Shop\n');
    expect(project.logOf(ofS1[0])).toContain('key [redacted]');
    const leaks = await execa('grep', ['-rlF', '-e', MODEL_KEY, '-e', GATE_TOKEN, project.sandbox], { reject: false });
    expect(leaks.stdout).toBe('');
    await noJobIsLeft(project);
  });

  test("sends a red gate back with its log, and refuses a change that holds the Secret's key", async () => {
    const project = await projectOn(cluster, {
      settings: { secret: 'keys' },
      config: {
        ...QUICK,
        gates: ['test ! -e src/S1.txt || grep right src/S1.txt || { echo "error: not right"; false; }'],
      },
      script: {
        coder: [
          { sh: 'mkdir -p src; echo wrong > src/S1.txt' },
          { sh: 'cat $(dirname $PITWALL_REPORT)/../../gates/S1/*.log; echo "right $MODEL_KEY" > src/S1.txt' },
          { sh: 'echo right > src/S1.txt' },
        ],
      },
    });
    await addSecret(project);
    await expectRun(project);
    const [, second, third] = project.workers;
    expect(second.assignment).toContain('error: not right');
    expect(project.logOf(second)).toContain('error: not right');
    expect(third.assignment).toContain('MODEL_KEY');
    expect(project.read('src/S1.txt')).toBe('right\n');
  });

  test('has its tests tried on the old source and on mutants, all in pods', async () => {
    const project = await projectOn(cluster, {
      cards: [card('S1', { targets: Object.keys(WEAK) })],
      files: OLD,
      script: {
        coder: { sh: writing(WEAK), ref: 'till.js' },
        reviewer: { ref: 'till.js' },
        tester: { sh: writing(BOUNDARY), ref: 'till.js' },
      },
      config: { gates: ['test -d /pitwall/package && node --test'] },
    });
    const { mutants, oldSource } = await land(project);
    expect(oldSource).toMatchObject({ outcome: 'failed' });
    expect(project.workers.at(-1).assignment).toContain('- S1.U1 till.js:3: `n > 100` → `n >= 100`');
    expect(mutants).toMatchObject({ killed: 1, survivors: [], caught: [{ line: 3 }], untried: [] });
    expect(project.read('till.js')).toBe(TILL);
    await noJobIsLeft(project);
  });

  test("races builders in a pod each, and lands the one that passes the other's tests", async () => {
    const builds = (body, ...tests) => ({
      sh: `${hold('both')}; ${writing({ 'till.js': `exports.price = (n) => ${body};\n`, 'test/price.test.js': testsOf(...tests) })}`,
      ref: 'till.js',
    });
    const project = await projectOn(cluster, {
      cards: [card('S1', { fields: { Race: 2 }, targets: ['till.js'] })],
      files: OLD,
      // Unlike the other stories, it leaves the sandbox on.
      env: { PITWALL_SANDBOX: undefined },
      config: {
        ...QUICK,
        gates: ['node --test'],
        models: { main: { primary: slot() }, coder: { team: ['ada', 'bo'].map(slot) } },
      },
      script: { coder: [builds('4', 'price(5) === 4'), builds('n - 1', 'price(5) === 4', 'price(9) === 8')] },
    });
    const running = expectRun(project);
    await Promise.race([running, until(() => project.workers.length === 2)]);
    project.release('both');
    expect(await running).toContain("wins, since it alone passes all the others' tests.");
    expect(new Set(project.workers.map(({ pod }) => pod)).size).toBe(2);
    expect(project.read('till.js')).toContain('n - 1');
    expect((await project.pitwall('kept')).all).toMatch(/S1\.racer-\d/);
    await noJobIsLeft(project);
  });

  test('passes a note to the builtin worker, which has the key', async () => {
    const requests = [];
    const project = await projectOn(cluster, {
      settings: { secret: 'keys' },
      config: { ...QUICK, gates: ['true'], models: { main: { primary: { harness: 'builtin', model: 'mock/m1' } } } },
      async model(request, response) {
        if (!request.url.endsWith('/chat/completions')) return response.writeHead(404).end();
        const text = JSON.stringify(await json(request));
        requests.push(request.headers.authorization);
        const result = {
          verdict: 'pass',
          summary: 'Done.',
          evidence: ['S1.D1', 'S1.N1'].map((id) => ({ id, ref: 'src/colour.txt', note: 'Here.' })),
        };
        const [name, input] = !text.includes('Make it teal')
          ? ['shell', { command: `sleep 1; echo ${requests.length}; wget -qO- ${project.url}/working` }]
          : text.includes('echo teal')
            ? ['submit', result]
            : ['shell', { command: 'mkdir src; echo teal > src/colour.txt' }];
        const call = {
          index: 0,
          id: `c${requests.length}`,
          type: 'function',
          function: { name, arguments: JSON.stringify(input) },
        };
        const choices = [{ index: 0, delta: { role: 'assistant', tool_calls: [call] }, finish_reason: 'tool_calls' }];
        const chunk = JSON.stringify({ id: 'r', choices, usage: { prompt_tokens: 100, completion_tokens: 10 } });
        response.writeHead(200, { 'content-type': 'text/event-stream' }).end(`data: ${chunk}\n\ndata: [DONE]\n\n`);
      },
    });
    await addSecret(project);
    const running = expectRun(project);
    await project.reached('working');
    expect((await project.pitwall('note', 'S1', 'Make it teal')).all).toContain('Delivered to the running Coder');
    await running;
    expect(project.read('src/colour.txt')).toBe('teal\n');
    expect(new Set(requests)).toEqual(new Set([`Bearer ${MODEL_KEY}`]));
    const ended = project.journal().filter(({ type }) => type === 'run-ended');
    expect(ended.reduce((sum, { usage }) => sum + usage.outputTokens, 0)).toBe(requests.length * 10);
  });

  test('stops for the user and for a budget, and keeps the work', async () => {
    const overspend = `echo '{"usage":{"cost":9}}' > $PITWALL_REPORT`;
    const project = await projectOn(cluster, {
      config: { ...QUICK, gates: ['true'] },
      script: {
        coder: [
          { sh: `mkdir src; echo one > src/S1.txt; ${hold('first')}` },
          { sh: `echo two >> src/S1.txt; ${overspend}; ${hold('second')}` },
          { sh: `echo '{"usage":{"cost":0.1}}' > $PITWALL_REPORT` },
        ],
      },
      harness: { reports: ['cost'] },
      user: { budgets: { worker: { cost: 1 } } },
    });
    const running = expectRun(project, 3);
    await project.reached('first');
    await project.pitwall('stop', 'S1');
    await running;
    expect(project.questions).toMatchObject([{ kind: 'stopped' }]);
    await noJobIsLeft(project);
    await project.pitwall('answer', 'Q1', project.questions[0].options[0]);
    await expectRun(project, 3);
    expect(project.questions).toMatchObject([{ kind: 'budget' }]);
    await project.pitwall('answer', 'Q2', project.questions[0].options[0]);
    await expectRun(project);
    expect(project.read('src/S1.txt')).toBe('one\ntwo\n');
  });
});

describe('trouble', () => {
  const STEPS = ['S1', 'S2', 'S3'];
  const count = (from, to) => `seq ${from} ${to}`;
  const firstHalf = (step) => `mkdir -p src; echo first > src/${step}.txt`;
  const secondHalf = (step) => `echo second >> src/${step}.txt`;
  const planWith = (script) =>
    projectOn(cluster, {
      cards: STEPS.map(cardFor),
      config: { ...QUICK, gates: ['test -f README.md'] },
      script,
    });
  const commitsOf = (project) => project.git('log', '--format=%B', '--patch', '--', '.', ':!.pitwall/DECISIONS.md');

  test('a killed engine, a dead node and one that is cut off end in the same commits', async () => {
    const calm = await planWith(
      Object.fromEntries(STEPS.map((id) => [`${id}:coder`, { sh: `${firstHalf(id)}; ${secondHalf(id)}` }])),
    );
    await expectRun(calm);

    const project = await planWith({
      'S1:coder': {
        sh: [
          firstHalf('S1'),
          count(1, 300),
          hold('asleep'),
          count(301, 600),
          hold('killed'),
          count(601, 900),
          hold('back'),
          secondHalf('S1'),
        ].join('\n'),
      },
      'S2:coder': [{ sh: `${firstHalf('S2')}; ${hold('dead')}` }, { sh: secondHalf('S2') }],
      // It finishes once its node is back, and another has taken its place.
      'S3:coder': [
        { sh: `${firstHalf('S3')}; ${hold('cut')}; echo late >> src/S3.txt` },
        { sh: `${hold('replaced')}; ${secondHalf('S3')}` },
      ],
    });
    onTestFinished(() => Promise.all(NODES.map((node) => cluster.mend(node))));
    const wasFetched = (step) => until(() => readIfThere(join(project.laneFiles(), `src/${step}.txt`)) === 'first\n');

    const first = project.pitwall('run');
    await project.reached('asleep');
    // A machine that sleeps finds its connections gone.
    const connections = await execa('pgrep', ['--parent', String(project.enginePid), '--full', 'container=lane']);
    for (const pid of connections.stdout.split('\n')) process.kill(Number(pid), 'SIGKILL');
    project.release('asleep');
    await until(() => project.logOf(project.workers[0]).includes('\n600\n'));
    first.kill('SIGKILL');
    process.kill(project.enginePid, 'SIGKILL');
    await first;
    project.release('killed');
    await project.reached('back');
    const running = expectRun(project);
    project.release('back');

    await project.reached('dead');
    await wasFetched('S2');
    const dead = await project.nodeOf(project.workers.at(-1));
    await cluster.kill(dead);

    await project.reached('cut');
    await cluster.mend(dead);
    await wasFetched('S3');
    const cut = await project.nodeOf(project.workers.at(-1));
    cluster.cutOff(cut);
    project.release('cut');
    await project.reached('replaced');
    await cluster.mend(cut);
    project.release('replaced');
    await running;

    expect(commitsOf(project)).toBe(commitsOf(calm));
    expect(project.logOf(project.workers[0]).match(/^\d+$/gm).map(Number)).toEqual(
      Array.from({ length: 900 }, (_, at) => at + 1),
    );
    expect(outcomes(project)).toEqual(['S1 result', 'S2 interrupted', 'S2 result', 'S3 interrupted', 'S3 result']);
    // A lost worker's time counts, as far as it was seen.
    expect(project.journal().find(({ outcome }) => outcome === 'interrupted').ms).toBeGreaterThan(5000);
    expect(project.journal().filter(({ type }) => type === 'attempt' || type === 'question')).toEqual([]);
    await noJobIsLeft(project);
    await until(async () => (await project.kubectl('get', 'pods', '--output=name')) === '');
  });

  test('a gate whose pod is deleted, or whose engine is killed, is run again and leaves no Job', async () => {
    const project = await projectOn(cluster, { config: QUICK });
    const waits = `test ! -e src/S1.txt || { wget -qO- ${project.url}/in-$(hostname); TEST_URL=${project.url}; ${hold('gate')}; }`;
    project.write({
      '.pitwall/config.yaml': `${project.read('.pitwall/config.yaml')}gates: [${JSON.stringify(waits)}]\n`,
    });
    const proofs = () => [...project.asked].filter((name) => name.startsWith('in-'));
    const first = project.pitwall('run');
    await until(() => proofs().length === 1);
    for (const lost of [0, 1]) {
      await project.kubectl('delete', 'pod', proofs()[lost].slice('in-'.length), '--wait=false');
      await until(() => proofs().length === lost + 2);
    }
    first.kill('SIGKILL');
    process.kill(project.enginePid, 'SIGKILL');
    await first;
    project.release('gate');
    await expectRun(project);
    expect([proofs().length, project.landed(), outcomes(project)]).toEqual([4, ['Step S1'], ['S1 result']]);
    await noJobIsLeft(project);
    await until(
      () =>
        !existsSync(join(project.evidenceDir, 'pods')) || readdirSync(join(project.evidenceDir, 'pods')).length === 0,
    );
  });

  test('a pod that is killed for memory is a question, with the work kept', async () => {
    const project = await projectOn(cluster, {
      config: { ...QUICK, gates: ['true'] },
      script: { coder: [{ sh: `${firstHalf('S1')}; ${hold('hungry')}` }, { sh: secondHalf('S1') }] },
    });
    onTestFinished(() => Promise.all(NODES.map((node) => cluster.mend(node))));
    const running = expectRun(project, 3);
    await until(() => project.workers.length > 0 && readIfThere(join(project.laneFiles(), 'src/S1.txt')));
    // These nodes have no cgroups. So the kubelet is kept away, and the test reports what it would.
    const [worker] = project.workers;
    const node = await project.nodeOf(worker);
    const pod = JSON.parse(await project.kubectl('get', 'pod', worker.pod, '--output=json'));
    const state = { terminated: { exitCode: 137, reason: 'OOMKilled' } };
    const status = {
      phase: 'Failed',
      containerStatuses: [{ ...pod.status.containerStatuses[0], ready: false, started: false, state }],
    };
    cluster.cutOff(node);
    await project.kubectl(
      'patch',
      'pod',
      worker.pod,
      '--subresource=status',
      '--type=merge',
      '--patch',
      JSON.stringify({ status }),
    );
    await running;
    expect(project.questions).toMatchObject([
      { kind: 'cluster', text: expect.stringContaining('ran out of memory. Raise cluster.memory') },
    ]);
    await cluster.mend(node);
    await expectRun(project);
    expect(project.read('src/S1.txt')).toBe('first\nsecond\n');
  });
});

describe('bad input', () => {
  test('each fault is a question that names it, and the step lands once all are fixed', async () => {
    const project = await projectOn(cluster, { config: { ...QUICK, gates: ['true'] }, settings: { wait: '20s' } });
    const { namespace, image } = project.settings;
    const expectQuestion = async (change, cause) => {
      project.setCluster(change);
      await expectRun(project, 3);
      expect(project.questions).toMatchObject([{ kind: 'cluster', step: 'S1', text: expect.stringMatching(cause) }]);
    };
    await expectQuestion({ context: 'tset' }, /no context "tset"/);
    await expectQuestion({ context: 'test', namespace: 'other' }, /lack a right in the namespace other/);
    // The node's own loopback, where nothing listens.
    await expectQuestion(
      { namespace, image: '127.0.0.1:5999/none:1', wait: '5m' },
      /image 127.0.0.1:5999\/none:1 cannot be pulled/,
    );
    await expectQuestion({ image, secret: 'keys' }, /secret "keys" not found/);
    await addSecret(project);
    await expectQuestion({ user: 0 }, /refuses the pod: violates PodSecurity/);
    await expectQuestion({ user: 1000, memory: '9000Gi', wait: '10s' }, /No node takes the pod.*Insufficient memory/);
    await project.kubectl('create', 'quota', 'room', '--hard=pods=0');
    await expectQuestion({ memory: '512Mi' }, /quota of the namespace \S+ is full.*pods=1/);
    await noJobIsLeft(project);

    // With room for one pod, the workers' makes way for the proof's.
    await project.kubectl('patch', 'quota', 'room', '--patch={"spec":{"hard":{"pods":"1"}}}');
    project.setCluster({ wait: '5m' });
    await expectRun(project);
    expect([project.landed(), outcomes(project)]).toEqual([['Step S1'], ['S1 result']]);
    await noJobIsLeft(project);
  });

  test('doctor runs a pod, and checks the slots in it', async () => {
    const project = await projectOn(cluster, {
      settings: { secret: 'keys' },
      config: { models: { main: { primary: { harness: 'scripted' } }, reviewer: { primary: { harness: 'codex' } } } },
      script: { undefined: { sh: 'test -n "$MODEL_KEY"' } },
    });
    const before = await project.pitwall('doctor');
    expect([before.exitCode, before.all]).toEqual([1, expect.stringMatching(/✗ cluster: The secret "keys" not found/)]);
    await addSecret(project);
    const { all } = await project.pitwall('doctor', '--live');
    expect(all).toMatch(/✓ cluster: the pod pitwall-doctor\S+ on node-\d ran \S+ .*its Secret has .*MODEL_KEY/);
    expect(all).toMatch(/✓ scripted.*answered in/);
    expect(all).toMatch(/✗ codex .*\n.*npm install/);
    expect(await project.jobs()).toEqual([]);
  });
});
