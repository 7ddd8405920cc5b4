// What is in examples/, read as the operator reads it and sent to a real API server. No pod runs.
import { readdirSync, readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { hypershiftDeploymentSpec } from '../../src/api/hypershift-deployment.ts';
import { certificates } from '../../src/control-plane/certificates.ts';
import { signers } from '../../src/control-plane/keys.ts';
import { planOf, requestProblems, unappliedSettings } from '../../src/controllers/deployment/plan.ts';
import { suppliesOf } from '../../src/controllers/deployment/supplies.ts';
import { readManifests } from '../../src/guest/manifests.ts';
import { toYamlDocuments } from '../../src/kube/yaml.ts';
import { tokenOf } from '../../src/platforms/aws/iam/policies.ts';
import { awsPlatform } from '../../src/platforms/aws/platform.ts';
import { startApiServer, type ApiServer } from '../support/api-server.ts';
import { runCli } from '../support/cli.ts';
import { awsSpec } from '../support/cloud-specs.ts';

const filesIn = (folder: string): string[] =>
  readdirSync(folder).flatMap((name) => (name.endsWith('.yaml') ? `${folder}/${name}` : []));
let server: ApiServer;

beforeAll(async () => {
  server = await startApiServer();
  expect(await runCli(['install'], server.kubeconfig)).toMatchObject({ code: 0 });
  await server.kubectl(['create', 'namespace', 'clusters']);
});
afterAll(() => server?.stop());

async function objectsIn(origin: string) {
  const reading = await readManifests([{ origin, text: readFileSync(origin, 'utf8') }]);
  if ('problem' in reading) throw new Error(reading.problem);
  return reading.manifests.map(({ object }) => object);
}

async function podOf(file: string) {
  const { metadata, spec } = (await objectsIn(file)).find(({ kind }) => kind === 'Deployment');
  return { namespace: metadata.namespace, ...spec.template.spec };
}

const apply = (objects: object[]) =>
  server.kubectl(
    ['apply', '--server-side', '--validate=strict', '--warnings-as-errors', '--filename=-'],
    toYamlDocuments(objects),
  );

test.each(filesIn('examples/addons'))('%s is an add-on that the API server accepts', async (file) => {
  await apply(await objectsIn(file));
});

test.each(filesIn('examples'))('%s asks for a valid cluster', async (file) => {
  const objects = await objectsIn(file);
  await apply(objects);

  const { spec, ...rest } = objects.find(({ kind }) => kind === 'HypershiftDeployment');
  const deployment = { ...rest, spec: hypershiftDeploymentSpec.parse({ ...spec, 'infra-id': 'example' }) };
  const home = { secret: () => undefined, configMap: () => undefined };
  const supplies = suppliesOf(deployment, home, { identity: 'Secret', values: { pullSecret: '{}' } });
  const { problems } = planOf({ deployment, supplies, built: undefined, live: undefined }, 'clusters');
  expect([...requestProblems(deployment), ...problems, ...unappliedSettings(deployment)]).toEqual([]);
});

test('the EBS driver has the token that its role trusts, and reads only what the operator provides', async () => {
  const pod = await podOf('examples/addons/aws-ebs-csi.yaml');
  expect({
    subject: `system:serviceaccount:${pod.namespace}:${pod.serviceAccountName}`,
    audiences: pod.volumes
      .flatMap(({ projected }) => projected?.sources ?? [])
      .map(({ serviceAccountToken }) => serviceAccountToken.audience),
  }).toEqual(tokenOf('aws-ebs-csi-driver-controller'));

  const [{ metadata, data }] = awsPlatform.guestObjects({ ...awsSpec(), infraID: 'example' });
  const references = pod.containers[0].env.flatMap(({ valueFrom }) => valueFrom?.configMapKeyRef ?? []);
  expect(metadata.namespace).toBe(pod.namespace);
  expect(references).not.toEqual([]);
  expect(Object.keys(data).map((key) => ({ name: metadata.name, key }))).toEqual(
    expect.arrayContaining(references),
  );
});

test("metrics-server finds the kubelets' CA among those of the API server's clients", async () => {
  const { containers } = await podOf('examples/addons/metrics-server.yaml');
  expect(containers[0].args).toContain('--kubelet-certificate-authority=/authorities/client-ca-file');
  expect(certificates.apiServer.trusts).toContain(signers.cluster);
});
