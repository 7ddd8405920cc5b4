import { utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../../../../test/support/loopback.ts';
import { readLocalAddresses, withLocalAddresses } from './local-addresses.ts';
import { membersOf, policyFacts } from './members.ts';

const result = (uid, address) =>
  JSON.stringify({ cniArgs: [['K8S_POD_UID', uid]], result: { ips: [{ address }] } });
const pod = (uid, podIPs) =>
  policyFacts({ metadata: { name: uid, uid }, spec: { nodeName: 'n' }, status: { podIPs } });

test("a pod is known by its runtime's record before its status has an address, but not by one from an earlier boot", async () => {
  const folder = await folderWith({
    'hypershift-1-eth0': result('new', '10.0.0.5/24'),
    'hypershift-2-eth0': result('old', '10.0.0.6/24'),
    'hypershift-3-eth0': '{"cniAr',
  });
  await utimes(join(folder, 'hypershift-2-eth0'), 1, 1);
  const { addresses, complete } = await readLocalAddresses(folder);
  const pods = withLocalAddresses(
    [pod('new'), pod('old', [{ ip: '10.0.0.5' }]), pod('other', [{ ip: '10.0.0.7' }])],
    addresses,
  );
  expect(membersOf(pods, 'n', 'IPv4').map(({ address }) => address)).toEqual(['10.0.0.5', '10.0.0.7']);
  expect(pods[1].status.podIPs).toEqual([]);
  expect(complete).toBe(false);
});
