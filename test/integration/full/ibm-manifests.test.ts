// IBM's own HostedClusters, given to the operator. Only what belongs to their release, and IBM's hosts, are replaced.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hostedClusters } from '../../../src/api/hosted-cluster.ts';
import { hostedControlPlanes } from '../../../src/api/hosted-control-plane.ts';
import { componentsOf } from '../../../src/control-plane/components.ts';
import { inputsOf } from '../../../src/control-plane/inputs.ts';
import { clusterConfigInput } from '../../../src/controllers/guest/cluster-config-input.ts';
import { cloudOf } from '../../../src/controllers/node-pool/settings.ts';
import { clusterConfigObjects } from '../../../src/guest/cluster-config.ts';
import { secrets, services } from '../../../src/kube/resources.ts';
import { createSigner, issueCertificate } from '../../../src/pki/certificates.ts';
import { BareManagement } from '../../support/bare-management.ts';
import { sampleControlPlane } from '../../support/control-plane.ts';
import { eventually } from '../../support/eventually.ts';

const folder = join(process.env['HYPERSHIFT_TEST_DATA'] ?? '/nonexistent', 'manifests');
// Kubernetes has dropped these since, and the operator refuses a gate that the release lacks.
const retiredGates =
  / +- (RetroactiveDefaultStorageClass|ServiceLBNodePortControl|ExpandInUsePersistentVolumes|DownwardAPIHugePages)\n/g;
const management = new BareManagement();
const namespace = 'clusters';

async function apply(file: string) {
  const text = readFileSync(join(folder, file), 'utf8')
    .replaceAll(/\S+\/ocp-release:\S+/g, 'kubernetes:1.34.3')
    .replaceAll(retiredGates, '')
    .replace(/ +disabled:\n(?! +-)/, '')
    .replaceAll(/cloud\.ibm\.com|appdomain\.cloud/g, 'invalid')
    .replace(/(etcd-\w+-client):/, '$1.invalid:')
    .replace('namespace: master', `namespace: ${namespace}`);
  await management.server.kubectl(['apply', '--validate=strict', '-f', '-'], text);
  return management.get(hostedClusters, namespace, /^ {2}name: (\w+)/m.exec(text)[1]);
}

async function giveSecrets({ pullSecret, etcd, configuration }) {
  const [{ names: hosts, servingCertificate }] = configuration.apiServer.servingCerts.namedCertificates;
  const signer = await createSigner('ibm');
  const { cert, key } = await issueCertificate(signer, {
    commonName: 'ibm',
    hosts,
    usages: ['server', 'client'],
  });
  await management.createSecret(pullSecret.name);
  await management.createSecret(servingCertificate.name, {}, { 'tls.crt': cert, 'tls.key': key });
  await management.createSecret('hypershift-ibm-iam-clientsecret', {}, { clientSecret: 'secret' });
  await management.createSecret(
    etcd.unmanaged.tls.clientSecret.name,
    {},
    { 'etcd-client-ca.crt': signer.cert, 'etcd-client.crt': cert, 'etcd-client.key': key },
  );
}

test.for(['4.13', '4.9'])("IBM's cluster of %s is accepted, and takes its shape", async (version, t) => {
  const file = `ibmcloud-hostedcluster-${version}.yaml`;
  t.skip(!existsSync(join(folder, file)), "HYPERSHIFT_TEST_DATA does not name a folder with IBM's manifests");
  const {
    metadata: { name },
    spec,
  } = await apply(file);
  await giveSecrets(spec);
  await management.condition(name, 'ValidConfiguration', 'True');

  const own = `${namespace}-${name}`;
  const wanted = spec.services.map(
    ({ servicePublishingStrategy }) => servicePublishingStrategy.nodePort.port,
  );
  await eventually(async () => {
    const ports = (await management.client.list(services, { namespace: own })).flatMap(
      (each) => each.spec.ports,
    );
    expect(new Set(ports.flatMap(({ nodePort }) => nodePort ?? []))).toEqual(new Set(wanted));
  });
  await management.condition(name, 'ValidCertificates', 'False', 'root-ca');

  await management.condition(name, 'NetworkManifestsSupplied', 'False', 'networkType is Calico');

  // No pod is made without the certificates and etcd, so the rest is rendered from what the operator handed down.
  const { spec: handed, status } = await management.get(hostedControlPlanes, own, name);
  const copies = await management.client.list(secrets, { namespace: own });
  const find = (wanted: string) => copies.find(({ metadata }) => metadata.name === wanted);
  const controlPlane = sampleControlPlane(spec, status.state, {
    spec: handed,
    inputs: inputsOf(handed, find),
  });
  const running = componentsOf(handed, status.state);
  const commandOf = (component: string) =>
    running.find((each) => each.name === component).render(controlPlane).containers[0].command;
  expect(running.map((each) => each.name)).not.toContain('etcd');
  expect(commandOf('kube-apiserver')).toEqual(
    expect.arrayContaining([
      `--etcd-servers=${spec.etcd.unmanaged.endpoint}`,
      '--advertise-address=172.20.0.1',
      '--secure-port=2040',
    ]),
  );
  expect(commandOf('kube-controller-manager')).toContain('--cloud-provider=external');
  expect(commandOf('kube-controller-manager')).not.toContain('--allocate-node-cidrs=true');
  expect(cloudOf(handed), "kubelets' external provider").toBeDefined();
  const { address, port } = spec.services[0].servicePublishingStrategy.nodePort;
  const told = clusterConfigObjects(clusterConfigInput(controlPlane));
  expect(told.find(({ kind }) => kind === 'Network')).toMatchObject({ spec: { networkType: 'Calico' } });
  expect(told.find(({ kind }) => kind === 'Infrastructure')).toMatchObject({
    spec: { platformSpec: { type: 'IBMCloud' } },
    status: {
      apiServerURL: `https://${address}:${port}`,
      platformStatus: { type: 'IBMCloud', ibmcloud: { providerType: 'UPI' } },
    },
  });
});
