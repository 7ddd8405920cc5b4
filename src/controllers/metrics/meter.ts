import { Counter, Histogram, Registry } from 'prom-client';
import type { Backlog, ControllerMeter } from '../../kube/controller.ts';
import { exposition, type Family, processMetrics } from '../../kube/exposition.ts';
import type { TransportOptions } from '../../kube/transport/transport.ts';

const buckets = [0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 30, 120];

const backlogFamilies: Record<keyof Backlog, Family> = {
  waiting: { name: 'hypershift_queue_depth', help: 'Keys that wait for a worker.' },
  running: { name: 'hypershift_reconciles_running', help: 'Keys that are being reconciled.' },
  failing: { name: 'hypershift_reconciles_failing', help: 'Keys whose last reconciliation failed.' },
};
const leader = { name: 'hypershift_operator_leader', help: '1 while this replica runs the controllers.' };

/** What the operator does, and while it leads, how its fleet fares. */
export class OperatorMeter implements ControllerMeter {
  readonly #registry = new Registry();
  readonly #backlogs = new Map<string, () => Backlog>();
  #fleet: (() => string) | undefined;

  readonly #reconciles = new Histogram({
    name: 'hypershift_reconcile_duration_seconds',
    help: 'How long reconciliations took.',
    labelNames: ['controller', 'result'],
    buckets,
    registers: [this.#registry],
  });
  readonly #requests = new Counter({
    name: 'hypershift_api_requests_total',
    help: 'Requests to API servers. The code is 0 if no reply came.',
    labelNames: ['api', 'method', 'code'],
    registers: [this.#registry],
  });
  readonly #latencies = new Histogram({
    name: 'hypershift_api_request_duration_seconds',
    help: 'How long API servers took to begin their replies.',
    labelNames: ['api'],
    buckets,
    registers: [this.#registry],
  });

  lead(fleet: () => string): void {
    this.#fleet = fleet;
  }

  started(controller: string, backlog: () => Backlog): void {
    this.#backlogs.set(controller, backlog);
    // A series that appears with its first error would show no rate.
    this.#reconciles.zero({ controller, result: 'error' });
  }

  reconciled(controller: string, result: string, seconds: number): void {
    this.#reconciles.observe({ controller, result }, seconds);
  }

  repliesOf(api: 'management' | 'hosted'): TransportOptions['onReply'] {
    return (method, code, seconds) => {
      this.#requests.inc({ api, method, code });
      this.#latencies.observe({ api }, seconds);
    };
  }

  async scrape(): Promise<string> {
    const backlogs = (['waiting', 'running', 'failing'] as const).map((field) =>
      exposition(
        backlogFamilies[field],
        [...this.#backlogs].map(([controller, read]) => [{ controller }, read()[field]]),
      ),
    );
    return [
      await this.#registry.metrics(),
      processMetrics(),
      exposition(leader, this.#fleet ? 1 : 0),
      ...backlogs,
      this.#fleet?.(),
    ].join('');
  }
}
