import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync, readFileSync } from 'node:fs';
import { onTestFinished, test, expect } from 'vitest';
import { startInSandbox } from '../../support/aws-sandbox.ts';
import { scratchPath, revisionOf } from '../../support/backups.ts';
import { startCloudEndpoint } from '../../support/cloud-endpoint.ts';
import { freePort } from '../../support/daemon.ts';
import { eventually } from '../../support/eventually.ts';
import { Hosted, slowMs } from '../../support/hosted.ts';
import { scenario } from '../../support/scenario.ts';

// Upstream's restoreSnapshotURL, with a snapshot that etcdctl took.
const [original, copy] = [new Hosted('original'), new Hosted('copy')];
const { sandbox } = copy;

scenario([original, copy], () => original.createWith(0, { spec: { secretEncryption: null } }));

async function savedByEtcdctl(): Promise<Buffer> {
  const [port, file] = [await freePort(), scratchPath('snapshot.db')];
  const args = ['port-forward', `--namespace=${original.namespace}`, 'etcd-0', `${port}:2379`];
  const forward = spawn(sandbox.tool('kubectl'), args, {
    env: { ...sandbox.env, KUBECACHEDIR: `${file}.cache` },
  });
  onTestFinished(() => void forward.kill());
  await once(forward.stdout, 'data');
  const flags = [`--endpoints=https://localhost:${port}`];
  for (const [flag, key] of Object.entries({ cacert: 'ca.crt', cert: 'tls.crt', key: 'tls.key' })) {
    writeFileSync(`${file}.${key}`, await original.secret('etcd-client-tls', key));
    flags.push(`--${flag}=${file}.${key}`);
  }
  await sandbox.onHost([sandbox.tool('etcdctl'), ...flags, 'snapshot', 'save', file]);
  return readFileSync(file);
}

test('a new cluster starts from the snapshot once its URL serves, and only that once', async () => {
  await original.kubectl(['create', 'configmap', 'inherited']);
  const [bytes, revision] = [await savedByEtcdctl(), await revisionOf(original)];
  const store = await startInSandbox(sandbox, (host) =>
    startCloudEndpoint(host, () => ({ status: 200, body: '', bytes })),
  );
  onTestFinished(() => store.stop());
  store.outage = true;
  const ca = scratchPath('ca.crt');
  writeFileSync(ca, store.ca);
  const storage = { restoreSnapshotURL: [`${store.url}/snapshot.db?signature=hunter2`] };
  await copy.beginWith(
    0,
    { spec: { secretEncryption: null, etcd: { managed: { storage } } } },
    `--additional-trust-bundle=${ca}`,
  );
  await copy.condition('EtcdAvailable', 'False', 'answered with HTTP 503');
  expect(JSON.stringify((await copy.object()).status)).not.toContain('hunter2');
  expect(await copy.controlPlaneKubectl('get', 'pods', '-o=yaml')).not.toContain('hunter2');

  store.outage = false;
  await copy.condition('Available', 'True');
  await copy.saveKubeconfig();
  expect(await revisionOf(copy)).toBeGreaterThan(revision);
  await copy.kubectl(['create', 'configmap', 'own']);
  await copy.controlPlaneKubectl('delete', 'pod', 'etcd-0');
  await eventually(() => copy.kubectl(['get', 'configmaps', 'inherited', 'own']), slowMs);
});
