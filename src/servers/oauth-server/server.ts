import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer, type Server, type ServerOptions } from 'node:https';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { oauthSettings } from '../../api/login-settings.ts';
import { Client } from '../../kube/client.ts';
import { Dialler } from '../../kube/dialler.ts';
import { messageOf } from '../../kube/errors.ts';
import { serveHealth } from '../../kube/health.ts';
import type { Logger } from '../../kube/log.ts';
import { runProgram } from '../../kube/program.ts';
import { tlsOptions } from '../../kube/tls-options.ts';
import { sleep } from '../../kube/waiting.ts';
import { numberFlag, requiredFlag } from '../flags.ts';
import { limitConnections } from '../listening.ts';
import { HashThread } from './hash-thread.ts';
import { listener, Refusal, type Handler } from './http.ts';
import { loadProviders } from './providers.ts';
import { deleteExpired } from './records.ts';
import { reviewHandler } from './review.ts';
import { Tokens } from './tokens.ts';

const requestTimeoutMs = 10_000;
const maxConnections = 1024;
const sweepMs = 5 * 60_000;

const options = {
  config: { type: 'string' },
  port: { type: 'string' },
  'review-port': { type: 'string' },
  'health-port': { type: 'string' },
  reviewer: { type: 'string' },
  'api-server': { type: 'string' },
  'client-dir': { type: 'string' },
  'tls-dir': { type: 'string' },
  'named-tls-dir': { type: 'string' },
  'tls-min-version': { type: 'string' },
  'tls-ciphers': { type: 'string' },
  'allow-cidr': { type: 'string', multiple: true },
  'deny-cidr': { type: 'string', multiple: true },
} as const;

const read = (folder: string, name: string): Promise<string> => readFile(join(folder, name), 'utf8');

async function readPair(folder: string): Promise<{ cert: string; key: string }> {
  return { cert: await read(folder, 'tls.crt'), key: await read(folder, 'tls.key') };
}

function limitedServer(log: Logger, tls: ServerOptions): Server {
  const server = createServer({
    ...tls,
    maxHeaderSize: 16 * 1024,
    handshakeTimeout: requestTimeoutMs,
    headersTimeout: requestTimeoutMs,
    requestTimeout: requestTimeoutMs,
    connectionsCheckingInterval: requestTimeoutMs / 5,
  });
  limitConnections(server, maxConnections, log);
  return server.setTimeout(6 * requestTimeoutMs);
}

/** `script` is the program's own file. */
export function runOAuthServer(script: URL): void {
  runProgram('oauth-server', async ({ log, signal }) => {
    const { values: flags } = parseArgs({ options });
    const settings = oauthSettings.parse(JSON.parse(await readFile(requiredFlag(flags, 'config'), 'utf8')));
    const [clientFolder, tlsFolder] = [requiredFlag(flags, 'client-dir'), requiredFlag(flags, 'tls-dir')];
    const identity = { ...(await readPair(clientFolder)), ca: await read(clientFolder, 'ca.crt') };
    const connect = (): Client =>
      new Client(
        { server: requiredFlag(flags, 'api-server'), ...identity },
        { fieldManager: 'oauth-server', timeoutMs: requestTimeoutMs, maxResponseBytes: 16 * 1024 * 1024 },
      );
    const client = connect();
    const dialler = new Dialler({ allow: flags['allow-cidr'], deny: flags['deny-cidr'] });
    const providers = await loadProviders(settings.providers, { dialler, hashes: new HashThread(script) });
    // A connection of their own, so that no anonymous request queues ahead of reviews.
    const tokens = new Tokens(connect());

    // Most clusters see no login for days, so the libraries load with the first visitor.
    let routes: Promise<Handler> | undefined;
    const { issuer } = settings;
    const publicHandler: Handler = async (request) => {
      if (!issuer) throw new Refusal(503, 'The OAuth server has no address yet.');
      routes ??= import('./routes.ts').then(({ loginRoutes }) =>
        loginRoutes({ ...settings, issuer, providers, client, log, sharedSecret: identity.key }),
      );
      return (await routes)(request);
    };

    const profile = tlsOptions(flags['tls-min-version'], flags['tls-ciphers']);
    const tls = { ...profile, ...(await readPair(tlsFolder)) };
    const login = limitedServer(log, tls).on('request', listener(publicHandler, log));
    if (issuer && flags['named-tls-dir'])
      login.addContext(new URL(issuer).hostname, { ...profile, ...(await readPair(flags['named-tls-dir'])) });
    const review = limitedServer(log, {
      ...tls,
      ca: await read(tlsFolder, 'ca.crt'),
      requestCert: true,
      // A user's CA for clients comes without those above it.
      allowPartialTrustChain: true,
      // Longer than the API server keeps an idle connection, so that it never writes to one that is closing.
      keepAliveTimeout: 120_000,
    }).on('request', listener(reviewHandler(requiredFlag(flags, 'reviewer'), tokens, providers), log));

    await once(login.listen(numberFlag(flags, 'port')), 'listening');
    await once(review.listen(numberFlag(flags, 'review-port')), 'listening');
    await serveHealth({ port: numberFlag(flags, 'health-port'), signal });
    log.info({ issuer, providers: providers.map(({ name }) => name) }, 'listening');

    while (!signal.aborted) {
      await deleteExpired(client, signal).catch((error: unknown) =>
        log.warn(`cannot delete expired records: ${messageOf(error)}`),
      );
      await sleep(sweepMs, signal);
    }
    const closed = Promise.all([login, review].map((server) => once(server.close(), 'close')));
    // A slow client must not outlast the grace period.
    await Promise.race([closed, sleep(requestTimeoutMs / 2, undefined)]);
  });
}
