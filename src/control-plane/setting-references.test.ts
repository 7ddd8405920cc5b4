import { describe, expect, test } from 'vitest';
import { sampleCluster } from '../../test/support/api-objects.ts';
import { receiverKubeconfig } from '../../test/support/audit-receiver.ts';
import { createSigner } from '../pki/certificates.ts';
import { readAuditReceiver } from './audit-receiver.ts';
import { additionalCAs, auditWebhook, settingReferences, trustBundle } from './setting-references.ts';

const [one, other] = await Promise.all([createSigner('one'), createSigner('other')]);
const damaged = one.cert.replace(/\n.{20}/, '\n');
const server = 'https://audit.example.com/events';

function problemWith({ role, key }, text: string): string | undefined {
  const reference = settingReferences(sampleCluster().spec).find((each) => each.role === role);
  return reference.problem({ [key]: text }, undefined);
}

describe("the audit webhook's kubeconfig", () => {
  test.each([
    [{}, { exec: { command: 'hunter2' } }, 'only inline credentials are allowed; remove exec'],
    [{}, { tokenFile: '/hunter2' }, 'remove tokenFile'],
    [{}, { 'client-key': '/hunter2' }, 'remove client-key'],
    [{}, { 'auth-provider': { name: 'oidc' } }, 'remove auth-provider'],
    [{ 'certificate-authority': '/hunter2' }, {}, 'remove certificate-authority'],
    [{ 'proxy-url': 'http://hunter2' }, {}, 'remove proxy-url'],
    [{ server: 'ftp://hunter2' }, {}, 'not a URL'],
    [{ server: 'https://a$(hunter2)' }, {}, 'not a URL'],
    [{ server: `${server}/%hunter2` }, {}, 'not a URL'],
    [{ server: 'https://me:hunter2@example.com' }, {}, 'move the user and password'],
    [{ server: `${server}?key=hunter2` }, {}, 'drop the query'],
    [{ server: 'http://example.com' }, { token: 'hunter2' }, 'only over https'],
    [{}, { token: 'hunter2', username: 'me' }, 'both a token and a password'],
    [{}, { as: 'hunter2' }, 'impersonate'],
    [{}, { 'client-certificate-data': btoa(one.cert), 'client-key-data': btoa(other.key) }, 'its key'],
    [{ 'certificate-authority-data': btoa(damaged) }, {}, 'damaged certificate'],
    [{}, { token: 'hunter2'.repeat(40_000) }, 'larger than 256 KiB'],
  ])('is refused without being quoted, case %#', (cluster, user, cause) => {
    const problem = problemWith(auditWebhook, receiverKubeconfig({ server, ...cluster }, user));
    expect(problem).toContain(cause);
    expect(problem).not.toContain('hunter2');
  });

  test('gives the API server nothing but its current context', () => {
    const text = receiverKubeconfig({ server }, { username: 'me', password: 'secret' }).replace(
      'users:\n',
      'users:\n  - { name: unused, user: { tokenFile: /somewhere } }\n',
    );
    expect(text).toContain('tokenFile');
    expect(readAuditReceiver(text)).toEqual({
      endpoint: { host: 'audit.example.com', port: 443 },
      cluster: { server },
      user: { username: 'me', password: 'secret' },
    });
  });
});

describe('a trust bundle', () => {
  test.each([
    ['no certificate', ''],
    ['no certificate', btoa(one.cert)],
    ['damaged', other.cert + damaged],
    ['private key', one.cert + one.key],
    ['larger than 256 KiB', one.cert.repeat(600)],
  ])('is refused: %s', (cause, text) => expect(problemWith(trustBundle, text)).toContain(cause));

  test("may have comments, and is joined to the proxy's", () => {
    const text = `# One\n\n${one.cert.trim()}`;
    expect(problemWith(trustBundle, text)).toBeUndefined();
    const inputs = {
      'trust-bundle': { values: { 'ca-bundle.crt': text } },
      'proxy-ca': { values: { 'ca-bundle.crt': other.cert } },
    };
    expect(additionalCAs(inputs)).toBe(`${one.cert.trim()}\n${other.cert.trim()}\n`);
    expect(additionalCAs({})).toBeUndefined();
  });
});
