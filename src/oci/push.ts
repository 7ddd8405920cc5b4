import type { IncomingMessage } from 'node:http';
import { messageOf } from '../kube/errors.ts';
import type { Repository } from './credentials.ts';
import type { Content, Image } from './image.ts';
import { acceptedManifests } from './pull.ts';
import { Registries, type Call } from './registries.ts';

export class RegistryPusher {
  readonly #registry: string;
  readonly #registries: Registries;
  /** For each blob that was sent or is on its way, a repository that will have it. */
  readonly #holders = new Map<string, Promise<string>>();
  /** The last push to each repository. Distribution answers 500 when asked for a blob that it is just linking there. */
  readonly #turns = new Map<string, Promise<unknown>>();

  /** `registry` is a host and port. With `http://` before it, it may speak plain HTTP wherever it is. */
  constructor(registry: string, registries = new Registries({ insecure: registry.startsWith('http://') })) {
    this.#registry = registry.replace(/^https?:\/\//, '');
    this.#registries = registries;
  }

  /** Sends only what the registry lacks. Returns false if the tag named this image already. */
  async push(repository: string, tag: string, image: Image, signal?: AbortSignal): Promise<boolean> {
    const start = (): Promise<boolean> =>
      this.#push({ registry: this.#registry, repository }, tag, image, signal);
    const pushed = this.#turns.get(repository)?.then(start, start) ?? start();
    this.#turns.set(repository, pushed);
    try {
      return await pushed;
    } catch (cause) {
      signal?.throwIfAborted();
      throw new Error(`cannot push ${repository} to the registry at ${this.#registry}: ${messageOf(cause)}`, {
        cause,
      });
    }
  }

  async #push(target: Repository, tag: string, image: Image, signal?: AbortSignal): Promise<boolean> {
    const { manifest, blobs, members = [] } = image;
    const path = `manifests/${tag}`;
    const headers = { accept: acceptedManifests };
    const current = await this.#send(target, { method: 'HEAD', path, headers, expected: [200, 404], signal });
    if (current.headers['docker-content-digest'] === manifest.digest) return false;

    for (const member of members) await this.#push(target, member.manifest.digest, member, signal);
    for (const blob of blobs) {
      const holder = this.#holders.get(blob.digest);
      const sent = this.#ensureBlob(target, blob, holder, signal).then(() => target.repository);
      if (!holder) this.#holders.set(blob.digest, sent);
      await sent;
    }
    await this.#send(target, { method: 'PUT', path, body: manifest, expected: [201], signal });
    return true;
  }

  async #ensureBlob(
    target: Repository,
    blob: Content,
    holder: Promise<string> | undefined,
    signal: AbortSignal | undefined,
  ): Promise<void> {
    const from = await holder?.catch(() => undefined);
    const present = { method: 'HEAD', path: `blobs/${blob.digest}`, expected: [200, 404], signal };
    if ((await this.#send(target, present)).statusCode === 200) return;

    const path = `blobs/uploads/${from ? `?mount=${blob.digest}&from=${from}` : ''}`;
    const start = { method: 'POST', path, alsoReads: from, expected: [201, 202], signal };
    const started = await this.#send(target, start);
    if (started.statusCode === 201) return;
    // Only the path is taken from the reply, so nothing is ever sent to another host.
    const upload = new URL(started.headers.location ?? '', `https://${target.registry}`);
    upload.searchParams.set('digest', blob.digest);
    const body = { ...blob, mediaType: 'application/octet-stream' };
    const finish = { method: 'PUT', path: upload.pathname + upload.search, body, expected: [201], signal };
    await this.#send(target, finish);
  }

  async #send(target: Repository, call: Call): Promise<IncomingMessage> {
    return (await this.#registries.call(target, { ...call, pushes: true })).destroy();
  }
}
