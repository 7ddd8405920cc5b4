// moto as the AWS of a sandbox. Its pods, its machines and the test all reach it at `moto.url`.
import { writeFile } from 'node:fs/promises';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { CreateBucketCommand } from '@aws-sdk/client-s3';
import { afterAll, beforeAll, vi } from 'vitest';
import { configMaps, type KubeObject, manifest, namespaces, secrets } from '../../src/kube/resources.ts';
import { encodeData } from '../../src/kube/secret-data.ts';
import { credentialsFile } from '../../src/platforms/aws/credentials-file.ts';
import { oidcSecretName } from '../../src/platforms/aws/operator-secrets.ts';
import { withFlatcar } from './aws-images.ts';
import type { CloudEndpoint } from './cloud-endpoint.ts';
import { type Moto, motoCredentials, startMoto } from './moto.ts';
import { publish } from './sandbox-sockets.ts';
import { mainSandbox, type Sandbox } from './sandbox.ts';

/** Starts a stand-in on loopback, and makes the router pass its port on. Its address is one that the operator may dial. */
export async function startInSandbox<T extends CloudEndpoint>(
  sandbox: Sandbox,
  start: (host: string) => Promise<T>,
): Promise<T> {
  const { gateway } = sandbox.addresses.nodes;
  const cloud = await start(gateway);
  const port = Number(new URL(cloud.url).port);
  const relay = createServer((client) =>
    pipeline(client, connect(port, '127.0.0.1'), client, () => undefined),
  );
  const [unpublish, stop] = [await publish(sandbox, relay, gateway, port), cloud.stop.bind(cloud)];
  return Object.assign(cloud, {
    stop() {
      unpublish();
      return stop();
    },
  });
}

/**
 * Lasts for the test file that makes it, whose commands then have moto as their account. Make it before `scenario`, so
 * that it outlives the clusters.
 */
export class AwsSandbox {
  /** It has Flatcar's images, unless its `intercept` is replaced. */
  moto!: Moto;
  /** The operator's bucket for OIDC documents. */
  readonly bucket = 'oidc-documents';
  /** A ConfigMap in the namespace `clusters`, with moto's authority. */
  readonly trustBundle = 'moto-ca';
  /** The same authority, as a file. */
  readonly caFile = join(process.env.HYPERSHIFT_TEST_TMP ?? '', 'moto-ca.crt');

  constructor(sandbox: Sandbox = mainSandbox()) {
    beforeAll(async () => {
      this.moto = await startInSandbox(sandbox, startMoto);
      this.moto.intercept = withFlatcar;
      await writeFile(this.caFile, this.moto.ca);
      for (const [name, value] of Object.entries(this.#environment())) vi.stubEnv(name, value);
      await this.moto.aws().s3.send(new CreateBucketCommand({ Bucket: this.bucket }));
      await sandbox.apply([manifest(namespaces, { metadata: { name: 'clusters' } }), ...this.#objects()]);
    });
    afterAll(async () => {
      if (!this.moto) return;
      await this.moto.stop();
      const input = JSON.stringify({ apiVersion: 'v1', kind: 'List', items: this.#objects() });
      await sandbox.kubectl(['delete', '--ignore-not-found', '--filename=-'], { input });
    });
  }

  /** For `spec.platform.aws.serviceEndpoints`. */
  get serviceEndpoints(): { name: string; url: string }[] {
    return ['ec2', 'elasticloadbalancing', 'route53', 'sts'].map((name) => ({ name, url: this.moto.url }));
  }

  /** What points a cluster of `create cluster aws` at moto. */
  get clusterFlags(): string[] {
    return [
      `--additional-trust-bundle=${this.caFile}`,
      ...this.serviceEndpoints.map(({ name, url }) => `--service-endpoint=${name}=${url}`),
    ];
  }

  #environment(): Record<string, string> {
    return {
      AWS_ENDPOINT_URL: this.moto.url,
      AWS_CA_BUNDLE: this.caFile,
      AWS_ACCESS_KEY_ID: motoCredentials.accessKeyId,
      AWS_SECRET_ACCESS_KEY: motoCredentials.secretAccessKey,
      AWS_EC2_METADATA_DISABLED: 'true',
    };
  }

  /** What `hypershift install` would add, without the restart of an operator that other scenarios share. */
  #objects(): KubeObject[] {
    const { bucket, trustBundle } = this;
    const { region, url: endpoint, ca } = this.moto;
    const credentials = credentialsFile(motoCredentials);
    return [
      manifest(secrets, {
        metadata: { namespace: 'hypershift', name: oidcSecretName },
        data: encodeData({ credentials, bucket, region, endpoint, 'ca.crt': ca }),
      }),
      manifest(configMaps, {
        metadata: { namespace: 'kube-public', name: 'oidc-storage-provider-s3-config' },
        data: { name: bucket, region, endpoint },
      }),
      manifest(configMaps, {
        metadata: { namespace: 'clusters', name: trustBundle },
        data: { 'ca-bundle.crt': ca },
      }),
    ];
  }
}
