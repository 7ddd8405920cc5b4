import type { STSClient, STSClientConfig } from '@aws-sdk/client-sts';
import type { Dialler } from '../../kube/dialler.ts';
import { abortable } from '../../kube/waiting.ts';
import { Http } from '../../oci/http.ts';
import type { Credentials } from './credentials-file.ts';
import { explain } from './errors.ts';
import { requestHandler } from './request-handler.ts';

export interface AwsAccess {
  region: string;
  credentials: Credentials | (() => Promise<Credentials>);
  /** Names the credentials in errors, such as "Secret clusters/aws". */
  identity: string;
  /** By the service's prefix in policies, such as ec2. The key `*` stands for all others. */
  endpoints?: Partial<Record<string, string>> | undefined;
  /** Where a spec chose the endpoints. Without it, the environment may name some. */
  dialler?: Dialler | undefined;
  /** PEM certificates to trust besides the public ones. */
  ca?: string | undefined;
  fips?: boolean | undefined;
  /** Sends each call only once, for those that are not safe to repeat. */
  noRetries?: boolean | undefined;
  /** Ends every call, and every pause between its attempts. */
  signal: AbortSignal;
}

// Route 53 allows an account five calls a second, and EC2 refills some of its buckets at two.
const maxAttempts = 6;

type Config = Pick<
  STSClientConfig,
  | 'region'
  | 'credentials'
  | 'useFipsEndpoint'
  | 'ignoreConfiguredEndpointUrls'
  | 'defaultsMode'
  | 'retryMode'
  | 'maxAttempts'
  | 'requestHandler'
> & { endpoint?: string };

/** Makes clients that back off when throttled, and throw AwsError. They hold no connection, so none needs closing. */
export class Clients {
  readonly #access: AwsAccess;
  /** For AWS's own endpoints, which may be behind the environment's proxy, and for those of `endpoints`. */
  readonly #http: Record<'usual' | 'chosen', Http>;

  constructor(access: AwsAccess) {
    // The SDK's warning is about the Node.js that runs it, and is not JSON as our logs are.
    process.env['AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED'] = 'true';
    this.#access = access;
    const settings = { ca: access.ca, env: process.env, silenceLimitMs: 60_000 };
    this.#http = { usual: new Http(settings), chosen: new Http({ ...settings, dialler: access.dialler }) };
  }

  make<T extends { middlewareStack: object }>(service: string, make: (config: Config) => T): T {
    const { region, credentials, identity, endpoints, dialler, fips, signal } = this.#access;
    const endpoint = endpoints?.[service] ?? endpoints?.['*'];
    const client = make({
      region,
      credentials,
      ...(endpoint && { endpoint }),
      ...(fips && !endpoint && { useFipsEndpoint: true }),
      ignoreConfiguredEndpointUrls: dialler !== undefined,
      // Otherwise the environment could choose "auto", which asks the instance metadata service.
      defaultsMode: 'standard',
      retryMode: 'standard',
      maxAttempts: this.#access.noRetries ? 1 : maxAttempts,
      requestHandler: requestHandler(this.#http[endpoint ? 'chosen' : 'usual'], signal),
    });
    // Every client's stack has the same shape, but is typed by its own commands.
    (client.middlewareStack as STSClient['middlewareStack']).add(
      (next, { commandName = '' }) =>
        (args) =>
          abortable(next(args), signal).catch((error: unknown) => {
            const action = `${service}:${commandName.replace(/Command$/, '')}`;
            throw explain(error, { action, identity, quotes: !(dialler && endpoint) });
          }),
      { step: 'initialize', priority: 'high' },
    );
    return client;
  }
}
