import { expect, test } from 'vitest';
import { toYamlDocuments } from '../kube/yaml.ts';
import { resolveRelease } from '../release/releases.ts';
import { isOnSomeNode } from './builtin-network.ts';
import { guestObjects } from './guest-objects.ts';

const input = {
  release: resolveRelease('kubernetes:1.34.3'),
  ownImage: 'hypershift:test',
  apiServer: { host: 'api.example.com', port: 30001 },
  advertised: { host: '172.20.0.1', port: 6443 },
  podCIDRs: ['10.132.0.0/14'],
  serviceCIDR: '172.31.0.0/16',
  builtinNetwork: true,
  adopted: false,
  sharedKernel: false,
  bootstrapTokens: [{ token: 'aaaaaa.bbbbbbbbbbbbbbbb', expires: '2030-01-31T08:00:00Z' }],
  autoscaler: true,
  tunnel: {
    host: 'api.example.com',
    port: 30002,
    serverName: 'konnectivity-server',
    cert: 'CERT',
    key: 'KEY',
    ca: 'CA',
  },
};

test('a hosted cluster is given these objects', async () => {
  await expect(toYamlDocuments(guestObjects(input))).toMatchFileSnapshot('golden/guest.yaml');
});

test('another network type leaves the Builtin one out', () => {
  expect(JSON.stringify(guestObjects({ ...input, builtinNetwork: false }))).not.toContain('network-agent');
});

test('the Builtin network counts as gone only once every node has run the hand-over', () => {
  const live = (handingOver, status) => {
    const objects = guestObjects({ ...input, builtinNetwork: !handingOver, handingOver });
    const agent = objects.find(
      ({ kind, metadata }) => kind === 'DaemonSet' && metadata.name === 'network-agent',
    );
    const done = {
      observedGeneration: 2,
      desiredNumberScheduled: 3,
      updatedNumberScheduled: 3,
      numberReady: 3,
    };
    return { ...agent, metadata: { ...agent.metadata, generation: 2 }, status: { ...done, ...status } };
  };
  const unfinished = [{ observedGeneration: 1 }, { updatedNumberScheduled: 2 }, { numberReady: 2 }];
  expect(unfinished.map((status) => isOnSomeNode(live(true, status)))).toEqual([true, true, true]);
  expect(isOnSomeNode(live(false, {}))).toBe(true);
  expect(isOnSomeNode(live(true, {}))).toBe(false);
  expect(
    isOnSomeNode(
      live(true, { desiredNumberScheduled: 0, updatedNumberScheduled: undefined, numberReady: 0 }),
    ),
  ).toBe(false);
});

test('an adopted cluster is given no pod network, DNS or kube-proxy', () => {
  const daemons = guestObjects({ ...input, adopted: true }).filter(({ kind }) => kind === 'DaemonSet');
  expect(daemons.map(({ metadata }) => metadata.name)).toEqual([
    'kube-apiserver-proxy',
    'konnectivity-agent',
  ]);
});

test("a host name cannot add a line to HAProxy's configuration", () => {
  expect(() => guestObjects({ ...input, apiServer: { host: 'a\nlisten evil', port: 1 } })).toThrow(
    'is not a host name',
  );
});
