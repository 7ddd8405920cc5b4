import { expect, test } from 'vitest';
import { sampleControlPlane } from '../../test/support/control-plane.ts';
import { foreignCA } from '../../test/support/foreign-ca.ts';
import { ownPki } from '../../test/support/own-pki.ts';
import { secretValues } from '../kube/secret-data.ts';
import { readSupplied } from './supplied-certificates.ts';

const controlPlane = sampleControlPlane({ pki: { disableReconciliation: true } });
const { values, issue, authorities } = await ownPki(controlPlane);
const read = (changes = {}) => readSupplied(controlPlane, (name) => ({ ...values, ...changes })[name]);

test('each copy has whom its holder trusts, and no CA key but the one that is needed', () => {
  const { copies, problems } = read({
    'root-ca': { ...values['root-ca'], 'ca.key': authorities['root-ca'].key },
  });
  expect(problems).toEqual([]);
  const copy = (name) => secretValues(copies.find(({ metadata }) => metadata.name === `${name}-checked`));
  expect(copy('system-admin-client')).toEqual({
    ...values['system-admin-client'],
    'ca.crt': values['root-ca']['ca.crt'],
  });
  expect(copies.filter(({ data }) => data['ca.key']).map(({ metadata }) => metadata.name)).toEqual([
    'cluster-signer-ca-checked',
  ]);
});

test('all that are missing are listed, a server with its names', () => {
  const { problems } = readSupplied(controlPlane, () => undefined);
  expect(problems).toHaveLength(Object.keys(values).length);
  expect(problems).toContain(
    'kcm-server is missing (for kube-controller-manager, kube-controller-manager.clusters-example.svc)',
  );
});

test.each([
  [
    'kas-server-crt',
    () => issue('kas-server-crt', { hosts: ['localhost'] }),
    /lacks the names .*kubernetes\.default/,
  ],
  [
    'kas-server-crt',
    () => issue('kas-server-crt', { usages: ['client'] }),
    /lacks the extended key usage serverAuth/,
  ],
  ['kas-server-crt', () => issue('kas-server-crt', { now: new Date(0) }), /expired at 1971/],
  [
    'kas-server-crt',
    async () => issue('kas-server-crt', {}, await foreignCA()),
    /not issued by a valid CA in root-ca/,
  ],
  [
    'kas-server-crt',
    () => ({ ...values['kas-server-crt'], 'tls.key': values['kcm-server']['tls.key'] }),
    /no PEM key/,
  ],
  [
    'system-admin-client',
    () => issue('system-admin-client', { groups: [] }),
    /needs the subject O=system:masters,CN=system:admin/,
  ],
  ['cluster-signer-ca', () => ({ 'ca.crt': values['cluster-signer-ca']['ca.crt'] }), /needs the CA's key/],
  ['etcd-signer', () => values['cluster-signer-ca'], /would let every node in/],
  ['sa-signing-key', () => ({ 'service-account.key': 'none' }), /needs a PEM key/],
])('a wrong %s is named, and nothing is copied (%#)', async (name, make, problem) => {
  const { copies, problems } = read({ [name]: await make() });
  expect(problems).toEqual([expect.stringMatching(new RegExp(`^${name} .*${problem.source}`))]);
  expect(copies).toEqual([]);
});

test('an intermediate CA lets in its own clients, and not those of the CA above it', async () => {
  const company = await foreignCA({ name: 'company' });
  const ca = await foreignCA({ name: 'admins', issuer: company });
  const signer = { 'ca.crt': ca.cert + company.cert };
  const { copies } = read({
    'system-admin-signer': signer,
    'system-admin-client': await issue('system-admin-client', {}, ca),
  });
  const clients = secretValues(copies.find(({ metadata }) => metadata.name === 'kas-server-crt-checked'))[
    'ca.crt'
  ];
  expect([clients.includes(ca.cert), clients.includes(company.cert)]).toEqual([true, false]);
  expect(read({ 'etcd-signer': signer }).problems).toEqual([expect.stringContaining('a root of its own')]);
});
