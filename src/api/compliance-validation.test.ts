import { expect, test } from 'vitest';
import { sampleCluster } from '../../test/support/api-objects.ts';
import { pkiOf } from './pki-settings.ts';
import { tlsSettings } from './tls-profile.ts';
import { unappliedClusterSettings } from './unapplied-settings.ts';
import { validateHostedCluster } from './validation.ts';

const encrypted = { encryption: { stage: 'Completed', writer: 'a', readers: [], epoch: 0 } };
const arn = 'arn:aws:kms:us-east-1:123456789012';
const kms = (settings) => ({ secretEncryption: { type: 'kms', kms: settings } });
const aws = (key) =>
  kms({ provider: 'AWS', aws: { region: 'us-east-1', activeKey: { arn: key }, auth: { awsKms: 'role' } } });
const ibm = (...versions) =>
  kms({
    provider: 'IBMCloud',
    ibmcloud: {
      region: 'us-south',
      auth: { type: 'Unmanaged', unmanaged: { credentials: { name: 'key' } } },
      keyList: versions.map((keyVersion) => ({
        crkID: 'k',
        instanceID: 'i',
        correlationID: 'c',
        url: 'https://kp.example.com',
        keyVersion,
      })),
    },
  });
const problemsOf = (spec, state?) =>
  validateHostedCluster({ ...sampleCluster(spec), status: state && { state } }).map(
    ({ path, message }) => `${path}: ${message}`,
  );

test.each([
  [{}, encrypted, /^spec.secretEncryption: cannot be removed/],
  [kms({ provider: 'Azure' }), encrypted, /provider: is not supported/],

  [ibm(), undefined, /keyList: needs exactly one/],
  [ibm(2, 2), undefined, /keyList: needs exactly one/],
  [{ pki: { certificateLifetime: '9m' } }, undefined, /certificateLifetime: must be at least 10m/],
  [{ pki: { disableReconciliation: true, rootCA: { name: 'ca' } } }, undefined, /rootCA: cannot be used/],
  [{}, { suppliedCertificates: true }, /disable-pki-reconciliation.*must stay true/],
])('an edit that would strand data or keys is refused (%#)', (spec, state, problem) => {
  expect(problemsOf(spec, state)).toEqual([expect.stringMatching(problem)]);
});

test('a provider that this version lacks is listed, where nothing is encrypted yet', () => {
  expect([
    ...problemsOf(kms({ provider: 'Azure' })),
    ...problemsOf(aws(`${arn}:key/1`), encrypted),
    ...problemsOf(ibm(1, 2)),
  ]).toEqual([]);
  expect(unappliedClusterSettings(sampleCluster(kms({ provider: 'Azure' })))).toEqual([
    'spec.secretEncryption.kms.provider',
  ]);
});

test('annotations are read into spec.pki', () => {
  const annotations = {
    'hypershift.openshift.io/disable-pki-reconciliation': 'true',
    'hypershift.openshift.io/rotate-ca': 'b',
  };
  expect(pkiOf(sampleCluster({ pki: { rotate: { ca: 'a' } } }, { annotations }))).toEqual({
    disableReconciliation: true,
    rotate: { ca: 'a b' },
  });
  expect(pkiOf(sampleCluster())).toBeUndefined();
});

test('FIPS mode narrows even the Old profile to ECDHE with AES-GCM', () => {
  const { minVersion, cipherSuites } = tlsSettings({
    fips: true,
    configuration: { apiServer: { tlsSecurityProfile: { type: 'Old' } } },
  });
  expect(minVersion).toBe('VersionTLS12');
  expect(cipherSuites).toEqual(Array(4).fill(expect.stringMatching(/^TLS_ECDHE_.*_AES_\d+_GCM/)));
});
