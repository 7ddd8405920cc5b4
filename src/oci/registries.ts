// Requests to registries, with the choice of scheme, authorization and redirects. No error quotes a reply.
import type { IncomingMessage } from 'node:http';
import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';
import { endpointOf } from '../kube/transport/sockets.ts';
import { answer } from './authorization.ts';
import type { Keychain, Repository } from './credentials.ts';
import { Http, lacksTls, RegistryError, type HttpRequest, type HttpSettings } from './http.ts';

const maxRedirects = 5;

export interface RegistrySettings extends HttpSettings {
  keychain?: Keychain;
}

export interface Call extends Omit<HttpRequest, 'url'> {
  /** Below the repository, unless it starts with a slash. */
  path: string;
  /** The statuses that are no error. */
  expected: number[];
  /** Whether it is a step of a push, and so needs the right to write. */
  pushes?: boolean;
  /** Another repository of the registry, which it reads. */
  alsoReads?: string | undefined;
}

export class Registries {
  readonly #settings: RegistrySettings;
  readonly #http: Http;
  /** By registry, once one has answered. */
  readonly #origins = new Map<string, URL>();
  /** The last Authorization header to be given, by registry and scopes. */
  readonly #authorizations = new Map<string, string>();

  constructor(settings: RegistrySettings = {}) {
    this.#settings = settings;
    this.#http = new Http(settings);
  }

  /** The caller reads the reply to its end, or destroys it. */
  async call(target: Repository, call: Call): Promise<IncomingMessage> {
    const { registry, repository } = target;
    const { pushes, alsoReads, signal } = call;
    const scopes = [
      `repository:${repository}:${pushes ? 'pull,push' : 'pull'}`,
      ...(alsoReads ? [`repository:${alsoReads}:pull`] : []),
    ];
    const key = [registry, ...scopes].join(' ');
    const path = call.path.startsWith('/') ? call.path : `/v2/${repository}/${call.path}`;
    const credential = this.#settings.keychain?.(target);

    let { reply, url } = await this.#send(registry, path, call, this.#authorizations.get(key));
    const origin = this.#origins.get(registry);
    // A host that the registry redirected to has no claim on its credentials.
    if (reply.statusCode === 401 && url.origin === origin?.origin) {
      reply.destroy();
      if (credential && origin.protocol === 'http:' && !this.#takesSecretsInClear(origin))
        throw new RegistryError(`${registry} asks for credentials over plain HTTP. Give it a certificate`);
      const header = reply.headers['www-authenticate'] ?? '';
      const authorization = await answer(this.#http, { header, origin, scopes, credential, signal });
      if (authorization) {
        this.#authorizations.set(key, authorization);
        ({ reply, url } = await this.#send(registry, path, call, authorization));
      }
    }

    const status = reply.statusCode ?? 0;
    if (call.expected.includes(status)) return reply;
    reply.destroy();
    if (url.origin !== origin?.origin)
      throw new RegistryError(`${registry} redirected to ${url.host}, which answered with status ${status}`);
    if (status !== 401 && status !== 403) throw new RegistryError(`${registry} ${meaningOf(status, call)}`);
    throw new RegistryError(
      credential
        ? `${registry} does not let the pull secret's credentials ${pushes ? 'write' : 'read'} ${repository}`
        : `${registry} asks for credentials for ${repository}, and the pull secret has none for it`,
    );
  }

  async #send(
    registry: string,
    path: string,
    { method, headers, body, signal }: Call,
    authorization: string | undefined,
  ): Promise<{ reply: IncomingMessage; url: URL }> {
    const origin = this.#origins.get(registry) ?? (await this.#findOrigin(registry, signal));
    let url = new URL(origin.origin + path);
    for (let redirects = 0; redirects <= maxRedirects; redirects++) {
      const own = authorization && url.origin === origin.origin && { authorization };
      const reply = await this.#http.send({ method, url, headers: { ...headers, ...own }, body, signal });
      const { location } = reply.headers;
      const isRedirect = [301, 302, 303, 307, 308].includes(reply.statusCode ?? 0);
      if (!isRedirect || !location || body) return { reply, url };
      reply.destroy();
      const next = URL.parse(location, url.href);
      if (!next || !['https:', origin.protocol].includes(next.protocol))
        throw new RegistryError(`${registry} redirected to something other than an https URL`);
      url = next;
    }
    throw new RegistryError(`${registry} redirected more than ${maxRedirects} times`);
  }

  /** As with crane, a registry at a private address may speak plain HTTP. */
  async #findOrigin(registry: string, signal: AbortSignal | undefined): Promise<URL> {
    const host = registry === 'docker.io' ? 'registry-1.docker.io' : registry;
    let origin = URL.parse(`https://${host}`);
    if (!origin) throw new RegistryError(`${registry} is not a host and port`);
    if (this.#settings.insecure || ['loopback', 'private', 'uniqueLocal'].includes(rangeOf(origin))) {
      try {
        (await this.#http.send({ method: 'GET', url: new URL('/v2/', origin), signal })).destroy();
      } catch (error) {
        if (!lacksTls(error, origin)) throw error;
        origin = new URL(`http://${host}`);
      }
    }
    this.#origins.set(registry, origin);
    return origin;
  }

  #takesSecretsInClear(origin: URL): boolean {
    return this.#settings.insecure === true || rangeOf(origin) === 'loopback';
  }
}

function rangeOf(url: URL): string {
  const { host } = endpointOf(url);
  if (host === 'localhost') return 'loopback';
  return isIP(host) ? ipaddr.process(host).range() : 'name';
}

function meaningOf(status: number, { method, path, pushes }: Call): string {
  if (status === 429) return 'is limiting requests (status 429)';
  if (status === 404 && !pushes)
    return path.startsWith('blobs/') ? 'lacks a blob of it' : 'has no such image';
  return `answered ${method} ${path.replace(/\?.*/, '')} with status ${status}`;
}
