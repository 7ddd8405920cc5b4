import { expect, test } from 'vitest';
import { isTrue } from '../../../src/api/conditions.ts';
import { hostedClusters } from '../../../src/api/hosted-cluster.ts';
import { Client } from '../../../src/kube/client.ts';
import { Informer } from '../../../src/kube/informer.ts';
import { parseInlineKubeconfig } from '../../../src/kube/kubeconfig.ts';
import { manifest, pods, secrets } from '../../../src/kube/resources.ts';
import { secretValue } from '../../../src/kube/secret-data.ts';
import { capturedLog } from '../../support/captured-log.ts';
import { Hosted } from '../../support/hosted.ts';
import { testController } from '../../support/loopback.ts';
import { scenario } from '../../support/scenario.ts';

const clusters = Array.from({ length: 10 }, (_, index) => new Hosted(`ten-${index}`));
const clients = new Map();
const ref = { namespace: 'default', name: 'first' };

scenario(clusters);

test(
  'of ten clusters, each takes a write with its kubeconfig the moment that it is Available',
  { timeout: 600_000 },
  async () => {
    const management = await clusters[0].management();
    const watch = new Informer(management, hostedClusters, {
      log: capturedLog().log,
      signal: testController().signal,
    });
    const available = (name) =>
      new Promise((resolve) =>
        watch.onChange((each) => each.metadata.name === name && isTrue(each, 'Available') && resolve(each)),
      );

    const written = await Promise.all(
      clusters.map(async (cluster) => {
        const ready = available(cluster.name);
        await cluster.begin(0);
        const { status } = await ready;
        const secret = await management.get(secrets, { namespace: 'clusters', name: status.kubeconfig.name });
        const client = new Client(parseInlineKubeconfig(secretValue(secret, 'kubeconfig')));
        clients.set(cluster, client);
        // A pod needs the most to be in place: its namespace, a service account and every admission plug-in.
        await client.create(
          pods,
          manifest(pods, { metadata: ref, spec: { containers: [{ name: cluster.name, image: 'busybox' }] } }),
        );
        return status.controlPlaneEndpoint.port;
      }),
    );
    expect(new Set(written).size).toBe(10);
  },
);

test("deleting one in the middle leaves its neighbours' objects alone", async () => {
  await clusters[5].destroy();
  await clusters[5].expectNothingLeft();
  for (const cluster of clusters.toSpliced(5, 1)) {
    expect((await clients.get(cluster).get(pods, ref)).spec.containers[0].name).toBe(cluster.name);
  }
});
