import { expect, test } from 'vitest';
import { sampleCluster } from '../../test/support/api-objects.ts';
import { configurationProblems } from './configuration-validation.ts';
import { proxySettings } from './proxy.ts';
import { unappliedClusterSettings } from './unapplied-settings.ts';

const tls = (ciphers: string[], type = 'Custom') => ({
  apiServer: { tlsSecurityProfile: { type, custom: { ciphers } } },
});
const gates = (customNoUpgrade: object, featureSet = 'CustomNoUpgrade') => ({
  featureGate: { featureSet, customNoUpgrade },
});

test.each([
  ['ciphers[0]', 'not a cipher suite', tls(['RC4-MD5'])],
  ['ciphers', 'HTTP/2 requires', tls(['ECDHE-ECDSA-AES256-GCM-SHA384'])],
  ['ciphers', 'certificates are ECDSA', tls(['ECDHE-RSA-AES128-GCM-SHA256'])],
  ['enabled[0]', 'one gate', gates({ enabled: ['A=true,B'] })],
  ['disabled[0]', 'also enabled', gates({ enabled: ['A'], disabled: ['A'] })],
  ['httpProxy', 'must be a URL', { proxy: { httpProxy: 'socks5://me:hunter2@proxy:3128' } }],
  ['httpsProxy', 'must be a URL', { proxy: { httpsProxy: 'http://me:hunter2@proxy\nLD_PRELOAD=x' } }],
  ['httpsProxy', 'at most 8192', { proxy: { httpsProxy: `http://${'hunter2'.repeat(2000)}` } }],
  ['noProxy', 'entry 2', { proxy: { noProxy: 'a.example,"hunter2' } }],
])('%s is refused: %s', (field, cause, configuration) => {
  const problems = configurationProblems(sampleCluster({ configuration }));
  expect(problems).toEqual([
    { path: expect.stringContaining(field), message: expect.stringContaining(cause) },
  ]);
  expect(problems[0].message).not.toContain('hunter2');
});

test('a list under the wrong type is reported, and leaves the spec valid', () => {
  const cluster = sampleCluster({
    configuration: { ...tls(['x'], 'Old'), ...gates({ enabled: ['A'] }, '') },
  });
  expect(configurationProblems(cluster)).toEqual([]);
  expect(unappliedClusterSettings(cluster).join()).toMatch(
    /needs featureSet CustomNoUpgrade.*needs type Custom/,
  );
});

test("the cluster's own names and ranges are exempt from the proxy", () => {
  const networking = {
    machineNetwork: [{ cidr: '192.168.0.0/24' }, { cidr: '::/0' }],
    clusterNetwork: [{ cidr: '10.132.0.0/14' }],
    serviceNetwork: [{ cidr: '172.31.0.0/16' }],
  };
  const exempt = (noProxy: string) =>
    proxySettings({
      ...sampleCluster().spec,
      networking,
      configuration: { proxy: { httpProxy: 'http://proxy', noProxy } },
    }).noProxy.join();
  expect(exempt(' .corp.example,\r\nlocalhost,')).toBe(
    'localhost,127.0.0.1,::1,.svc,.cluster.local,192.168.0.0/24,10.132.0.0/14,172.31.0.0/16,.corp.example',
  );
  expect(exempt('a.example,*')).toBe('*');
  expect(proxySettings({ networking, configuration: { proxy: { noProxy: 'a' } } })).toBeUndefined();
});

test("so are a private cluster's private names", () => {
  const { spec } = sampleCluster({
    networking: { endpointAccess: 'Private' },
    configuration: { proxy: { httpsProxy: 'proxy:3128' } },
  });
  expect(proxySettings(spec).noProxy).toContain('.hypershift.local');
});

test('a bare host is an http proxy', () => {
  const { spec } = sampleCluster({ configuration: { proxy: { httpsProxy: 'proxy:3128' } } });
  expect(proxySettings(spec).httpsProxy).toBe('http://proxy:3128');
});
