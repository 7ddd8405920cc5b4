// Clusters on one real etcd that has users, each with the real API server that the operator deployed for it.
import { generateKeyPairSync, randomBytes, verify } from 'node:crypto';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { hostedClusters } from '../../../src/api/hosted-cluster.ts';
import { Dialler } from '../../../src/kube/dialler.ts';
import { configMaps, deployments, manifest, secrets } from '../../../src/kube/resources.ts';
import { secretValue } from '../../../src/kube/secret-data.ts';
import { createServiceAccountKey, createSigner, issueCertificate } from '../../../src/pki/certificates.ts';
import { BareManagement } from '../../support/bare-management.ts';
import { runDeployedApiServer } from '../../support/deployed-api-server.ts';
import { eventually } from '../../support/eventually.ts';
import { startExternalEtcd, unmanagedEtcd, type ExternalEtcd } from '../../support/external-etcd.ts';
import { foreignCA, rsa } from '../../support/foreign-ca.ts';

const management = new BareManagement();
const signer = await createSigner('etcd-ca');
const app = 'system:serviceaccount:default:app';
let etcd: ExternalEtcd;

beforeAll(async () => {
  etcd = await startExternalEtcd({ signer });
  await management.restartOperator(undefined, { dialler: new Dialler({ allow: ['127.0.0.0/8'] }) });
});
afterAll(() => etcd?.stop());

const put = (name, values) => management.createSecret(name, {}, values);
const patch = (name, spec) =>
  management.client.patch(hostedClusters, { namespace: 'clusters', name }, { spec });
const refused = (name, text) => management.condition(name, 'ValidConfiguration', 'False', text);
const accepted = (name) => management.condition(name, 'ValidConfiguration', 'True');
const template = async (name) =>
  (await management.get(deployments, `clusters-${name}`, 'kube-apiserver')).spec.template;

async function create(name, prefix, spec = {}) {
  await etcd.addUser(name, prefix);
  await put(`${name}-etcd`, await etcd.clientSecret(name));
  await management.createCluster(name, { etcd: unmanagedEtcd(etcd.url, `${name}-etcd`, prefix), ...spec });
}

/** Makes an edit, and waits for the API server's pods to be replaced for it. */
async function rolling(name, edit) {
  const before = await template(name);
  await edit();
  await eventually(async () => expect(await template(name)).not.toEqual(before));
}

test('three clusters share an etcd, each kept to its prefix, and deleting the middle one erases nothing', async () => {
  const names = ['a', 'ab', 'c'];
  for (const name of names) await create(name, `/clusters/${name}`);
  const servers = await Promise.all(names.map((name) => runDeployedApiServer(management, name)));
  for (const [index, { admin }] of servers.entries())
    await admin.create(
      configMaps,
      manifest(configMaps, { metadata: { namespace: 'default', name: names[index] } }),
    );

  const kinds = 'statefulsets,pvc,services,secrets,configmaps';
  expect(await management.server.kubectl(['get', kinds, '-n=clusters-a', '-o=name'])).not.toMatch(
    /\/(data-)?etcd/,
  );
  const theirs = '/clusters/ab/configmaps/default/ab';
  expect(await etcd.etcdctl('ab', 'get', '--keys-only', theirs)).toContain(theirs);
  for (const command of [
    ['get', theirs],
    ['del', theirs],
    ['put', theirs, 'x'],
    ['get', '--prefix', '/'],
  ])
    await expect(etcd.etcdctl('a', ...command)).rejects.toThrow('permission denied');
  // What an API server does every five minutes.
  await etcd.etcdctl('a', 'put', 'compact_rev_key', '2');
  await etcd.etcdctl('a', 'compact', '2');

  await servers[1].stop();
  const stored = await etcd.keys('/clusters/');
  await management.client.delete(hostedClusters, { namespace: 'clusters', name: 'ab' });
  await management.gone(hostedClusters, 'clusters', 'ab');
  expect(await etcd.keys('/clusters/')).toEqual(expect.arrayContaining(stored));
  for (const index of [0, 2]) {
    const listed = await servers[index].admin.list(configMaps, { namespace: 'default' });
    expect(listed.map(({ metadata }) => metadata.name)).toEqual([names[index]]);
  }
}, 120_000);

test('an overlapping prefix is refused, at creation and on a move, and the cluster that runs is not', async () => {
  const elsewhere = 'https://127.0.0.1:1';
  const claim = (name, endpoint, prefix) =>
    management.createCluster(name, { etcd: unmanagedEtcd(endpoint, 'a-etcd', prefix) });
  await claim('inside', `${elsewhere},${etcd.url}/`, 'clusters/a/b/');
  await refused('inside', '/clusters/a/b overlaps /clusters/a, the prefix of HostedCluster a');
  expect(await management.server.kubectl(['get', 'namespaces'])).not.toContain('clusters-inside');

  await claim('mover', elsewhere, '/clusters/c');
  await management.condition('mover', 'UnmanagedEtcdAvailable', 'False');
  await patch('mover', { etcd: { unmanaged: { endpoint: etcd.url } } });
  await refused('mover', 'the prefix of HostedCluster c');

  await rolling('c', async () => put('c-etcd', await etcd.clientSecret('c')));
  await accepted('c');
  await expect(patch('c', { etcd: { unmanaged: { prefix: '/d' } } })).rejects.toThrow('immutable');
});

test('a client Secret that is malformed, or that etcd refuses, never reaches the API server', async () => {
  const before = await template('a');
  const good = await etcd.clientSecret('a');
  await put('a-etcd', { ...good, 'etcd-client.key': signer.key });
  await refused('a', 'must hold a PEM certificate in "etcd-client.crt" and its key');
  await put('a-etcd', await etcd.clientSecret('c'));
  await management.condition('a', 'UnmanagedEtcdAvailable', 'False', 'may not read /clusters/a/');
  expect(await template('a')).toEqual(before);
  await rolling('a', () => put('a-etcd', good));
});

test('the issuer and client CA apply, and tokens outlive a change of signing key until the old one is dropped', async () => {
  const [staff, stranger] = [await foreignCA({ algorithm: rsa() }), await foreignCA()];
  const alice = (ca) => issueCertificate(ca, { commonName: 'alice', usages: ['client'] });
  const data = { 'ca-bundle.crt': `\uFEFF${staff.cert.replaceAll('\n', '\r\n')}` };
  await management.client.apply(
    configMaps,
    manifest(configMaps, { metadata: { namespace: 'clusters', name: 'staff' }, data }),
  );
  await create('tokens', '/tokens', {
    issuerURL: 'https://issuer.example.com/tokens',
    configuration: { apiServer: { clientCA: { name: 'staff' } } },
  });
  let server = await runDeployedApiServer(management, 'tokens');
  const restart = async () => {
    await server.stop();
    server = await runDeployedApiServer(management, 'tokens');
  };
  const generated = await server.newToken();
  const claims = JSON.parse(Buffer.from(generated.split('.')[1], 'base64url'));
  expect(claims.iss).toBe('https://issuer.example.com/tokens');
  expect(await server.whoIs(await alice(staff))).toBe('alice');
  await expect(server.whoIs(await alice(stranger))).rejects.toThrow('Unauthorized');

  const first = generateKeyPairSync('rsa', { modulusLength: 2048 });
  await put('signing', { key: first.privateKey.export({ type: 'pkcs1', format: 'pem' }) });
  await rolling('tokens', () => patch('tokens', { serviceAccountSigningKey: { name: 'signing' } }));
  await restart();
  const supplied = await server.newToken();
  const [header, payload, signature] = supplied.split('.');
  expect(
    verify(
      'sha256',
      Buffer.from(`${header}.${payload}`),
      first.publicKey,
      Buffer.from(signature, 'base64url'),
    ),
  ).toBe(true);
  expect(await server.whoIs({ token: generated })).toBe(app);

  const { key } = createServiceAccountKey();
  await put('signing', { key });
  await refused('tokens', 'would make every token invalid');
  const old = first.publicKey.export({ type: 'spki', format: 'pem' });
  await rolling('tokens', () => put('signing', { key, 'old-key.pub': old }));
  await rolling('tokens', () => put('signing', { key }));
  await rolling('tokens', () => patch('tokens', { serviceAccountSigningKey: null, configuration: null }));
  await restart();
  await expect(server.whoIs({ token: supplied })).rejects.toThrow('Unauthorized');
  await expect(server.whoIs(await alice(staff))).rejects.toThrow('Unauthorized');
  expect(await server.whoIs({ token: await server.newToken() })).toBe(app);
  const active = await management.get(secrets, 'clusters-tokens', 'sa-signing-key');
  expect(secretValue(active, 'service-account.key')).toBe(key);
  await management.condition('tokens', 'DataIntact', 'True');

  // The last key is still in use, so it is guarded as before.
  await put('signing', { key: createServiceAccountKey().key });
  await patch('tokens', { serviceAccountSigningKey: { name: 'signing' } });
  await refused('tokens', 'would make every token invalid');
}, 120_000);

test('adoption waits for the data, takes a renewed CA, and refuses each edit that would strand something', async () => {
  const root = await foreignCA({ name: 'root' });
  const ca = await foreignCA({ issuer: root });
  const putCA = ({ cert, key }) => put('ca', { 'tls.crt': cert + root.cert, 'tls.key': key });
  const [one, two] = ['one', 'two'].map((name) => ({ name, secret: randomBytes(32).toString('base64') }));
  const putKeys = (...keys) =>
    put('encryption', {
      'encryption-config.yaml': JSON.stringify({
        apiVersion: 'apiserver.config.k8s.io/v1',
        kind: 'EncryptionConfiguration',
        resources: [{ resources: ['secrets'], providers: [{ aesgcm: { keys } }] }],
      }),
    });
  await Promise.all([putCA(ca), putKeys(one), put('sa', { key: createServiceAccountKey().key })]);
  const adoption = { certificateAuthority: { name: 'ca' }, encryptionConfiguration: { name: 'encryption' } };
  const spec = { adoption, serviceAccountSigningKey: { name: 'sa' }, networking: { networkType: 'Other' } };
  await create('mistyped', '/regisrty', spec);
  await management.condition('mistyped', 'Available', 'False', 'it holds no cluster under /regisrty');

  // The cluster that the first test deleted has left its data.
  await put('ab-etcd', await etcd.clientSecret('ab'));
  await management.createCluster('heir', {
    ...spec,
    etcd: unmanagedEtcd(etcd.url, 'ab-etcd', '/clusters/ab'),
  });
  await template('heir');
  const renewed = await foreignCA({ issuer: root, keys: ca.keys });
  await rolling('heir', () => putCA(renewed));
  await management.client.delete(secrets, { namespace: 'clusters-heir', name: 'root-ca' });
  expect(secretValue(await management.get(secrets, 'clusters-heir', 'root-ca'), 'ca.crt')).toBe(renewed.cert);

  const server = await runDeployedApiServer(management, 'heir');
  expect(await server.admin.get(configMaps, { namespace: 'default', name: 'ab' })).toBeDefined();
  const client = (issuer) => issueCertificate(issuer, { commonName: 'bob', usages: ['client'] });
  expect(await server.whoIs(await client(ca))).toBe('bob');
  await expect(server.whoIs(await client(root))).rejects.toThrow('Unauthorized');

  const before = await template('heir');
  for (const other of [{ issuer: root }, { issuer: root, keys: ca.keys, name: 'renamed' }]) {
    await putCA(await foreignCA(other));
    await refused('heir', 'another CA than the one that was adopted');
    await putCA(renewed);
    await accepted('heir');
  }
  await putKeys(two);
  await refused('heir', 'would leave unreadable the secrets that are stored with "one"');
  await putKeys(one);
  for (const edit of [null, { encryptionConfiguration: null }])
    await expect(patch('heir', { adoption: edit })).rejects.toThrow('immutable');
  const empty = await startExternalEtcd({ signer });
  onTestFinished(() => empty.stop());
  await empty.addUser('ab', '/clusters/ab');
  await patch('heir', { etcd: { unmanaged: { endpoint: `${etcd.url},${empty.url}` } } });
  await management.condition('heir', 'UnmanagedEtcdAvailable', 'False', `${empty.url}: it holds no cluster`);
  expect(await template('heir')).toEqual(before);

  await patch('heir', { etcd: { unmanaged: { endpoint: etcd.url } } });
  await rolling('heir', () => putKeys(two, one));
  await patch('heir', { adoption: { retiredEncryptionKeys: ['one'] } });
  await rolling('heir', () => putKeys(two));
  for (const text of [
    JSON.stringify(await management.get(hostedClusters, 'clusters', 'heir')),
    management.operator.logged(),
  ])
    expect(text).not.toContain(one.secret);
}, 120_000);
