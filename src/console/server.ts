import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { maxNameLength } from '../api/names.ts';
import { dnsLabelProblem, dnsSubdomainProblem } from '../api/syntax.ts';
import type { Management } from '../cli/management-cluster.ts';
import { messageOf } from '../kube/errors.ts';
import { parseJson } from '../kube/json.ts';
import { boundPort } from '../kube/transport/sockets.ts';
import { onAbort } from '../kube/waiting.ts';
import { type Action, clusterActions, type RunCommand } from './actions.ts';
import type { Session } from './protocol.ts';
import { fleetView, stream, viewOfCluster } from './streams.ts';

interface Options {
  management: Management;
  /** Undefined for all. */
  namespace: string | undefined;
  session: Session;
  port: number;
  /** Holds the built page. */
  folder: string;
  run: RunCommand;
}

interface Context extends Options {
  token: string;
  actions: Map<string, Action>;
}

const maxBodyBytes = 256 * 1024;
const assets: Record<string, [file: string, type: string]> = {
  '/': ['index.html', 'text/html; charset=utf-8'],
  '/app.js': ['app.js', 'text/javascript'],
  '/app.css': ['app.css', 'text/css'],
  '/icon.svg': ['icon.svg', 'image/svg+xml'],
};
const guards = {
  'content-security-policy':
    "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'no-referrer',
  'cache-control': 'no-store',
};

class Refusal extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/**
 * Serves until the signal aborts, and returns the address to open. The token travels in a header. A cookie would go to
 * every other port of this machine too, and along with requests that other sites cause.
 */
export async function startConsole(options: Options): Promise<string> {
  const token = randomBytes(32).toString('base64url');
  const context = { ...options, token, actions: clusterActions(options.management, options.run) };
  const server = createServer({ requestTimeout: 10_000, headersTimeout: 10_000 }, (request, response) => {
    response.setHeaders(new Map(Object.entries(guards)));
    answer(context, request, response).catch((error: unknown) => {
      if (response.headersSent) response.destroy();
      else
        response
          .writeHead(error instanceof Refusal ? error.status : 422, {
            'content-type': 'text/plain; charset=utf-8',
          })
          .end(messageOf(error));
    });
  });
  await once(server.listen(options.port, '127.0.0.1'), 'listening');
  onAbort(options.management.signal, () => server.close().closeAllConnections());
  return `http://127.0.0.1:${boundPort(server)}/#token=${token}`;
}

async function answer(context: Context, request: IncomingMessage, response: ServerResponse): Promise<void> {
  // A site can point a name of its own at 127.0.0.1. The port may differ behind an SSH tunnel.
  if (!/^(127\.0\.0\.1|localhost)(:\d+)?$/.test(request.headers.host ?? ''))
    throw new Refusal(403, 'The console answers only as 127.0.0.1 or localhost.');
  const [path = ''] = (request.url ?? '').split('?');
  const asset = request.method === 'GET' && path.startsWith('/') && assets[path];
  if (asset)
    return void response
      .setHeader('content-type', asset[1])
      .end(await readFile(join(context.folder, asset[0])));

  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  if (!timingSafeEqual(digest(request.headers.authorization ?? ''), digest(`Bearer ${context.token}`)))
    throw new Refusal(401, 'Open the address that hypershift console printed. Each run has a new one.');
  await answerCall(context, `${request.method} ${path}`, request, response);
}

async function answerCall(
  { management, namespace: scope, session, actions }: Context,
  call: string,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  if (call === 'GET /api/session')
    return void response.setHeader('content-type', 'application/json').end(JSON.stringify(session));
  if (call === 'GET /api/fleet') return stream(management, response, fleetView(scope));

  const [, method, namespace = '', name = '', verb] =
    /^(GET|POST) \/api\/clusters\/([^/]*)\/([^/]*)(?:\/(\w+))?$/.exec(call) ?? [];
  const action = method === 'POST' ? actions.get(verb ?? '') : undefined;
  if (!action && (method !== 'GET' || verb)) throw new Refusal(404, 'There is no such page.');
  const problems = { namespace: dnsLabelProblem(namespace), name: dnsSubdomainProblem(name, maxNameLength) };
  for (const [field, problem] of Object.entries(problems))
    if (problem) throw new Refusal(400, `The ${field} ${problem}.`);
  if (!action) return stream(management, response, (read) => viewOfCluster({ namespace, name }, read));
  const output = await action({ namespace, name }, await bodyOf(request));
  response.setHeader('content-type', 'text/plain; charset=utf-8').end(output);
}

async function bodyOf(request: IncomingMessage): Promise<unknown> {
  const length = Number(request.headers['content-length']);
  if (!(length <= maxBodyBytes))
    throw new Refusal(413, `A request must state its length, and hold at most ${maxBodyBytes / 1024} KiB.`);
  return parseJson(await text(request));
}
