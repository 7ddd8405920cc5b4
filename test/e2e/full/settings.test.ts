// The settings that have no flag, each proved by its effect.
import { expect, test } from 'vitest';
import { parseYamlDocuments } from '../../../src/kube/yaml.ts';
import { Hosted } from '../../support/hosted.ts';
import { nodePod } from '../../support/node-pod.ts';
import { scenario } from '../../support/scenario.ts';

const cluster = new Hosted('settings');
const { sandbox } = cluster;
const issuerURL = 'https://issuer.example.test/settings';

scenario([cluster], async () => {
  const objects = parseYamlDocuments(
    await sandbox.hypershift([
      'create',
      'cluster',
      'local',
      '--name=settings',
      '--node-pool-replicas=1',
      '--render',
    ]),
  );
  const { spec } = objects.find(({ kind }) => kind === 'HostedCluster');
  spec.issuerURL = issuerURL;
  spec.networking.apiServer = { port: 443, advertiseAddress: '172.21.0.1' };
  spec.networking.clusterNetwork = [{ cidr: '10.140.0.0/16', hostPrefix: 26 }];
  spec.services.find(({ service }) => service === 'APIServer').servicePublishingStrategy.nodePort.port =
    30_010;
  await sandbox.apply(objects);
  await cluster.condition('DataPlaneConnectionAvailable', 'True');
  await cluster.saveKubeconfig();
});

test('a pod reaches the API at the advertised address and port, and its node has a range of the given size', async () => {
  const call = `
    const ca = require('node:fs').readFileSync('/var/run/secrets/kubernetes.io/serviceaccount/ca.crt');
    for (const host of ['172.21.0.1', process.env.KUBERNETES_SERVICE_HOST])
      require('node:https').get({ host, port: 443, path: '/livez', ca }, (reply) => reply.pipe(process.stdout));`;
  await sandbox.apply([await nodePod(cluster, 'caller', call, { restartPolicy: 'OnFailure' })], cluster);
  await cluster.kubectl(['wait', '--for=jsonpath={.status.phase}=Succeeded', '--timeout=120s', 'pod/caller']);
  expect(await cluster.kubectl(['logs', 'caller'])).toBe('okok');
  expect(await cluster.kubectl(['get', 'nodes', '-o=jsonpath={.items[0].spec.podCIDR}'])).toBe(
    '10.140.0.0/26',
  );
});

test('tokens name the issuer, and the kubeconfig the chosen node port', async () => {
  const [, claims] = (await cluster.kubectl(['create', 'token', 'default'])).split('.');
  expect(JSON.parse(Buffer.from(claims, 'base64url').toString()).iss).toBe(issuerURL);
  expect(await cluster.kubectl(['config', 'view', '-o=jsonpath={.clusters[0].cluster.server}'])).toMatch(
    /:30010$/,
  );
  await cluster.condition('AllSettingsApplied', 'True');
});
