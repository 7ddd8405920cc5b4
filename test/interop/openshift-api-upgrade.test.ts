// The OpenShift API server comes to a running cluster and leaves it again: on an external etcd, with the built-in tunnel.
import { afterAll, expect, test } from 'vitest';
import { manifest, secrets } from '../../src/kube/resources.ts';
import { encodeData } from '../../src/kube/secret-data.ts';
import { inNetworkOf } from '../../src/sandbox/namespaces.ts';
import { eventually } from '../support/eventually.ts';
import { type ExternalEtcd, startExternalEtcd } from '../support/external-etcd.ts';
import { Hosted, slowMs } from '../support/hosted.ts';
import { oc, pushOpenShiftAPI, untilServed } from '../support/openshift-api.ts';
import { pushRelease } from '../support/sandbox-images.ts';
import { scenario } from '../support/scenario.ts';

const cluster = new Hosted('external');
const { sandbox } = cluster;
const prefix = '/clusters/external';
let etcd: ExternalEtcd;

afterAll(() => etcd?.stop());
scenario([cluster], async () => {
  etcd = await startExternalEtcd({
    host: sandbox.addresses.nodes.gateway,
    within: (command) => inNetworkOf(sandbox.pid('router'), command),
  });
  await etcd.addUser('external', prefix);
  const metadata = { namespace: 'clusters', name: 'shared-etcd' };
  await sandbox.apply([
    { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'clusters' } },
    manifest(secrets, { metadata, data: encodeData(await etcd.clientSecret('external')) }),
  ]);
  const unmanaged = { endpoint: etcd.url, prefix, tls: { clientSecret: { name: metadata.name } } };
  await cluster.createWith(0, { spec: { etcd: { managementType: 'Unmanaged', managed: null, unmanaged } } });
});

test("a release that has it adds it, and it stores under the cluster's prefix, which is all that its user may write", async () => {
  const image = await pushRelease(sandbox, 'with-openshift-api', {
    'openshift-apiserver': await pushOpenShiftAPI(sandbox),
  });
  await cluster.patch({ spec: { release: { image } } });
  await untilServed(cluster);
  await eventually(() => oc(cluster, 'create', 'imagestream', 'app'), slowMs);
  expect(await etcd.keys(`${prefix}/openshift.io/`)).toContain(
    `${prefix}/openshift.io/imagestreams/default/app`,
  );
});

test('without a node, an import says that there is no way out', async () => {
  await expect(
    oc(cluster, 'import-image', 'far', '--from=registry.invalid/far', '--confirm'),
  ).rejects.toThrow('no tunnel agent is connected');
});

test('a release without it removes it, and leaves no API that would hold up the deletion of a namespace', async () => {
  await cluster.patch({ spec: { release: { image: 'kubernetes:1.34.3' } } });
  await eventually(async () => {
    expect(await cluster.controlPlaneKubectl('get', 'deployments,services,secrets', '-o=name')).not.toContain(
      'openshift-apiserver',
    );
    expect(await cluster.kubectl(['get', 'apiservices'])).not.toContain('openshift-apiserver');
    await cluster.kubectl(['create', 'namespace', 'brief']);
  }, slowMs);
  await cluster.kubectl(['delete', 'namespace', 'brief', '--timeout=90s']);
});
