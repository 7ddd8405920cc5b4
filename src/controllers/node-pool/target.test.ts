import { expect, test } from 'vitest';
import { samplePool } from '../../../test/support/api-objects.ts';
import { sampleControlPlane } from '../../../test/support/control-plane.ts';
import { resolveRelease } from '../../release/releases.ts';
import { targetOf } from './target.ts';
import { PoolConfigs } from './config.ts';

const inputs = (role, values) => ({ inputs: { [role]: { values } } });

function revision({ pool = {}, metadata = {}, cluster = {}, fields = {} } = {}) {
  const given = { release: resolveRelease('kubernetes:1.34.3'), reading: new PoolConfigs().read([]) };
  return targetOf(
    {},
    samplePool(pool, { name: 'pool', ...metadata }),
    sampleControlPlane(cluster, {}, fields),
    given,
  ).revision;
}

test('a pool without settings has the revision that the first release gave it', () => {
  expect(revision()).toBe('091280a9');
});

test.each([
  {
    pool: {
      replicas: 9,
      nodeLabels: { a: 'b' },
      taints: [{ key: 'a', effect: 'NoSchedule' }],
      tokenLifetime: '1h',
    },
  },
  {
    cluster: {
      imageContentSources: [],
      configuration: { proxy: {}, apiServer: { tlsSecurityProfile: { type: 'Intermediate' } } },
    },
  },
])('%j replaces no machine', (change) => {
  expect(revision(change)).toBe(revision());
});

test.each([
  { pool: { platform: { type: 'None', ibmcloud: { providerType: 'VPC' } } } },
  { metadata: { annotations: { 'hypershift.openshift.io/restart-date': 'now' } } },
  { cluster: { configuration: { proxy: { httpsProxy: 'http://proxy' } } } },
  { cluster: { configuration: { apiServer: { tlsSecurityProfile: { type: 'Modern' } } } } },
  { cluster: { imageContentSources: [{ source: 'quay.io', mirrors: ['mirror.example.com'] }] } },
  { fields: inputs('ssh-key', { 'id_rsa.pub': 'ssh-ed25519 AAAA' }) },
])('%j makes a new revision', (change) => {
  expect(revision(change)).not.toBe(revision());
});
