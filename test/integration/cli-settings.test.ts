// The flags of `create cluster` that become settings, as the operator then finds them.
import { generateKeyPairSync } from 'node:crypto';
import { mkdtempSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hostedClusters } from '../../src/api/hosted-cluster.ts';
import { nodePools } from '../../src/api/node-pool.ts';
import { configMaps, secrets } from '../../src/kube/resources.ts';
import { secretValue } from '../../src/kube/secret-data.ts';
import { parseYamlDocuments } from '../../src/kube/yaml.ts';
import { createSigner } from '../../src/pki/certificates.ts';
import { BareManagement } from '../support/bare-management.ts';
import { runCli } from '../support/cli.ts';

const management = new BareManagement();
const folder = mkdtempSync(join(tmpdir(), 'cli-settings-'));
const create = ['create', 'cluster', 'local', '--external-api-server-address=192.0.2.1'];
const hypershift = (...args: string[]) => runCli(args, management.server.kubeconfig);

/** As Windows PowerShell saves text. */
function saved(name: string, text: string): string {
  writeFileSync(join(folder, name), `\uFEFF${text.replaceAll('\n', '\r\n')}`, 'utf16le');
  return join(folder, name);
}

const { cert } = await createSigner('corporate');
const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
const key = privateKey.export({ type: 'pkcs8', format: 'pem' }).toString();
const addon = 'apiVersion: v1\nkind: Namespace\nmetadata:\n  name: cni\n';
const sshKey = 'ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA admin\n';
const files = [
  `--additional-trust-bundle=${saved('ca.pem', cert)}`,
  '--oidc-issuer-url=https://issuer.example.com',
  `--sa-token-issuer-private-key-path=${saved('sa.key', key)}`,
  `--addon=${saved('my cni.yaml', addon)}`,
];

test('every flag reaches a spec that the operator finds valid, and destroy removes what the files became', async () => {
  const mirrors = saved('mirrors.yaml', '- source: registry.k8s.io\n  mirrors: [mirror.example.com/k8s]\n');
  const outcome = await hypershift(
    ...create,
    ...files,
    '--name=all',
    '--kas-dns-name=k8s.example.com',
    `--ssh-key=${saved('id.pub', sshKey)}`,
    `--image-content-sources=${mirrors}`,
    '--control-plane-operator-image=example.com/ours:2',
    '--base-domain=example.com',
    '--base-domain-prefix=none',
    '--network-type=Other',
    '--allocate-node-cidrs',
    '--default-dual',
    '--control-plane-availability-policy=HighlyAvailable',
    '--infra-availability-policy=HighlyAvailable',
    '--node-selector=role=cp,disk=fast',
    '--toleration=key=dedicated,operator=exists,effect=noexecute,tolerationSeconds=30',
    '--toleration=key=tier,value=Gold',
    '--pods-labels=team=a',
    '--feature-set=CustomNoUpgrade',
    '--pausedUntil=2001-01-01T00:00:00Z',
  );
  expect(outcome).toMatchObject({ code: 0, stderr: '' });
  await management.condition('all', 'ValidConfiguration', 'True');
  await management.condition('all', 'AllSettingsApplied', 'True');

  const { metadata, spec } = await management.get(hostedClusters, 'clusters', 'all');
  expect(metadata.annotations).toEqual({
    'hypershift.openshift.io/control-plane-operator-image': 'example.com/ours:2',
  });
  expect(spec).toMatchObject({
    imageContentSources: [{ source: 'registry.k8s.io', mirrors: ['mirror.example.com/k8s'] }],
    dns: { baseDomain: 'example.com', baseDomainPrefix: '' },
    networking: {
      allocateNodeCIDRs: 'Enabled',
      clusterNetwork: [{ cidr: '10.132.0.0/14' }, { cidr: 'fd01::/48' }],
      serviceNetwork: [{ cidr: '172.31.0.0/16' }, { cidr: 'fd02::/112' }],
    },
    controllerAvailabilityPolicy: 'HighlyAvailable',
    infrastructureAvailabilityPolicy: 'HighlyAvailable',
    nodeSelector: { role: 'cp', disk: 'fast' },
    tolerations: [
      { key: 'dedicated', operator: 'Exists', effect: 'NoExecute', tolerationSeconds: 30 },
      { key: 'tier', value: 'Gold' },
    ],
    labels: { team: 'a' },
    kubeAPIServerDNSName: 'k8s.example.com',
    sshKey: { name: 'all-ssh-key' },
    issuerURL: 'https://issuer.example.com',
    configuration: { featureGate: { featureSet: 'CustomNoUpgrade' } },
    pausedUntil: '2001-01-01T00:00:00Z',
  });
  expect((await management.get(nodePools, 'clusters', 'all')).spec.pausedUntil).toBe(spec.pausedUntil);
  const dataOf = async ({ name }) => (await management.get(configMaps, 'clusters', name)).data;
  expect(await dataOf(spec.additionalTrustBundle)).toEqual({ 'ca-bundle.crt': cert });
  expect(await dataOf(spec.addons[0])).toEqual({ 'manifests.yaml': addon });
  expect(
    secretValue(await management.get(secrets, 'clusters', spec.serviceAccountSigningKey.name), 'key'),
  ).toBe(key);

  await management.client.delete(hostedClusters, metadata);
  await management.gone(hostedClusters, 'clusters', 'all');
  expect(
    await management.server.kubectl(['get', '-n=clusters', 'secrets,configmaps', '-o=name']),
  ).not.toContain('/all-');
});

test('the signing key is rendered only when asked, into a file that only its owner reads', async () => {
  const file = saved('rendered.yaml', 'from an earlier run');
  const [plain, sensitive] = await Promise.all([
    runCli([...create, ...files, '--name=drawn', '--render']),
    runCli([...create, ...files, '--name=drawn', `--render-into=${file}`, '--render-sensitive']),
  ]);
  expect(plain.stderr).toContain('Secret clusters/drawn-sa-signing-key is left out');
  expect(plain.stdout).not.toContain(btoa(key));
  expect(sensitive).toEqual({ code: 0, stdout: '', stderr: '' });
  expect(statSync(file).mode & 0o077).toBe(0);
  expect(parseYamlDocuments(readFileSync(file, 'utf8'))).toContainEqual(
    expect.objectContaining({ data: { key: btoa(key) } }),
  );

  // Without the HostedCluster, as an interrupted create leaves them.
  await management.server.kubectl([
    'apply',
    '-f',
    file,
    '--selector=hypershift.openshift.io/safe-to-delete-with-cluster',
  ]);
  expect((await hypershift('destroy', 'cluster', '--name=drawn')).stdout).toContain(
    'ConfigMap clusters/drawn-addon-1',
  );
});

test.concurrent.for([
  ['--toleration=key=a,efect=NoSchedule', '"efect" is not one of'],
  ['--toleration=key=a,effect=Never', 'NoSchedule'],
  ['--node-selector=role', 'not of the form key=value'],
  ['--pausedUntil=tomorrow', 'RFC 3339'],
  ['--feature-set=Everything', 'TechPreviewNoUpgrade'],
  ['--kas-dns-name=192.0.2.7', 'must be a DNS name'],
  [`--ssh-key=${saved('id', key)}`, 'holds a private key'],
  ['--base-domain-prefix=a', 'needs --base-domain'],
  [
    `--image-content-sources=${saved('typo.yaml', '- source: a.example\n  mirror: [b.example]\n')}`,
    'entry 1 .*"mirror"',
  ],
  [`--addon=${saved('tab.yaml', `${addon}---\na:\n\tb: c\n`)}`, 'tab.yaml: invalid YAML at line 7'],
  [`--addon=${saved('empty.yaml', '# nothing\n')}`, 'holds no object'],
  [`--additional-trust-bundle=${saved('both.pem', cert + key)}`, 'the file .*'],
  [`--sa-token-issuer-private-key-path=${saved('cert.pem', cert)}`, 'the file must hold a PEM private key'],
  [`--sa-token-issuer-private-key-path=${key}`, 'Give its path, not its content'],
])('bad flag %# is refused by name, without a server', async ([flag, cause], { expect: check }) => {
  const { code, stdout, stderr } = await runCli([
    ...create,
    '--name=bad',
    '--oidc-issuer-url=https://a.example',
    flag,
  ]);
  check([code, stdout, stderr]).toEqual([
    1,
    '',
    expect.stringMatching(`^error: ${flag.split('=')[0]}.*${cause}`),
  ]);
  check(stderr).not.toContain(key.split('\n')[1]);
});
