import { kubeadmin } from '../../api/login-names.ts';
import type { OAuthSettings } from '../../api/login-settings.ts';
import type { Client } from '../../kube/client.ts';
import type { Logger } from '../../kube/log.ts';
import { Grants, type Authorization } from './grants.ts';
import { redirect, Refusal, type Reply } from './http.ts';
import type { Provider } from './providers.ts';
import { Throttle } from './throttle.ts';
import { Users, type Identity } from './users.ts';

export interface LoginContext extends Pick<OAuthSettings, 'loginURL' | 'tokens'> {
  issuer: string;
  providers: Provider[];
  client: Client;
  log: Logger;
  sharedSecret: string;
}

const maxCredentialBytes = 1024;

// Everyone logs in to IBM Cloud IAM under these names, with a password too long to guess.
const sharedNames = new Set(['apikey', 'passcode']);

/** From a password or an identity to an authorisation code. */
export class Logins {
  readonly grants: Grants;
  readonly #context: LoginContext;
  readonly #users: Users;
  readonly #throttle: Throttle;

  constructor(context: LoginContext) {
    const { client, issuer, tokens } = context;
    this.#context = context;
    this.grants = new Grants(client, issuer, tokens);
    this.#users = new Users(client);
    this.#throttle = new Throttle(client);
  }

  async withPassword(
    asked: Authorization,
    provider: Provider,
    username: string,
    password: string,
  ): Promise<Reply> {
    if ([username, password].some((text) => Buffer.byteLength(text) > maxCredentialBytes))
      throw new Refusal(400, `A user name or password may have at most ${maxCredentialBytes} bytes.`);
    // An outside provider may take other spellings for the same name.
    const isOutside = provider.type === 'OpenID';
    const name = isOutside ? username.normalize('NFKC').trim().toLowerCase() : username;
    const account = isOutside && sharedNames.has(name) ? undefined : `${provider.name}:${name}`;
    // Some directories take an empty password for an anonymous login.
    const identity =
      password &&
      (await this.#throttle.attempt(account, async () => provider.checkPassword?.(username, password)));
    if (identity) return this.withIdentity(asked, provider, identity);
    // Not the name, which is now and then a password.
    this.#context.log.info({ provider: provider.name }, 'refused a password');
    throw new Refusal(401, 'The user name or password is wrong.');
  }

  async withIdentity(asked: Authorization, provider: Provider, identity: Identity): Promise<Reply> {
    const { providers, log } = this.#context;
    const login =
      provider.type === 'Kubeadmin'
        ? { user: kubeadmin.user, groups: [], provider: provider.name, id: identity.id }
        : await this.#users.logIn(provider, identity, providers).catch((error: unknown) => {
            if (error instanceof Refusal) log.info({ provider: provider.name }, error.message);
            throw error;
          });
    const location = await this.grants.authorize(asked, login);
    log.info({ provider: provider.name, user: login.user }, 'logged in');
    return redirect(location);
  }
}
