import { createHash, getFips } from 'node:crypto';
import { Readable } from 'node:stream';
import * as s3 from '@aws-sdk/client-s3';
import type { HostedCluster } from '../api/hosted-cluster.ts';
import { type ByteReader, withReader } from '../kube/byte-reader.ts';
import { keyOf } from '../kube/keys.ts';
import type { ObjectRef } from '../kube/resources.ts';
import { type AwsAccess, Clients } from '../platforms/aws/clients.ts';
import { regionProblem } from '../platforms/aws/names.ts';
import type { Archive } from './archive.ts';
import { backupName, type BackupName, parseBackupName, type Trigger } from './names.ts';
import type { Sink } from './take.ts';

// One cluster's folder in S3-compatible storage. The SDK is large, so programs reach this file only through import().
// Its own uploader is not used: that cannot abort an upload once the client's signal has ended.

export interface BucketAccess extends Pick<
  AwsAccess,
  'credentials' | 'identity' | 'ca' | 'dialler' | 'fips'
> {
  bucket: string;
  prefix?: string | undefined;
  region?: string | undefined;
  endpoint?: string | undefined;
}

export type Listed = BackupName & { bytes: number };

/** S3 takes 10,000 parts of at least 5 MiB. */
const partBytes = 8 * 1024 * 1024;
const maxPages = 100;

export class Bucket {
  readonly #access: BucketAccess;
  readonly #folder: string;
  readonly #client: s3.S3Client;

  constructor(access: BucketAccess, cluster: ObjectRef, signal: AbortSignal) {
    const steps = (access.prefix ?? '').split('/').filter(Boolean);
    const problem = accessProblem(access, steps);
    if (problem) throw new Error(problem);
    this.#access = access;
    this.#folder = `${[...steps, keyOf(cluster)].join('/')}/`;
    this.#client = this.#clientFor(signal);
  }

  urlOf(name = ''): string {
    return `s3://${this.#access.bucket}/${this.#folder}${name}`;
  }

  /** Oldest first. Objects that are not named as backups are passed over. */
  async list(): Promise<Listed[]> {
    const found: Listed[] = [];
    let pages = 0;
    const query = { Bucket: this.#access.bucket, Prefix: this.#folder };
    for await (const { Contents = [] } of s3.paginateListObjectsV2({ client: this.#client }, query)) {
      if (++pages > maxPages) throw new Error(`${this.urlOf()} has more than ${maxPages} pages of objects`);
      for (const { Key = '', Size = 0 } of Contents) {
        const name = parseBackupName(Key.slice(this.#folder.length));
        if (name) found.push({ ...name, bytes: Size });
      }
    }
    return found.toSorted((a, b) => a.name.localeCompare(b.name));
  }

  archive({ name, bytes }: Listed): Archive {
    const [client, object] = [this.#client, this.#object(name)];
    async function* read(): AsyncGenerator<Buffer> {
      for (let start = 0; start < bytes; start += partBytes) {
        const Range = `bytes=${start}-${Math.min(start + partBytes, bytes) - 1}`;
        const { Body } = await client.send(new s3.GetObjectCommand({ ...object, Range }));
        if (Body instanceof Readable) yield* Body;
      }
    }
    return { name: this.urlOf(name), read };
  }

  sink(cluster: HostedCluster, trigger: Trigger): Sink {
    return async (data, takenAt) => {
      const name = backupName(cluster, takenAt, trigger);
      return {
        location: this.urlOf(name),
        bytes: await withReader(data, (reader) => this.#put(name, reader)),
      };
    };
  }

  async delete(name: string): Promise<void> {
    await this.#client.send(new s3.DeleteObjectCommand(this.#object(name)));
  }

  /** The object appears only once it is whole. */
  async #put(name: string, reader: ByteReader): Promise<number> {
    const object = this.#object(name);
    let Body = await reader.read(partBytes);
    if (!(await reader.hasMore())) {
      await this.#client.send(new s3.PutObjectCommand({ ...object, Body, ...this.#digestOf(Body) }));
      return Body.length;
    }
    const { UploadId } = await this.#client.send(new s3.CreateMultipartUploadCommand(object));
    const upload = { ...object, UploadId };
    try {
      const Parts: s3.CompletedPart[] = [];
      let bytes = 0;
      for (; Body.length > 0; Body = await reader.read(partBytes)) {
        const PartNumber = Parts.length + 1;
        const { ETag } = await this.#client.send(
          new s3.UploadPartCommand({ ...upload, PartNumber, Body, ...this.#digestOf(Body) }),
        );
        Parts.push({ PartNumber, ETag });
        bytes += Body.length;
      }
      await this.#client.send(
        new s3.CompleteMultipartUploadCommand({ ...upload, MultipartUpload: { Parts } }),
      );
      return bytes;
    } catch (error) {
      const abort = new s3.AbortMultipartUploadCommand(upload);
      await this.#clientFor(AbortSignal.timeout(10_000))
        .send(abort)
        .catch(() => undefined);
      throw error;
    }
  }

  /** A bucket with Object Lock asks for it. A FIPS provider has no MD5. */
  #digestOf(body: Buffer): { ContentMD5?: string } {
    return getFips() ? {} : { ContentMD5: createHash('md5').update(body).digest('base64') };
  }

  #object(name: string): { Bucket: string; Key: string } {
    return { Bucket: this.#access.bucket, Key: this.#folder + name };
  }

  #clientFor(signal: AbortSignal): s3.S3Client {
    const { endpoint, region } = this.#access;
    const clients = new Clients({
      ...this.#access,
      region: region || 'us-east-1',
      endpoints: { s3: endpoint || undefined },
      signal,
    });
    return clients.make(
      's3',
      (config) =>
        new s3.S3Client({
          ...config,
          forcePathStyle: Boolean(endpoint),
          // Other stores refuse the checksums that the SDK would add.
          requestChecksumCalculation: 'WHEN_REQUIRED',
          responseChecksumValidation: 'WHEN_REQUIRED',
        }),
    );
  }
}

function accessProblem({ bucket, region, endpoint }: BucketAccess, steps: string[]): string | undefined {
  if (!/^\w[\w.-]{1,253}\w$/.test(bucket)) return `${JSON.stringify(bucket)} is not the name of a bucket`;
  if (steps.some((step) => step === '.' || step === '..'))
    return 'the prefix must not contain "." or ".." as a folder';
  if (endpoint && !/^https?:$/.test(URL.parse(endpoint)?.protocol ?? ''))
    return 'the endpoint is not a URL such as https://HOST:9000';
  // Other stores have regions such as "auto".
  return region && !(endpoint && /^[\w-]+$/.test(region)) ? regionProblem(region) : undefined;
}
