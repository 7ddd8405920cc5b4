import { labels } from '../../src/api/names.ts';
import type { Client } from '../../src/kube/client.ts';
import { Informer } from '../../src/kube/informer.ts';
import { isReady, isRunning, isServing } from '../../src/kube/readiness.ts';
import { nodes, pods } from '../../src/kube/resources.ts';
import { abortController } from '../../src/kube/waiting.ts';
import { capturedLog } from '../support/captured-log.ts';
import type { Figures } from './figures.ts';

/** When each step of a start is first seen, counted from the making of this. */
export class Trace {
  readonly #began = performance.now();
  readonly #seen = new Map<string, number>();
  readonly #stop = abortController();
  readonly #options = { log: capturedLog().log, signal: this.#stop.signal };

  mark(step: string): void {
    if (!this.#seen.has(step)) this.#seen.set(step, (performance.now() - this.#began) / 1000);
  }

  followPods(client: Client, namespace?: string): void {
    new Informer(client, pods, { ...this.#options, namespace }).onChange((pod) => {
      const { name, labels: own = {} } = pod.metadata;
      const what = own[labels.component] ?? own['k8s-app'] ?? name;
      this.mark(`${what} is made`);
      if (pod.spec.nodeName) this.mark(`${what} has a node`);
      if (isRunning(pod)) this.mark(`${what} runs`);
      if (isServing(pod)) this.mark(`${what} is ready`);
    });
  }

  followNodes(client: Client): void {
    new Informer(client, nodes, this.#options).onChange((node) => {
      this.mark('the node has joined');
      if (isReady(node)) this.mark('the node is ready');
    });
  }

  end(figures: Figures): void {
    this.#stop.abort();
    for (const [step, seconds] of this.#seen) figures.add(`Until ${step}`, 's', seconds);
  }
}
