// The tunnel's own tests with three API servers, on Konnectivity as OpenShift's releases have it.
import { beforeAll, expect, test } from 'vitest';
import { eventually } from '../support/eventually.ts';
import { Hosted, slowMs } from '../support/hosted.ts';
import { interopProgram } from '../support/interop-programs.ts';
import { agentCounts, agentProgram } from '../support/konnectivity.ts';
import { pushPrograms, pushRelease } from '../support/sandbox-images.ts';

const cluster = new Hosted('tunnel');
const { sandbox } = cluster;

beforeAll(async () => {
  await sandbox.hypershift(['dev', 'up', '--nodes=3']);
  const image = await pushPrograms(sandbox, 'network-proxy', {
    '/usr/bin/proxy-server': interopProgram('proxy-server'),
    '/usr/bin/proxy-agent': interopProgram('proxy-agent'),
  });
  Hosted.moreFlags = [
    `--release-image=${await pushRelease(sandbox, 'with-konnectivity', { 'apiserver-network-proxy': image })}`,
    '--control-plane-availability-policy=HighlyAvailable',
  ];
});
await import('../e2e/tunnel.test.ts');

const untilAllHoldTheAgent = () =>
  eventually(async () => expect(await agentCounts(cluster)).toEqual([1, 1, 1]), slowMs);

test('the agent holds a connection to each of the three, and finds one that is replaced', async () => {
  expect(await agentProgram(cluster)).toBe('proxy-agent');
  await untilAllHoldTheAgent();
  const pods = await cluster.controlPlaneKubectl('get', 'pods', '-l=app=kube-apiserver', '-o=name');
  await cluster.controlPlaneKubectl('delete', pods.split('\n')[0]);
  await untilAllHoldTheAgent();
  for (let call = 0; call < 12; call++)
    expect(await cluster.kubectl(['logs', 'extension'])).toContain('listening');
});
