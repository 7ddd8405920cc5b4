// Small busybox workloads for the sandbox's own tests.
import { randomBytes } from 'node:crypto';
import type { Container, PodSpec, ServiceSpec } from 'kubernetes-types/core/v1.d.ts';
import {
  deployments,
  manifest,
  persistentVolumeClaims,
  pods,
  services,
  type KubeObject,
} from '../../src/kube/resources.ts';
import { eventually } from './eventually.ts';
import type { Place, Sandbox } from './sandbox.ts';

/** A pod that answers HTTP on port 8080 with its own name. */
export function webPod(
  name: string,
  pod: Partial<PodSpec> = {},
  container: Partial<Container> = {},
): KubeObject {
  const script = `mkdir -p /tmp/www && echo ${name} > /tmp/www/index.html && exec httpd -f -p 8080 -h /tmp/www`;
  return manifest(pods, {
    metadata: { name, labels: { app: name } },
    spec: {
      terminationGracePeriodSeconds: 0,
      containers: [{ name, image: 'busybox', command: ['sh', '-c', script], ...container }],
      ...pod,
    },
  });
}

export function webDeployment(name: string, replicas: number, pod: Partial<PodSpec> = {}): KubeObject {
  const {
    metadata: { labels },
    spec,
  } = webPod(name, pod);
  return manifest(deployments, {
    metadata: { name },
    spec: { replicas, selector: { matchLabels: labels }, template: { metadata: { labels }, spec } },
  });
}

export function webService(name: string, spec: ServiceSpec = {}): KubeObject {
  return manifest(services, {
    metadata: { name },
    spec: { selector: { app: name }, ports: [{ port: 80, targetPort: 8080 }], ...spec },
  });
}

/** A claim in the default class, and a non-root web pod that has it at /data. */
export function podWithVolume(name: string): [claim: KubeObject, pod: KubeObject] {
  const claim = manifest(persistentVolumeClaims, {
    metadata: { name },
    spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
  });
  const pod = {
    securityContext: { runAsUser: 1000, runAsGroup: 1000, fsGroup: 2000 },
    volumes: [{ name: 'data', persistentVolumeClaim: { claimName: name } }],
  };
  return [claim, webPod(name, pod, { volumeMounts: [{ name: 'data', mountPath: '/data' }] })];
}

/** A namespace of one test file's, and kubectl within it. */
export class Workloads {
  readonly namespace = `test-${randomBytes(3).toString('hex')}`;
  readonly #sandbox: Sandbox;

  constructor(sandbox: Sandbox) {
    this.#sandbox = sandbox;
  }

  async createNamespace(): Promise<void> {
    await this.kubectl('create', 'namespace', this.namespace);
    await eventually(() => this.kubectl('get', 'serviceaccount', 'default'));
  }

  async deleteNamespace(): Promise<void> {
    await this.kubectl('delete', 'namespace', this.namespace, '--wait=false');
  }

  kubectl(...args: string[]): Promise<string> {
    return this.#sandbox.kubectl([`--namespace=${this.namespace}`, ...args]);
  }

  /** Applies objects, and waits for the pods among them. */
  async start(...objects: KubeObject[]): Promise<void> {
    const { namespace } = this;
    await this.#sandbox.apply(
      objects.map((object) => ({ ...object, metadata: { ...object.metadata, namespace } })),
    );
    const names = objects.filter(({ kind }) => kind === 'Pod').map(({ metadata }) => `pod/${metadata.name}`);
    if (names.length > 0) await this.kubectl('wait', '--for=condition=Ready', '--timeout=120s', ...names);
  }

  /** A field of an object, once it has a value. */
  field(object: string, path: string): Promise<string> {
    return eventually(async () => {
      const value = await this.kubectl('get', object, `--output=jsonpath={${path}}`);
      if (!value) throw new Error(`${object} has no ${path}`);
      return value;
    }, 90_000);
  }

  /** The body of one HTTP request, or a rejection. */
  async get(from: Place | 'host' | { pod: string }, address: string): Promise<string> {
    // busybox's own time-out for wget crashes it.
    const wget = ['timeout', '3', 'wget', '-qO-', `http://${address}/`];
    const onNode = ['timeout', '3', this.#sandbox.tool('busybox'), ...wget.slice(2)] as const;
    if (from === 'host') return (await this.#sandbox.onHost(onNode)).trim();
    if (from !== 'router' && 'pod' in from)
      return (await this.kubectl('exec', from.pod, '--', ...wget)).trim();
    return (await this.#sandbox.exec(from, onNode)).trim();
  }

  /** The same, once the way is open. */
  reach(from: Place | 'host' | { pod: string }, address: string): Promise<string> {
    return eventually(() => this.get(from, address), 90_000);
  }
}
