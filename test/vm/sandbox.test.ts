import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { shellQuote } from '../../src/kube/shell-quote.ts';
import { cacheFolder } from '../../src/sandbox/tools/folders.ts';
import { eventually } from '../support/eventually.ts';
import { bootGuest } from '../support/guest.ts';
import { sandboxTools } from '../support/registry.ts';

// The sandbox on an ordinary machine: Debian's kernel, cgroup v2 under systemd, and a user who has sudo.
const script = (cache) => `#!/bin/bash -ex
hypershift() { sudo env HYPERSHIFT_CACHE=${cache} /opt/checkout/bin/hypershift "$@"; }
echo "cgroups: $(stat -fc %T /sys/fs/cgroup)"
hypershift dev up
eval "$(/opt/checkout/bin/hypershift dev env)"
unset -f hypershift
echo "owner: $(stat -c '%U %a' "$KUBECONFIG")"
hypershift install --wait-until-available --timeout=10m
echo "pods: $(kubectl get pods -n hypershift --no-headers)"
echo "before: $(find /sys/fs/cgroup -name cgroup.procs -path '*kubepods*' | wc -l)"
sudo env HYPERSHIFT_CACHE=${cache} /opt/checkout/bin/hypershift dev down
echo "left: $(find /sys/fs/cgroup -name 'kubepods*' | wc -l) $(ls -A ~/.kube | grep -c sandbox)"
`;

const session = `#!/bin/sh
useradd --create-home ann
echo 'ann ALL=(ALL) NOPASSWD: ALL' > /etc/sudoers.d/ann
runuser --login ann --command /opt/as-user > /dev/ttyS0 2>&1
echo "ended: $?" > /dev/ttyS0
`;

test('it runs pods, gives the caller a kubeconfig, and leaves nothing behind', async () => {
  const cache = cacheFolder();
  const { tools } = await sandboxTools();
  const inCheckout = ['bin', 'dist', 'package.json'].map((name) => [`/opt/checkout/${name}`, name]);
  const output = await bootGuest({
    name: 'laptop',
    kernelArguments: [
      'systemd.wants=session.service',
      'systemd.mask=containerd.service',
      'systemd.mask=serial-getty@ttyS0.service',
    ],
    copies: {
      ...Object.fromEntries(inCheckout),
      '/usr/local/bin/node': process.execPath,
      [join(cache, 'tools')]: dirname(tools.binFolder),
    },
    files: {
      '/opt/as-user': script(shellQuote(cache)),
      '/opt/session': session,
      '/etc/systemd/system/session.service':
        '[Unit]\nAfter=systemd-logind.service\n[Service]\nExecStart=/opt/session\n',
    },
  });
  await eventually(() => expect(output()).toMatch(/^ended: /m), 35 * 60_000);
  for (const line of [
    /^cgroups: cgroup2fs$/m,
    /^owner: ann 600$/m,
    /^pods: operator-\S+ +1\/1 +Running/m,
    /^before: [1-9]/m,
    /^left: 0 0$/m,
    /^ended: 0$/m,
  ])
    expect(output()).toMatch(line);
});
