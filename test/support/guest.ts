import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { onTestFinished } from 'vitest';
import { writeFiles } from '../../src/sandbox/linux/files.ts';
import { run, systemPath } from '../../src/sandbox/linux/run.ts';
import { guestRoot } from './guest-root.ts';

export const guestNetwork = { range: '192.0.2.0/24', gateway: '192.0.2.2', address: '192.0.2.15' };

interface Plan {
  name: string;
  /** Executable files, by their path in the guest. */
  files: Record<string, string>;
  /** What to copy in, by its path in the guest. */
  copies: Record<string, string>;
  kernelArguments: string[];
}

/** Boots a guest that lasts for the test, and returns a reader of its console. Its packets leave from the runner's namespace. */
export async function bootGuest({ name, files, copies, kernelArguments }: Plan): Promise<() => string> {
  const folder = mkdtempSync(join(tmpdir(), 'guest-'));
  const [root, disk] = [join(folder, 'root'), join(folder, 'disk')];
  const long = { timeoutMs: 600_000 };
  await run(['cp', '-a', join(guestRoot(), 'root'), root], long);
  for (const [path, source] of Object.entries(copies)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    await run(['cp', '-aHT', source, join(root, path)], long);
  }
  writeFiles(root, {
    'etc/hostname': `${name}\n`,
    'etc/hosts': `127.0.0.1 localhost ${name}\n`,
    'etc/resolv.conf': `nameserver ${guestNetwork.gateway}\n`,
  });
  writeFiles(root, files, 0o755);
  await run(['mke2fs', '-q', '-t', 'ext4', '-d', root, disk, '12G'], { ...long, env: { PATH: systemPath } });
  rmSync(root, { recursive: true });

  const log = resolve(`test-results/vm/${name}.log`);
  writeFiles(dirname(log), { [basename(log)]: '' });
  const options = {
    machine: `q35,accel=${process.env.HYPERSHIFT_TEST_ACCEL ?? 'kvm:tcg'}`,
    // Emulated vector instructions are slower than plain ones, and hashing uses them where it finds them.
    cpu: 'qemu64',
    smp: '2',
    m: '6G',
    display: 'none',
    serial: `file:${log}`,
    kernel: join(guestRoot(), 'root/vmlinuz'),
    initrd: join(guestRoot(), 'root/initrd.img'),
    append: ['root=/dev/vda', 'rw', 'console=ttyS0', 'net.ifnames=0', 'quiet', ...kernelArguments].join(' '),
    drive: `file=${disk},format=raw,if=virtio,cache=unsafe`,
    nic: `user,model=virtio-net-pci,net=${guestNetwork.range},ipv6=off`,
  };
  const qemu = spawn(
    'qemu-system-x86_64',
    Object.entries(options).flatMap(([flag, value]) => [`-${flag}`, value]),
    { stdio: ['ignore', 'ignore', 'inherit'] },
  );
  const ended = once(qemu, 'exit');
  onTestFinished(async () => {
    qemu.kill('SIGKILL');
    await ended;
    rmSync(folder, { recursive: true });
  });
  return () => readFileSync(log, 'utf8').replaceAll('\r', '');
}
