// The real oidc-provider on loopback, with a private CA.
import { once } from 'node:events';
import { createServer } from 'node:https';
import { exportJWK, generateKeyPair } from 'jose';
import Provider, { errors } from 'oidc-provider';
import { createSigner, issueCertificate } from '../../src/pki/certificates.ts';
import { freePort } from './daemon.ts';

export const openIDClient = { id: 'cluster', secret: 'client-s3cret', password: 'provider-password' };

/** Its login form takes any password. Its password grant takes `openIDClient.password`. */
export async function startOpenIDProvider(accounts: Record<string, object>, redirectURIs: string[]) {
  const signer = await createSigner('provider-ca');
  const tls = await issueCertificate(signer, {
    commonName: 'provider',
    hosts: ['127.0.0.1'],
    usages: ['server'],
  });
  const port = await freePort();
  const issuer = `https://127.0.0.1:${port}`;
  const { privateKey } = await generateKeyPair('RS256', { extractable: true });
  const provider = new Provider(issuer, {
    jwks: { keys: [await exportJWK(privateKey)] },
    cookies: { keys: ['cookie-key'] },
    clients: [
      {
        client_id: openIDClient.id,
        client_secret: openIDClient.secret,
        token_endpoint_auth_method: 'client_secret_post',
        grant_types: ['authorization_code', 'password'],
        redirect_uris: redirectURIs,
      },
    ],
    claims: {
      openid: ['sub'],
      profile: ['preferred_username', 'name', 'email', 'email_verified', 'groups', 'iam_id', 'tenant'],
    },
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...accounts[sub] }) }),
  });

  async function idToken(sub: string, claims: object = accounts[sub]): Promise<string> {
    const client = await provider.Client.find(openIDClient.id);
    const token = new provider.IdToken({ sub, ...claims }, { client });
    token.scope = 'openid profile';
    return token.issue({ use: 'idtoken', expiresAt: Math.floor(Date.now() / 1000) + 600 });
  }
  provider.registerGrantType(
    'password',
    async (context) => {
      const { username, password } = context.oidc.params;
      if (password !== openIDClient.password) throw new errors.InvalidGrant();
      context.body = { access_token: 'unused', token_type: 'Bearer', id_token: await idToken(username) };
    },
    ['username', 'password', 'scope'],
  );

  const server = createServer(tls, provider.callback());
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return { issuer, ca: signer.cert, idToken, stop: () => server.close().closeAllConnections() };
}
