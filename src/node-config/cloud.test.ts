import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { instanceMetadata } from '../../test/support/instance-metadata.ts';
import { folderWith, listen } from '../../test/support/loopback.ts';
import { resolveRelease } from '../release/releases.ts';
import { cloudKubelet } from './cloud.ts';
import { kubelet } from './kubelet.ts';

const instance = {
  'instance-id': 'i-0123456789abcdef0',
  'placement/availability-zone': 'ca-central-1b',
  'placement/region': 'ca-central-1',
  'local-ipv4': '10.0.128.4',
  'local-hostname': 'ip-10-0-128-4.ca-central-1.compute.internal',
};

/** The arguments that the script gives its command. */
async function launched(values: object, { hasNodeIP = false } = {}): Promise<string[]> {
  const [{ contents }] = cloudKubelet({ metadata: 'EC2' }, { hasNodeIP }).files;
  const script = join(await folderWith({ script: contents }), 'script');
  const port = await listen(instanceMetadata({ ...instance, ...values }));
  const env = {
    PATH: process.env.PATH,
    AWS_EC2_METADATA_SERVICE_ENDPOINT: `http://127.0.0.1:${port}/`,
    // The cluster's proxy, which could not reach the service. This one would answer 401.
    http_proxy: `http://127.0.0.1:${await listen(instanceMetadata({}))}`,
  };
  const { stdout } = await promisify(execFile)('sh', [script, 'echo', '--own'], { env });
  return stdout.trim().split(' ');
}

test("on EC2 the kubelet is given the instance's private DNS name, provider ID and address", async () => {
  expect(await launched({})).toEqual([
    '--own',
    '--hostname-override=ip-10-0-128-4.ca-central-1.compute.internal',
    '--provider-id=aws:///ca-central-1b/i-0123456789abcdef0',
    '--node-ip=10.0.128.4',
  ]);
});

test.each([
  ['ca-central-1', 'ip-10-0-128-4', 'ip-10-0-128-4.ca-central-1.compute.internal'],
  ['ca-central-1', 'ip-10-0-128-4.corp.example other.example', 'ip-10-0-128-4.ca-central-1.compute.internal'],
  ['us-east-1', 'i-0123456789abcdef0.corp.example', 'i-0123456789abcdef0.ec2.internal'],
])('in %s, DHCP options that call the host %j do not change its name', async (region, host, name) => {
  const values = { 'placement/region': region, 'local-hostname': host };
  expect(await launched(values)).toContain(`--hostname-override=${name}`);
});

test('the kubelet does not start without its identity', async () => {
  await expect(launched({ 'instance-id': undefined })).rejects.toMatchObject({ stdout: '' });
});

test('with IPv6 the addresses are left to the script that finds both', async () => {
  expect((await launched({ 'local-ipv4': undefined }, { hasNodeIP: true })).join(' ')).not.toContain(
    '--node-ip',
  );
});

test('only on a cloud does the kubelet leave its node to a cloud controller', () => {
  const input = {
    release: resolveRelease('kubernetes:1.34.3'),
    nodePoolName: 'a',
    dnsAddress: '172.31.0.10',
  };
  const command = (cloud) => /^ExecStart=(.*)/m.exec(kubelet({ ...input, cloud }, {}).units[0].contents)[1];
  expect(command(undefined)).not.toContain('--cloud-provider');
  expect(command({})).toBe(`${command(undefined)} --cloud-provider=external --node-ip=0.0.0.0`);
  expect(command({ metadata: 'EC2' })).toBe(
    `/bin/sh /etc/kubernetes/with-ec2-identity.sh ${command(undefined)} --cloud-provider=external`,
  );
});
