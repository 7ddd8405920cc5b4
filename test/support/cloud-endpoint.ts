import { once } from 'node:events';
import type { IncomingMessage, OutgoingHttpHeaders } from 'node:http';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { createSigner, issueCertificate } from '../../src/pki/certificates.ts';

export interface Answer {
  status: number;
  headers?: OutgoingHttpHeaders;
  body: string;
  /** Sent in place of `body`, which cannot hold all bytes. */
  bytes?: Buffer;
}

export interface CloudEndpoint {
  url: string;
  /** The authority that signed its certificate, as PEM. */
  ca: string;
  /** While this is set, every request is answered with 503. */
  outage: boolean;
  stop(): Promise<void>;
}

/** An HTTPS server with an authority of its own, on loopback. `host` is the address at which its clients see it. */
export async function startCloudEndpoint(
  host: string,
  answer: (request: IncomingMessage, body: string, bytes: Buffer) => Answer | Promise<Answer>,
): Promise<CloudEndpoint> {
  // Each has its own name, or a client that trusts two would try only the first.
  const signer = await createSigner(`cloud-${crypto.randomUUID()}`);
  const serving = await issueCertificate(signer, {
    commonName: 'cloud',
    hosts: [host, '127.0.0.1'],
    usages: ['server'],
  });
  const server = createServer(serving, (request, response) => {
    buffer(request)
      .then((bytes): Answer | Promise<Answer> =>
        endpoint.outage
          ? { status: 503, body: '<h1>Down for maintenance</h1>' }
          : answer(request, bytes.toString(), bytes),
      )
      .then(
        ({ status, headers, body, bytes }) => response.writeHead(status, headers).end(bytes ?? body),
        () => response.destroy(),
      );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const endpoint: CloudEndpoint = {
    url: `https://${host}:${(server.address() as AddressInfo).port}`,
    ca: signer.cert,
    outage: false,
    async stop() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
  return endpoint;
}
