import { randomBytes } from 'node:crypto';
import type { Client } from './client.ts';
import { isApiError, messageOf } from './errors.ts';
import type { Logger } from './log.ts';
import { Recent } from './recent.ts';
import { events, manifest, type KubeObject } from './resources.ts';

interface Series {
  name: string;
  firstTimestamp: string;
  count: number;
  writtenAt: number;
}

const maxSeries = 1000;
const maxMessageLength = 1024;
const repeatIntervalMs = 5 * 60_000;

/** Writes Events in the background. A repeat raises the count of the first, at most every five minutes. */
export class EventRecorder {
  readonly #client: Client;
  readonly #component: string;
  readonly #log: Logger;
  readonly #series = new Recent<Series>(maxSeries);

  constructor(client: Client, component: string, log: Logger) {
    this.#client = client;
    this.#component = component;
    this.#log = log;
  }

  record(object: KubeObject, type: 'Normal' | 'Warning', reason: string, fullMessage: string): void {
    const { apiVersion, kind } = object;
    const { name, namespace, uid } = object.metadata;
    const message = fullMessage.slice(0, maxMessageLength);
    const key = JSON.stringify([kind, namespace, name, uid, type, reason, message]);
    const series = this.#count(key, name);
    if (performance.now() - series.writtenAt < repeatIntervalMs) return;
    series.writtenAt = performance.now();

    const event = manifest(events, {
      metadata: { name: series.name, namespace: namespace ?? 'default' },
      involvedObject: { apiVersion, kind, name, namespace, uid },
      type,
      reason,
      message,
      source: { component: this.#component },
      reportingComponent: this.#component,
      firstTimestamp: series.firstTimestamp,
      lastTimestamp: new Date().toISOString(),
      count: series.count,
    });
    const update = { count: event.count, lastTimestamp: event.lastTimestamp };
    const create = (): Promise<unknown> => this.#client.create(events, event);
    // Events expire, so the one to update may be gone.
    const write =
      series.count === 1
        ? create()
        : this.#client
            .patch(events, event.metadata, update)
            .catch((error: unknown) => (isApiError(error, 404) ? create() : Promise.reject(error)));
    write.catch((error: unknown) => this.#log.warn({ reason }, `dropped an event: ${messageOf(error)}`));
  }

  #count(key: string, objectName: string): Series {
    const series = this.#series.get(key, () => ({
      name: `${objectName.slice(0, 200).replace(/[.-]+$/, '')}.${randomBytes(8).toString('hex')}`,
      firstTimestamp: new Date().toISOString(),
      count: 0,
      writtenAt: -Infinity,
    }));
    series.count++;
    return series;
  }
}
