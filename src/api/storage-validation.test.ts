import { expect, test } from 'vitest';
import { sampleCluster } from '../../test/support/api-objects.ts';
import { etcdPrefix } from './spec/etcd.ts';
import { storageProblems } from './storage-validation.ts';

const external = (fields) => ({
  etcd: {
    managementType: 'Unmanaged',
    unmanaged: { endpoint: 'https://etcd:2379', tls: { clientSecret: { name: 'etcd' } }, ...fields },
  },
});
const adoption = { certificateAuthority: { name: 'ca' } };
const adopted = {
  ...external({ prefix: '/registry' }),
  adoption,
  serviceAccountSigningKey: { name: 'sa' },
  networking: { networkType: 'Other' },
};
const paths = (spec) => storageProblems(sampleCluster(spec)).map(({ path }) => path);

test.each([
  external({ endpoint: 'https://a:2379,https://[fd00::1]:2379/' }),
  { ...adopted, adoption: { ...adoption, apiServerNames: ['*.example.com', 'fd00::1'] } },
])('%j is valid', (spec) => expect(paths(spec)).toEqual([]));

test.each([
  ...[
    'https://etcd',
    'https://etcd:2379/v3',
    'https://a:1,http://b:1',
    'https://a:1,',
    'https://me:pw@a:1',
  ].map((endpoint) => [external({ endpoint }), 'spec.etcd.unmanaged.endpoint']),
  ...['/a/../b', '/a b', '/a\n'].map((prefix) => [external({ prefix }), 'spec.etcd.unmanaged.prefix']),
  [{ ...adopted, ...external() }, 'spec.etcd.unmanaged.prefix'],
  [{ ...adopted, etcd: undefined }, 'spec.etcd.unmanaged.prefix'],
  [{ ...adopted, serviceAccountSigningKey: {} }, 'spec.serviceAccountSigningKey'],
  [{ ...adopted, networking: {} }, 'spec.networking.networkType'],
  [
    { ...adopted, adoption: { ...adoption, apiServerNames: ['api:6443'] } },
    'spec.adoption.apiServerNames[0]',
  ],
])('%j is refused at %s', (spec, path) => expect(paths(spec)).toEqual([path]));

test('a prefix has one form, and is by default the cluster ID', () => {
  expect(etcdPrefix(external({ prefix: 'a//b/' }))).toBe('/a/b');
  expect(etcdPrefix({ ...external(), clusterID: 'id' })).toBe('/id');
});
