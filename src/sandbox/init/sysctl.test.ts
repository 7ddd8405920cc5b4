import { expect, test } from 'vitest';
import { networkSysctls } from './sysctl.ts';

test("only a network namespace's settings are taken from a sysctl.d file", () => {
  const lines = [
    '# net.a = 1',
    'vm.swappiness = 0',
    'net.ipv4.ip_forward=1',
    '-net.ipv4.tcp_rmem = 1 2 3 ',
    'net/../vm/x = 1',
  ];
  expect(networkSysctls(lines.join('\n'))).toEqual([
    { path: '/proc/sys/net/ipv4/ip_forward', value: '1' },
    { path: '/proc/sys/net/ipv4/tcp_rmem', value: '1 2 3' },
  ]);
});
