import { expect, test } from 'vitest';
import { kubeletPath } from '../../src/node-config/downloads.ts';
import { defaultRelease, findRelease } from '../../src/release/releases.ts';
import { registryURL } from '../../src/sandbox/running.ts';
import { eventually } from '../support/eventually.ts';
import { bootGuest, guestNetwork } from '../support/guest.ts';
import { Hosted } from '../support/hosted.ts';
import { sandboxTools } from '../support/registry.ts';
import { scenario } from '../support/scenario.ts';

// A host that a user brings: its own kernel, the real Ignition, and the real systemd to run the units that it wrote.
const cluster = new Hosted('metal');
const { sandbox } = cluster;
const { range, gateway, address } = guestNetwork;

scenario([cluster], async () => {
  await cluster.hypershift('create', 'cluster', 'none', `--machine-cidr=${range}`, '--node-pool-replicas=1');
  await cluster.condition('Available', 'True');
  await cluster.saveKubeconfig();
});

// What Flatcar and Fedora CoreOS do in their initramfs. A machine without an ID has systemd apply Ignition's presets.
const firstBoot = `#!/bin/sh -ex
export PATH=/usr/sbin:/usr/bin:/sbin:/bin
ip link set lo up; ip link set eth0 up; ip address add ${address}/24 dev eth0; ip route add default via ${gateway}
[ ! -e /user-data ] || {
  useradd --create-home core
  for stage in fetch files; do
    IGNITION_CONFIG_FILE=/user-data /usr/lib/dracut/modules.d/30ignition/ignition -platform file -stage $stage -root / -log-to-stdout 2> /dev/null
  done
  rm -f /user-data /etc/machine-id /var/lib/dbus/machine-id
}
exec /sbin/init
`;

test('it joins, runs a pod under systemd cgroups, and takes an update in place', async () => {
  const { tools } = await sandboxTools();
  const release = findRelease(defaultRelease);
  await bootGuest({
    name: 'worker',
    kernelArguments: ['init=/first-boot', 'systemd.journald.forward_to_console=1', 'systemd.firstboot=0'],
    copies: {
      [kubeletPath(release)]: tools.kubernetes(release.version, 'kubelet'),
      '/opt/cni/bin': tools.cniFolder,
    },
    files: {
      '/first-boot': firstBoot,
      '/user-data': await sandbox.hypershift(['create', 'user-data', '--nodepool=metal']),
      // Debian's Ignition always relabels for SELinux.
      '/etc/selinux/config': 'SELINUX=disabled\nSELINUXTYPE=none\n',
      '/usr/sbin/setfiles': '#!/bin/sh\ncat > /dev/null\n',
      '/etc/containerd/certs.d/_default/hosts.toml': `[host."${registryURL(sandbox.state)}"]\ncapabilities = ["pull", "resolve"]\n`,
    },
  });
  const patientMs = 15 * 60_000;
  await eventually(
    () => cluster.kubectl(['wait', '--for=condition=Ready', 'node/worker', '--timeout=30s']),
    patientMs,
  );

  const probe = {
    name: 'probe',
    image: 'busybox',
    command: ['sleep', '9999'],
    securityContext: { privileged: true },
  };
  await sandbox.apply(
    [
      {
        apiVersion: 'v1',
        kind: 'Pod',
        metadata: { name: 'probe' },
        spec: { hostPID: true, terminationGracePeriodSeconds: 0, containers: [probe] },
      },
    ],
    { kubeconfig: cluster.kubeconfig },
  );
  const onHost = (script) =>
    eventually(
      () =>
        cluster.kubectl(['exec', 'probe', '--', 'nsenter', '-t', '1', '-m', '--', '/bin/sh', '-c', script]),
      patientMs,
    );
  expect(
    await onHost(
      'stat -fc %T /sys/fs/cgroup; systemctl is-active kubelet containerd kubepods.slice; systemctl is-enabled kubelet',
    ),
  ).toBe('cgroup2fs\nactive\nactive\nactive\nenabled\n');
  await eventually(
    async () =>
      expect(
        await cluster.kubectl([
          'exec',
          'probe',
          '--',
          'nslookup',
          '-type=a',
          'kubernetes.default.svc.cluster.local',
        ]),
      ).toContain('172.31.0.1'),
    patientMs,
  );

  const bootID = () => cluster.kubectl(['get', 'node/worker', '-o=jsonpath={.status.nodeInfo.bootID}']);
  const before = await bootID();
  await sandbox.kubectl([
    'annotate',
    '-n=clusters',
    'nodepool/metal',
    'hypershift.openshift.io/restart-date=now',
  ]);
  await eventually(async () => {
    expect(await bootID()).not.toBe(before);
    expect(await cluster.kubectl(['get', 'node/worker'])).toMatch(/ Ready /);
  }, patientMs);
});
