// Rotations of a highly available cluster that has a node and a workload, under a client that follows its kubeconfig.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { findCondition } from '../../../src/api/conditions.ts';
import { Client } from '../../../src/kube/client.ts';
import { Informer } from '../../../src/kube/informer.ts';
import { parseInlineKubeconfig } from '../../../src/kube/kubeconfig.ts';
import { secrets } from '../../../src/kube/resources.ts';
import { secretValue } from '../../../src/kube/secret-data.ts';
import { capturedLog } from '../../support/captured-log.ts';
import { eventually } from '../../support/eventually.ts';
import { machineIDs } from '../../support/fleet.ts';
import { Hosted } from '../../support/hosted.ts';
import { nodePod } from '../../support/node-pod.ts';
import { killOperator } from '../../support/operator-killer.ts';
import { keepEvidenceOfFailures } from '../../support/sandbox-evidence.ts';
import { extraSandboxHome, Sandbox } from '../../support/sandbox.ts';
import { webPod } from '../../support/sandbox-workloads.ts';
import { Writer } from '../../support/writer.ts';

const sandbox = new Sandbox(extraSandboxHome('rotation'));
const cluster = new Hosted('rotating', sandbox);
const stop = new AbortController();
const stageMs = 8 * 60_000;
let published;
let writer: Writer;

keepEvidenceOfFailures(sandbox, () => ({ [cluster.name]: cluster.kubeconfig }));

// Like client-go, it reads its CA once and its token again and again.
const caller = `
const read = (name) => require('node:fs').readFileSync('/var/run/secrets/kubernetes.io/serviceaccount/' + name);
const ca = read('ca.crt');
setInterval(() => {
  const headers = { authorization: 'Bearer ' + read('token') };
  require('node:https').get({ host: 'kubernetes.default.svc', path: '/api', ca, headers, agent: false }, (reply) => console.log(reply.resume().statusCode))
    .on('error', (error) => console.log(error.code));
}, 2000);`;

beforeAll(async () => {
  await sandbox.hypershift(['dev', 'up']);
  await sandbox.hypershift(['install', '--wait-until-available']);
  await sandbox.hypershift(['dev', 'up', '--nodes=3']);
  await cluster.createWith(1, { spec: { controllerAvailabilityPolicy: 'HighlyAvailable' } });
  await cluster.start(webPod('web'), await nodePod(cluster, 'caller', caller));
  await cluster.condition('Progressing', 'False');
  const cache = new Informer(await cluster.management(), secrets, {
    log: capturedLog().log,
    signal: stop.signal,
    namespace: 'clusters',
  });
  await cache.waitForSync(stop.signal);
  published = () =>
    parseInlineKubeconfig(
      secretValue(cache.get({ namespace: 'clusters', name: 'rotating-admin-kubeconfig' }), 'kubeconfig'),
    );
  writer = new Writer(published);
}, stageMs);

afterAll(async () => {
  await writer?.stop();
  stop.abort();
  await sandbox.hypershift(['dev', 'down']);
});

const reached = (reason) =>
  eventually(
    async () => expect(findCondition(await cluster.object(), 'Rotating')).toMatchObject({ reason }),
    stageMs,
  );

test(
  'a CA rotation fails no request, outlives the operator, and leaves the old CA refused',
  { timeout: 3 * stageMs },
  async () => {
    const [old, machines] = [published(), await machineIDs(cluster)];
    await sandbox.hypershift(['rotate', 'ca', `--name=${cluster.name}`, '--grace-period=5s']);
    await reached('TrustBoth');
    await reached('Reissue');
    await killOperator(sandbox);
    await reached('DropOld');
    await reached('AsExpected');
    await writer.stop();
    expect(writer.failures).toEqual([]);
    expect(writer.acknowledged.length).toBeGreaterThan(100);

    const client = new Client({ ...published(), cert: old.cert, key: old.key });
    await expect(client.request({ path: '/api' }).finally(() => client.close())).rejects.toMatchObject({
      code: 401,
    });
    expect(published().ca).not.toContain(old.ca);

    await cluster.saveKubeconfig();
    expect(await cluster.fetchFrom('web', 'http://127.0.0.1:8080/')).toBe('web');
    const answers = (await cluster.kubectl(['logs', 'caller'])).trim().split('\n');
    expect(answers.at(-1)).toBe('200');
    expect(answers.filter((each) => /CERT|SIGNATURE|401/.test(each))).toEqual([]);
    expect(await cluster.kubectl(['get', 'pods', '-o=jsonpath={..restartCount}'])).toBe('0 0');
    expect(await machineIDs(cluster)).toEqual(machines);
  },
);
