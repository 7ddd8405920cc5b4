// HypershiftDeployments, driven as their user would.
import { expect } from 'vitest';
import type { Condition } from '../../src/api/conditions.ts';
import {
  type HypershiftDeployment,
  hypershiftDeployments,
  hypershiftDeploymentSpec,
} from '../../src/api/hypershift-deployment.ts';
import type { Client } from '../../src/kube/client.ts';
import { manifest } from '../../src/kube/resources.ts';
import { minimalClusterSpec } from './api-objects.ts';
import type { CloudEndpoint } from './cloud-endpoint.ts';
import { untilCondition } from './conditions.ts';
import { eventually } from './eventually.ts';

export function sampleDeployment(spec: object = {}, metadata: object = {}): HypershiftDeployment {
  return manifest(hypershiftDeployments, {
    metadata: { name: 'example', namespace: 'clusters', ...metadata },
    spec: hypershiftDeploymentSpec.parse({ infrastructure: { configure: false }, ...spec }),
  });
}

/** The part of a spec that asks for a cluster on platform None. */
export function completeSpecs(cluster: object = {}): object {
  return {
    hostedClusterSpec: { ...minimalClusterSpec, controllerAvailabilityPolicy: 'SingleReplica', ...cluster },
  };
}

/** The part that asks for AWS to be configured. */
export function configuring(provider: string = 'aws', aws: object = {}): object {
  const platform = { aws: { region: 'us-east-1', ...aws } };
  return { infrastructure: { configure: true, cloudProvider: { name: provider }, platform } };
}

/** The keys of a provider Secret for moto. */
export function providerValues({ url, ca }: CloudEndpoint): Record<string, string> {
  return {
    aws_access_key_id: 'AKIAPROVIDER',
    aws_secret_access_key: 'secret-of-the-provider',
    baseDomain: 'example.com',
    pullSecret: '{"auths": {}}',
    endpoint: url,
    'ca.crt': ca,
  };
}

export class Deployment {
  readonly ref: { namespace: string; name: string };
  readonly #client: Client;
  readonly #timeoutMs: number;

  constructor(client: Client, name: string, timeoutMs: number = 40_000) {
    this.ref = { namespace: 'clusters', name };
    this.#client = client;
    this.#timeoutMs = timeoutMs;
  }

  async create(spec: object, metadata: object = {}): Promise<this> {
    await this.#client.create(hypershiftDeployments, sampleDeployment(spec, { ...this.ref, ...metadata }));
    return this;
  }

  object(): Promise<HypershiftDeployment | undefined> {
    return this.#client.get(hypershiftDeployments, this.ref);
  }

  /** A merge patch of the spec. */
  patch(spec: object): Promise<HypershiftDeployment> {
    return this.#client.patch(hypershiftDeployments, this.ref, { spec });
  }

  condition(type: string, status: Condition['status'], text: string = ''): Promise<Condition> {
    return untilCondition(() => this.object(), type, status, { text, timeoutMs: this.#timeoutMs });
  }

  async delete(): Promise<void> {
    await this.#client.delete(hypershiftDeployments, this.ref);
  }

  gone(): Promise<void> {
    return eventually(async () => expect(await this.object()).toBeUndefined(), this.#timeoutMs);
  }
}
