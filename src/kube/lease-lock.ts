import type { Client } from './client.ts';
import { isApiError } from './errors.ts';
import { leases, manifest, type Lease, type ObjectRef } from './resources.ts';

interface LockOptions {
  client: Client;
  lease: ObjectRef;
  identity: string;
  leaseSeconds: number;
}

/** Now, with the six fractional digits that a Lease requires. */
export function microTime(): string {
  return new Date().toISOString().replace('Z', '000Z');
}

/** Reads and writes one Lease by the rules that client-go's candidates follow. */
export class LeaseLock {
  readonly #options: LockOptions;
  #seen: { lease: Lease; since: number } | undefined;

  constructor(options: LockOptions) {
    this.#options = options;
  }

  get holder(): string | undefined {
    return this.#seen?.lease.spec?.holderIdentity || undefined;
  }

  /** Takes or renews the lease. False if another candidate holds it. */
  async claim(signal: AbortSignal): Promise<boolean> {
    const { client, lease: ref, identity } = this.#options;
    // The holder usually knows the current version, which saves it a read.
    if (this.#seen && this.holder === identity && (await this.#write(this.#seen.lease, signal))) return true;

    const current = await client.get(leases, ref, { signal });
    if (current) this.#see(current);
    // Our own name on the lease is this pod's previous process, which is dead.
    if (current && this.holder && this.holder !== identity && !this.#expired()) return false;
    return this.#write(current, signal);
  }

  async release(signal: AbortSignal): Promise<void> {
    const { client, lease: ref, identity } = this.#options;
    const lease = await client.get(leases, ref, { signal });
    if (lease?.spec?.holderIdentity !== identity) return;
    const spec = { ...lease.spec, holderIdentity: '', leaseDurationSeconds: 1, renewTime: microTime() };
    await client.update(leases, { ...lease, spec }, { signal });
  }

  // Judged by how long we have seen it unchanged and not by its times, because clocks differ.
  #expired(): boolean {
    if (!this.#seen) return false;
    const seconds = this.#seen.lease.spec?.leaseDurationSeconds ?? this.#options.leaseSeconds;
    return performance.now() - this.#seen.since > seconds * 1000;
  }

  #see(lease: Lease): void {
    if (lease.metadata.resourceVersion === this.#seen?.lease.metadata.resourceVersion) return;
    this.#seen = { lease, since: performance.now() };
  }

  async #write(current: Lease | undefined, signal: AbortSignal): Promise<boolean> {
    const { client, lease: ref, identity, leaseSeconds } = this.#options;
    const renewal = { holderIdentity: identity, leaseDurationSeconds: leaseSeconds, renewTime: microTime() };
    const leaseTransitions = current ? (current.spec?.leaseTransitions ?? 0) + 1 : 0;
    const takeover =
      current?.spec?.holderIdentity === identity ? {} : { acquireTime: microTime(), leaseTransitions };
    const lease = manifest(leases, {
      metadata: current?.metadata ?? { name: ref.name, namespace: ref.namespace },
      spec: { ...current?.spec, ...renewal, ...takeover },
    });
    try {
      this.#see(await client[current ? 'update' : 'create'](leases, lease, { signal }));
      return true;
    } catch (error) {
      if (isApiError(error, 409) || (current && isApiError(error, 404))) return false;
      throw error;
    }
  }
}
