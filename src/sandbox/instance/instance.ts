import { join } from 'node:path';
import { messageOf } from '../../kube/errors.ts';
import { abortable, backoffMs, sleep, withDeadline } from '../../kube/waiting.ts';
import type { BootPlan } from '../init/boot-plan.ts';
import { hierarchiesOf } from '../linux/cgroup-hierarchies.ts';
import { childCgroup, destroyCgroup, type Cgroup } from '../linux/cgroup.ts';
import { startIsolated } from '../linux/isolate.ts';
import type { Bridge, Router } from '../network/router.ts';
import type { Toolbox } from '../tools/toolbox.ts';
import { hostFolders, searchPath } from './os-image.ts';

const bootTimeoutMs = 90_000;

/** What instances run on. */
export interface Platform {
  cgroup: Cgroup;
  router: Router;
  tools: Toolbox;
  cache: string;
  initProgram: string;
}

/** A management node or a Local machine: a process tree with its own disk, address, namespaces and cgroup. */
export interface Instance {
  /** Names its cgroup. */
  id: string;
  /** Holds its disk, `root/`, and its init's log. */
  folder: string;
  hostname: string;
  bridge: Bridge;
  address: string;
  /** Readies the disk before each boot, and says whether that boot must run Ignition. */
  prepare: (signal: AbortSignal) => Promise<{ ignite: boolean }>;
  /** Hears of each boot, with the reason if it failed. */
  onBoot: (failure?: string) => void;
}

export function rootOf(folder: string): string {
  return join(folder, 'root');
}

/** Boots an instance, and boots it again whenever it fails or dies. Resolves once `signal` has switched it off. */
export async function keepRunning(
  instance: Instance,
  platform: Platform,
  signal: AbortSignal,
): Promise<void> {
  let failures = 0;
  while (!signal.aborted) {
    try {
      const deadline = {
        ms: bootTimeoutMs,
        message: `it did not boot within ${bootTimeoutMs / 1000} s`,
        signal,
      };
      const { exited } = await withDeadline(deadline, (booting) => boot(instance, platform, booting));
      failures = 0;
      instance.onBoot();
      await abortable(exited, signal);
    } catch (error) {
      if (!signal.aborted) instance.onBoot(messageOf(error));
    }
    await switchOff(instance.id, platform).catch((error: unknown) => instance.onBoot(messageOf(error)));
    await sleep(backoffMs(++failures, 1000, 10_000), signal);
  }
}

export function switchOff(id: string, platform: Platform): Promise<void> {
  return destroyCgroup(childCgroup(platform.cgroup, id));
}

async function boot(
  instance: Instance,
  platform: Platform,
  signal: AbortSignal,
): Promise<{ exited: Promise<void> }> {
  const { tools, router } = platform;
  const { ignite } = await instance.prepare(signal);
  const plan: BootPlan = {
    root: rootOf(instance.folder),
    hostname: instance.hostname,
    shared: [...hostFolders().real, platform.cache],
    hierarchies: hierarchiesOf('self').map(({ controllers }) => controllers),
    ...(ignite && { ignition: tools.path('ignition') }),
  };
  return startIsolated({
    program: [platform.initProgram, JSON.stringify(plan)],
    namespaces: ['--uts', '--ipc', '--cgroup'],
    env: { PATH: searchPath(tools) },
    logFile: join(instance.folder, 'init.log'),
    cgroup: () => childCgroup(platform.cgroup, instance.id),
    connect: (pid) => router.attach(instance.bridge, instance.address, pid),
    signal,
  });
}
