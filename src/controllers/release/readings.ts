// Reads release images in the background, so that no reconciler waits for a registry.
import { contentHash } from '../../kube/content-hash.ts';
import type { Dialler } from '../../kube/dialler.ts';
import { messageOf } from '../../kube/errors.ts';
import type { Logger } from '../../kube/log.ts';
import { Recent } from '../../kube/recent.ts';
import { backoffMs, withDeadline } from '../../kube/waiting.ts';
import { keychainOf } from '../../oci/credentials.ts';
import { RegistryError } from '../../oci/http.ts';
import { Registries } from '../../oci/registries.ts';
import type { Locations } from '../../release/image-rewriting.ts';
import { pullRelease } from '../../release/release-reader.ts';
import type { Release } from '../../release/releases.ts';

/** All that the outcome of a reading depends on. */
export interface Request extends Locations {
  name: string;
  pullSecret: string;
  ca: string | undefined;
}

export type Outcome = { release: Release } | { reason: string; problem: string };

interface Reading {
  request: Request;
  /** Those who wait for it, each with what to call when its outcome changes. */
  askers: Map<string, () => void>;
  outcome?: Outcome;
  timer?: NodeJS.Timeout;
}

const limits = { connectLimitMs: 5000, silenceLimitMs: 10_000 };
const deadline = { ms: 60_000, message: 'reading it took over a minute' };
const firstRetryMs = 2000;
const lastRetryMs = 300_000;
const cachedReleases = 32;

export class Readings {
  readonly #options: { dialler: Dialler; log: Logger; signal: AbortSignal };
  /** By a hash of the request, so that clusters that ask the same share one reading. */
  readonly #readings = new Map<string, Reading>();
  readonly #asked = new Map<string, string>();
  /** By credential and digest. */
  readonly #cache = new Recent<Promise<Release>>(cachedReleases);

  constructor(options: { dialler: Dialler; log: Logger; signal: AbortSignal }) {
    this.#options = options;
  }

  /** The last outcome, if there is one yet. The reading is repeated until `asker` asks for another, or is forgotten. */
  ask(asker: string, request: Request, onOutcome: () => void): Outcome | undefined {
    const key = contentHash(request, 64);
    if (this.#asked.get(asker) !== key) this.forget(asker);
    this.#asked.set(asker, key);
    const known = this.#readings.get(key);
    const reading: Reading = known ?? { request, askers: new Map() };
    reading.askers.set(asker, onOutcome);
    if (!known) {
      this.#readings.set(key, reading);
      void this.#repeat(reading, 1);
    }
    return reading.outcome;
  }

  outcomeFor(asker: string): Outcome | undefined {
    return this.#readings.get(this.#asked.get(asker) ?? '')?.outcome;
  }

  forget(asker: string): void {
    const key = this.#asked.get(asker) ?? '';
    const reading = this.#readings.get(key);
    this.#asked.delete(asker);
    reading?.askers.delete(asker);
    if (reading?.askers.size !== 0) return;
    clearTimeout(reading.timer);
    this.#readings.delete(key);
  }

  // Even a success is repeated: a release that is still asked for was refused or held, and its tag may be put right.
  async #repeat(reading: Reading, attempt: number): Promise<void> {
    const { log, signal } = this.#options;
    const outcome = await this.#read(reading.request);
    if (signal.aborted || reading.askers.size === 0) return;
    if ('problem' in outcome) log.warn({ release: reading.request.name }, outcome.problem);
    reading.outcome = outcome;
    const waitMs = backoffMs(attempt, firstRetryMs, lastRetryMs);
    reading.timer = setTimeout(() => void this.#repeat(reading, attempt + 1), waitMs).unref();
    for (const notify of reading.askers.values()) notify();
  }

  async #read({ name, pullSecret, ca, ...locations }: Request): Promise<Outcome> {
    const { dialler, signal: stop } = this.#options;
    const registries = new Registries({ ...limits, dialler, ca, keychain: keychainOf(pullSecret) });
    const remember = (
      signal: AbortSignal,
      digest: string,
      read: () => Promise<Release>,
    ): Promise<Release> => {
      const key = contentHash([pullSecret, digest], 64);
      return this.#cache.get(key, read).catch((error: unknown) => {
        // A fault of the image itself is as lasting as its digest.
        if (error instanceof RegistryError || signal.aborted) this.#cache.delete(key);
        throw error;
      });
    };
    try {
      const release = await withDeadline({ ...deadline, signal: stop }, (signal) =>
        pullRelease(name, { registries, locations, signal }, (digest, read) =>
          remember(signal, digest, read),
        ),
      );
      return { release };
    } catch (error) {
      return error instanceof RegistryError
        ? { reason: 'ReleaseUnavailable', problem: `cannot read ${name}: ${error.message}.` }
        : { reason: 'InvalidImage', problem: `cannot use ${name}: ${messageOf(error)}.` };
    }
  }
}
