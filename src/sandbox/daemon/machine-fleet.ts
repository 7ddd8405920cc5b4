import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { no, type Verdict, yes } from '../../api/conditions.ts';
import type { Machine } from '../../api/machine.ts';
import { keyOf } from '../../kube/keys.ts';
import { secrets } from '../../kube/resources.ts';
import { secretValue } from '../../kube/secret-data.ts';
import { abortController } from '../../kube/waiting.ts';
import { resolveRelease } from '../../release/releases.ts';
import { hostArchitecture } from '../host-architecture.ts';
import { provisionedMarker, userDataFile } from '../init/boot-plan.ts';
import { keepRunning, rootOf, switchOff } from '../instance/instance.ts';
import { installImage, refreshImage } from '../instance/os-image.ts';
import { writeFiles } from '../linux/files.ts';
import {
  machineFolder,
  type MachineRecord,
  readMachineRecords,
  writeMachineRecord,
} from '../machine-records.ts';
import { nextFreeAddress } from '../network/address-plan.ts';
import type { Daemon } from './context.ts';

const condition = 'Provisioned';

export const providerScheme = 'local://';

/** The Local platform's machines, as disks and processes. */
export class MachineFleet {
  readonly #daemon: Daemon;
  readonly #records: Map<string, MachineRecord>;
  readonly #running = new Map<string, { stop: AbortController; stopped: Promise<void> }>();
  readonly #verdicts = new Map<string, Verdict>();
  #lastAddress: string | undefined;

  constructor(daemon: Daemon) {
    this.#daemon = daemon;
    this.#records = new Map(readMachineRecords(daemon.home).map((record) => [record.uid, record]));
  }

  list(): MachineRecord[] {
    return [...this.#records.values()];
  }

  /** A Machine that was restored or moved has a new UID, and names its machine by the provider ID. */
  recordOf({ metadata, status }: Machine): MachineRecord | undefined {
    const record = this.#records.get(status?.providerID?.replace(providerScheme, '') ?? metadata.uid ?? '');
    return record && keyOf(record) === keyOf(metadata) ? record : undefined;
  }

  setDetached(record: MachineRecord, detached: boolean): void {
    if (detached === (record.detached ?? false)) return;
    writeMachineRecord(this.#daemon.home, Object.assign(record, { detached }));
  }

  /** Gives a Machine its folder and its address, once. */
  register(machine: Machine): MachineRecord {
    const { uid = '', namespace = '', name } = machine.metadata;
    const existing = this.recordOf(machine);
    if (existing) return existing;
    const used = this.list().map(({ address }) => address);
    this.#lastAddress = nextFreeAddress(this.#daemon.router.plan.machines, used, this.#lastAddress);
    const record = { uid, namespace, name, address: this.#lastAddress };
    writeMachineRecord(this.#daemon.home, record);
    this.#records.set(uid, record);
    return record;
  }

  verdictOn({ uid }: MachineRecord): Verdict {
    return this.#verdicts.get(uid) ?? no(condition, 'Booting', 'The machine is booting.');
  }

  /** Keeps a machine running in the background. `onChange` hears of each new verdict. */
  start(record: MachineRecord, machine: Machine, onChange: () => void): void {
    const { uid, namespace, name, address } = record;
    if (this.#running.has(uid)) return;
    const stop = abortController();
    const stopped = keepRunning(
      {
        id: uid,
        folder: machineFolder(this.#daemon.home, uid),
        hostname: name,
        bridge: 'machines',
        address,
        prepare: (signal) => this.#prepareDisk(record, machine, signal),
        onBoot: (failure) => {
          this.#daemon.log[failure ? 'warn' : 'info'](
            { machine: `${namespace}/${name}` },
            failure ?? 'booted',
          );
          this.#verdicts.set(uid, failure ? no(condition, 'BootFailed', failure) : yes(condition));
          onChange();
        },
      },
      this.#daemon,
      stop.signal,
    );
    this.#running.set(uid, { stop, stopped });
  }

  async remove({ uid }: MachineRecord): Promise<void> {
    const running = this.#running.get(uid);
    running?.stop.abort();
    await running?.stopped;
    await switchOff(uid, this.#daemon);
    // The disk before the record, so that a removal that is interrupted is taken up again.
    const folder = machineFolder(this.#daemon.home, uid);
    for (const path of [rootOf(folder), folder]) await rm(path, { recursive: true, force: true });
    for (const map of [this.#running, this.#verdicts, this.#records]) map.delete(uid);
  }

  async #prepareDisk(
    record: MachineRecord,
    { spec }: Machine,
    signal: AbortSignal,
  ): Promise<{ ignite: boolean }> {
    const { home, client, router, tools } = this.#daemon;
    if (spec.arch !== hostArchitecture) {
      throw new Error(
        `the sandbox cannot run ${spec.arch} machines. Set the pool's arch to ${hostArchitecture}.`,
      );
    }
    const root = rootOf(machineFolder(home, record.uid));
    const release = resolveRelease(`kubernetes:${spec.version}`);
    const image = {
      root,
      hostname: record.name,
      address: record.address,
      router: router.plan.router,
      nameServers: router.nameServers,
      release,
      tools,
    };
    const ignite = !existsSync(join(root, provisionedMarker));
    if (ignite) {
      const secret = { namespace: record.namespace, name: spec.userDataSecret.name };
      const userData = secretValue(await client.get(secrets, secret, { signal }), 'value');
      if (!userData)
        throw new Error(`Secret ${secret.namespace}/${secret.name} is missing or has no key "value"`);
      // Ignition refuses to write over what a failed attempt left.
      await rm(root, { recursive: true, force: true });
      installImage(image);
      writeFiles(root, { [userDataFile]: userData }, 0o600);
    }
    refreshImage(image);
    return { ignite };
  }
}
