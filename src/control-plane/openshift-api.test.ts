import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { openShiftControlPlane } from '../../test/support/control-plane.ts';
import { clusterConfigDefinitions } from '../guest/cluster-config.ts';
import { openShiftAPIObjects } from '../guest/openshift-api.ts';
import { tunnelAgent } from '../guest/tunnel-agent.ts';
import { toYamlDocuments } from '../kube/yaml.ts';
import { auditPolicy } from './api-server/audit-policy.ts';
import { openShiftApiserver } from './components/openshift-apiserver.ts';
import { openShiftAPIRoute } from './direct-routes.ts';
import { externalEtcd } from './identity-roles.ts';
import { isolationPolicies } from './network-policies.ts';

test('what the hosted cluster gets for a release of OpenShift renders as its golden file', async () => {
  const tunnel = { host: '192.0.2.1', port: 30002, serverName: 'unused', cert: 'cert', key: 'key', ca: 'ca' };
  const objects = [
    ...tunnelAgent({ ownImage: 'unused', konnectivityAgent: 'example.com/agent:1', tunnel }),
    ...openShiftAPIObjects(openShiftAPIRoute.asked, 'ca'),
    ...clusterConfigDefinitions(true).slice(clusterConfigDefinitions().length),
  ];
  await expect(toYamlDocuments(objects)).toMatchFileSnapshot('golden/openshift/guest.yaml');
});

test("on an external etcd it stays under the cluster's prefix, and dials only that and the API server itself", () => {
  const unmanaged = {
    endpoint: 'https://a.example.com:2379,https://[2001:db8::1]:2379',
    prefix: '/clusters/a',
    tls: { clientSecret: { name: 'a' } },
  };
  const inputs = { [externalEtcd.role]: { secret: 'copy', values: {} } };
  const { objects, containers } = openShiftApiserver.render(
    openShiftControlPlane({ etcd: { managementType: 'Unmanaged', unmanaged } }, {}, { inputs }),
  );
  const config = parse(objects.find(({ data }) => data?.['config.yaml']).data['config.yaml']);
  expect(config.apiServerArguments).toMatchObject({
    'etcd-servers': [unmanaged.endpoint],
    'etcd-prefix': ['/clusters/a/openshift.io'],
  });
  expect(containers[0].env).toContainEqual({
    name: 'NO_PROXY',
    value: 'kube-apiserver:6443,a.example.com:2379,[2001:db8::1]:2379',
  });
});

test('the aggregator is sent to endpoints, and not for a group in which a kind cannot be listed', () => {
  const objects = openShiftAPIObjects(openShiftAPIRoute.asked, 'ca');
  const specsOf = (wanted) => objects.filter(({ kind }) => kind === wanted).map(({ spec }) => spec);
  expect(specsOf('Service')).toMatchObject([{ clusterIP: 'None' }]);
  expect(specsOf('EndpointSlice')).toHaveLength(1);
  expect(
    specsOf('APIService').filter(({ group }) => /^(authorization|quota|security)\./.test(group)),
  ).toEqual([]);
});

test('a managed etcd lets it in', () => {
  const policy = isolationPolicies(openShiftControlPlane()).find(({ metadata }) => metadata.name === 'etcd');
  expect(JSON.stringify(policy.spec.ingress[0].from)).toContain('"openshift-apiserver"');
});

test('no audit profile logs the pull secrets of an import', () => {
  const { spec } = openShiftControlPlane({
    configuration: { apiServer: { audit: { profile: 'AllRequestBodies' } } },
  });
  const first = auditPolicy(spec).rules.find(
    (rule) => rule.level === 'RequestResponse' || JSON.stringify(rule).includes('imagestreams/secrets'),
  );
  expect(first.level).toBe('Metadata');
});
