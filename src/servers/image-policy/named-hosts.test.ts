import { expect, test } from 'vitest';
import { Dialler } from '../../kube/dialler.ts';
import { namedHosts } from './named-hosts.ts';

test('only a host that the HostedCluster names may have a private address', () => {
  const rules = [
    { name: '*' },
    { name: '*/app' },
    { name: 'registry.test:5000/*' },
    { name: '*.corp.test/*', policy: { simple: { storeURL: 'https://signatures.test/a' } } },
  ];
  const dialler = new Dialler(
    {},
    namedHosts({ rules, imageContentSources: [{ source: 'docker.io', mirrors: ['10.1.1.1:5000/hub'] }] }),
  );
  for (const host of ['registry.test', 'a.corp.test', 'signatures.test', '10.1.1.1'])
    expect(dialler.refusal('10.1.1.1', host)).toBeUndefined();
  for (const host of ['etcd.other.svc', 'evilcorp.test', '10.1.1.2'])
    expect(dialler.refusal('10.1.1.2', host)).toContain('private range');
  expect(dialler.refusal('192.0.2.1', 'public.test')).toBeUndefined();
});
