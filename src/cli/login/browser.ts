import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { oauthClients } from '../../api/login-names.ts';
import { boundPort } from '../../kube/transport/sockets.ts';
import { abortable, withDeadline } from '../../kube/waiting.ts';
import { print } from '../terminal.ts';
import type { OAuthClient } from './oauth-client.ts';
import type { LoginFlags } from './options.ts';

function openBrowser(url: URL): void {
  const program = process.env['BROWSER'] || (process.platform === 'darwin' ? 'open' : 'xdg-open');
  // The URL has been printed, so a machine without a browser is no failure.
  spawn(program, [url.href], { stdio: 'ignore', detached: true })
    .on('error', () => undefined)
    .unref();
}

/** Any page can make the browser call a loopback port, so only the answer with our state ends the wait. */
function answerTo(server: Server, redirectURI: string, state: string): Promise<URL> {
  return new Promise((resolve) => {
    server.on('request', ({ url = '' }, response) => {
      const answer = new URL(redirectURI + url.replace(/^[^?]*/, ''));
      response.setHeader('content-type', 'text/plain; charset=utf-8');
      if (answer.searchParams.get('state') !== state)
        response.writeHead(400).end('This is not the awaited login.\n');
      else response.end('You can close this page and return to the terminal.\n', () => resolve(answer));
    });
  });
}

/** RFC 8252: the browser brings the code to a port on loopback. Gives the token. */
export async function loginInBrowser(
  client: OAuthClient,
  flags: LoginFlags,
  signal: AbortSignal,
): Promise<string> {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  try {
    const redirectURI = `http://127.0.0.1:${boundPort(server)}/callback`;
    const grant = await client.begin(oauthClients.loopback, redirectURI, flags.provider);
    const answer = answerTo(server, redirectURI, grant.state);
    print(`Log in at this URL, in a browser on this machine:\n${grant.url.href}`);
    if (flags.browser) openBrowser(grant.url);
    const deadline = {
      ms: flags.timeout.ms,
      message: `nobody logged in within ${flags.timeout.text}`,
      signal,
    };
    return await grant.finish(await withDeadline(deadline, (bounded) => abortable(answer, bounded)));
  } finally {
    server.close().closeAllConnections();
  }
}
