// The real moto_server as AWS KMS and STS, behind HTTPS. One URL serves both.
import { startCloudEndpoint, type CloudEndpoint } from './cloud-endpoint.ts';
import { freePort, startDaemon } from './daemon.ts';
import { outsideProgram } from './outside-programs.ts';

export interface Moto extends CloudEndpoint {
  region: string;
  /** moto lets anyone assume any role. */
  roleARN: string;
  /** What was offered to STS. moto does not check these, so a test has to. */
  webIdentityTokens: string[];
  /** Returns the ARN of a new key. */
  createKey(): Promise<string>;
}

const region = 'us-east-1';
const roleARN = 'arn:aws:iam::123456789012:role/kms-provider';
const forwarded = ['authorization', 'content-type', 'x-amz-target', 'x-amz-date', 'x-amz-security-token'];

export async function startMoto(host: string = '127.0.0.1'): Promise<Moto> {
  const port = await freePort();
  const origin = `http://127.0.0.1:${port}`;

  async function kms(action: string) {
    const headers = {
      // moto reads the service and the region from this, and checks no signature.
      authorization: `AWS4-HMAC-SHA256 Credential=test/20250101/${region}/kms/aws4_request`,
      'content-type': 'application/x-amz-json-1.1',
      'x-amz-target': `TrentService.${action}`,
    };
    const reply = await fetch(origin, { method: 'POST', headers, body: '{}' });
    if (!reply.ok) throw new Error(`moto answered ${action} with ${reply.status}`);
    return JSON.parse(await reply.text());
  }

  // moto loads a service at its first request, which can take longer than a client waits.
  const daemon = await startDaemon(
    outsideProgram('moto_server'),
    ['--host=127.0.0.1', `--port=${port}`],
    async () => {
      await kms('ListKeys');
      const form = { Action: 'AssumeRoleWithWebIdentity', RoleArn: roleARN, RoleSessionName: 'warm-up' };
      await (await fetch(origin, { method: 'POST', body: new URLSearchParams(form) })).text();
    },
  );

  const webIdentityTokens: string[] = [];
  const endpoint = await startCloudEndpoint(host, async (request, body) => {
    webIdentityTokens.push(...new URLSearchParams(body).getAll('WebIdentityToken'));
    const headers = forwarded.flatMap((name) =>
      request.headers[name] ? [[name, String(request.headers[name])]] : [],
    );
    const reply = await fetch(origin, { method: 'POST', headers, body });
    return { status: reply.status, headers: Object.fromEntries(reply.headers), body: await reply.text() };
  });
  const stopEndpoint = endpoint.stop.bind(endpoint);
  return Object.assign(endpoint, {
    region,
    roleARN,
    webIdentityTokens,
    createKey: async () => (await kms('CreateKey')).KeyMetadata.Arn,
    async stop() {
      await Promise.all([stopEndpoint(), daemon.stop()]);
    },
  });
}
