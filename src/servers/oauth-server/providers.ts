import { timingSafeEqual } from 'node:crypto';
import { parseHtpasswd } from '../../api/login-htpasswd.ts';
import { kubeadmin } from '../../api/login-names.ts';
import type { OpenIDSettings, ProviderSettings } from '../../api/login-settings.ts';
import type { Dialler } from '../../kube/dialler.ts';
import { readTextFile } from '../../kube/text-file.ts';
import { Http } from '../../oci/http.ts';
import type { HashThread } from './hash-thread.ts';
import type { OpenID } from './openid.ts';
import { digest } from './records.ts';
import type { Identity } from './users.ts';

export interface Provider extends Pick<ProviderSettings, 'name' | 'type' | 'mappingMethod'> {
  /** False once the provider is known to have dropped this ID, which ends its tokens. */
  knows: (id: string) => boolean;
  /** Gives undefined for a wrong name or password. */
  checkPassword?: ((username: string, password: string) => Promise<Identity | undefined>) | undefined;
  /** Where browsers log in at the provider, and not with our form. */
  openID?: () => Promise<OpenID>;
}

type Abilities = Pick<Provider, 'knows' | 'checkPassword' | 'openID'>;

function firstAdministrator(expected: string): Abilities {
  if (!expected) throw new Error("kubeadmin's password is empty");
  // With another password it is another identity, so a new password ends the old one's tokens.
  const idOf = (username: string, password: string): string => digest(username, password);
  const own = idOf(kubeadmin.login, expected);
  const knows = (id: string): boolean => timingSafeEqual(Buffer.from(digest(id)), Buffer.from(digest(own)));
  return {
    knows,
    checkPassword: async (username, password) =>
      knows(idOf(username, password)) ? { id: own, preferredName: kubeadmin.user, groups: [] } : undefined,
  };
}

function htpasswd(users: Map<string, string>, hashes: HashThread): Abilities {
  const [decoy] = users.values();
  return {
    knows: (id) => users.has(id),
    async checkPassword(id, password) {
      // An unknown name takes as long as the file's first.
      const hash = users.get(id) ?? decoy;
      const matches = hash !== undefined && (await hashes.matches(password, hash));
      return matches && users.has(id) ? { id, preferredName: id, groups: [] } : undefined;
    },
  };
}

async function openIDProvider(settings: OpenIDSettings, dialler: Dialler): Promise<Abilities> {
  const secret = (await readTextFile(settings.clientSecretFile)).trim();
  const http = new Http({ dialler, ca: settings.caFile && (await readTextFile(settings.caFile)) });
  let loaded: Promise<OpenID> | undefined;
  const openID = (): Promise<OpenID> =>
    (loaded ??= import('./openid.ts').then(({ OpenID }) => new OpenID(settings, secret, http)));
  return {
    knows: () => true,
    openID,
    checkPassword: settings.challenge
      ? async (username, password) => (await openID()).checkPassword(username, password)
      : undefined,
  };
}

export function loadProviders(
  all: ProviderSettings[],
  { dialler, hashes }: { dialler: Dialler; hashes: HashThread },
): Promise<Provider[]> {
  async function abilitiesOf(settings: ProviderSettings): Promise<Abilities> {
    if (settings.type === 'OpenID') return openIDProvider(settings, dialler);
    const text = await readTextFile(settings.file);
    return settings.type === 'HTPasswd'
      ? htpasswd(parseHtpasswd(text), hashes)
      : firstAdministrator(text.trim());
  }
  return Promise.all(all.map(async (each) => ({ ...each, ...(await abilitiesOf(each)) })));
}
