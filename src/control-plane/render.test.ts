import { X509Certificate } from 'node:crypto';
import { expect, test } from 'vitest';
import { commonComponents, sampleControlPlane as controlPlane } from '../../test/support/control-plane.ts';
import { encodeData } from '../kube/secret-data.ts';
import { certificates } from './certificates.ts';
import { credentialSecrets, readCertificate } from './credentials.ts';
import { generateKey, keyNames } from './keys.ts';
import { renderComponent } from './render.ts';

const finder = (secrets) => (name) => secrets.find(({ metadata }) => metadata.name === name);
const blank = () => ({ data: {} });
const keys = await Promise.all(
  keyNames.map(async (name) => ({ metadata: { name }, data: encodeData(await generateKey(name)) })),
);
const templates = (input, find = blank) =>
  Object.fromEntries(
    commonComponents.map((each) => [each.name, renderComponent(each, input, find).workload.spec.template]),
  );

test('every container has requests and all three probes', () => {
  for (const container of Object.values(templates(controlPlane())).flatMap(({ spec }) => spec.containers)) {
    expect(Object.keys(container)).toEqual(
      expect.arrayContaining(['startupProbe', 'livenessProbe', 'readinessProbe']),
    );
    expect(Object.keys(container.resources.requests)).toEqual(['cpu', 'memory']);
  }
});

test('only the Ignition server and the autoscaler get a token for the management cluster, and only the controller manager a signer', () => {
  const having = (check) =>
    Object.entries(templates(controlPlane())).flatMap(([name, { spec }]) => (check(spec) ? name : []));
  expect(having((spec) => spec.automountServiceAccountToken)).toEqual([
    'ignition-server',
    'cluster-autoscaler',
  ]);
  const isSigner = ({ name }) => keyNames.includes(name) && name !== 'sa-signing-key';
  expect(having((spec) => spec.volumes.some(isSigner))).toEqual(['kube-controller-manager']);
});

test('a changed Secret restarts only the pods that mount it', () => {
  const before = templates(controlPlane());
  const after = templates(controlPlane(), (name) => ({
    data: name === 'etcd-client-tls' ? { 'tls.crt': 'new' } : {},
  }));
  expect(
    Object.keys(after).filter((name) => JSON.stringify(after[name]) !== JSON.stringify(before[name])),
  ).toEqual(['kube-apiserver']);
});

test("recording etcd's volume restarts nothing", () => {
  expect(templates(controlPlane({}, { volumes: ['data-etcd-0'] }))).toEqual(templates(controlPlane()));
});

test("a user's text is not expanded in a command", () => {
  const { command } = templates(controlPlane({ issuerURL: 'https://example.com/$(HOME)' }))['kube-apiserver']
    .spec.containers[0];
  expect(command).toContain('--service-account-issuer=https://example.com/$$(HOME)');
});

test('credentials are issued once, and again only where the names change', async () => {
  const first = await credentialSecrets(controlPlane(), finder(keys));
  const find = finder([...keys, ...first]);
  expect(await credentialSecrets(controlPlane(), find)).toEqual(first);

  const moved = await credentialSecrets(
    controlPlane({ networking: { serviceNetwork: [{ cidr: '10.95.0.0/16' }] } }),
    find,
  );
  const changed = moved.filter(
    ({ metadata, data }) => JSON.stringify(data) !== JSON.stringify(find(metadata.name).data),
  );
  expect(changed.map(({ metadata }) => metadata.name)).toEqual(['kas-server-crt']);
  const certificate = new X509Certificate(readCertificate(finder(moved), certificates.apiServer).cert);
  expect([certificate.checkIP('10.95.0.1'), certificate.checkIP('172.31.0.1')]).toEqual([
    '10.95.0.1',
    undefined,
  ]);
});

test('every trust follows the bundle, not only the active signer', async () => {
  const next = await generateKey('root-ca');
  const root = finder(keys)('root-ca');
  const bundle = atob(root.data['ca-bundle.crt']) + next['ca.crt'];
  const rotating = { ...root, data: { ...root.data, 'ca-bundle.crt': btoa(bundle) } };
  const issued = await credentialSecrets(controlPlane(), finder([rotating, ...keys]));
  expect(readCertificate(finder(issued), certificates.admin).ca).toBe(bundle);
});
