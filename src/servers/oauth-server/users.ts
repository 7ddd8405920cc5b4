// Which user an identity is. RBAC knows only names, so whoever gets a name gets its rights.
import * as z from 'zod';
import { claimedNameProblem, userNameProblem } from '../../api/login-names.ts';
import type { ProviderSettings } from '../../api/login-settings.ts';
import type { Client } from '../../kube/client.ts';
import { Refusal } from './http.ts';
import { digest, labelPrefix, Records } from './records.ts';
import type { Login } from './tokens.ts';

/** What a provider says of someone. */
export interface Identity {
  id: string;
  preferredName: string;
  groups: string[];
  fullName?: string | undefined;
  email?: string | undefined;
}

const link = z.object({ provider: z.string(), id: z.string() });
const record = z.object({
  name: z.string(),
  identities: z.array(link),
  fullName: z.string().optional(),
  email: z.string().optional(),
});
type Link = z.output<typeof link>;
type User = z.output<typeof record>;
type Mapper = Pick<ProviderSettings, 'name' | 'type' | 'mappingMethod'> & { knows: (id: string) => boolean };

const maxGroups = 500;
const maxDetailLength = 256;

const labelOf = ({ provider, id }: Link): string => labelPrefix + digest(provider, id);
const quoted = (name: string): string => `"${name.slice(0, 64)}"`;

function requireUserName(name: string): void {
  const problem = userNameProblem(name);
  if (problem) throw new Refusal(403, `The user name ${quoted(name)} ${problem}.`);
}

function requireGroups(groups: string[]): void {
  if (groups.length > maxGroups) throw new Refusal(403, `The provider lists over ${maxGroups} groups.`);
  for (const name of groups) {
    const problem = claimedNameProblem(name);
    if (problem) throw new Refusal(403, `The group name ${quoted(name)} ${problem}.`);
  }
}

/** Both sides must have asked for `add`, and no provider may bring two people to one user. */
function mayJoin(user: User, joining: Mapper, all: Mapper[]): boolean {
  const adds = (name: string): boolean =>
    all.some((each) => each.name === name && each.mappingMethod === 'add');
  return (
    adds(joining.name) && user.identities.every(({ provider }) => provider !== joining.name && adds(provider))
  );
}

/** A name in a password file is its user's even before their first login. Between two files, the first to log in has it. */
function isSpokenFor(name: string, claiming: Mapper, all: Mapper[]): boolean {
  const isShared = (other: Mapper): boolean =>
    [claiming, other].every((each) => each.mappingMethod === 'add');
  return (
    claiming.type !== 'HTPasswd' &&
    all.some((each) => each.type === 'HTPasswd' && each.knows(name) && !isShared(each))
  );
}

export class Users {
  readonly #records: Records<User>;

  constructor(client: Client) {
    this.#records = new Records(client, {
      name: 'user',
      schema: record,
      labels: ({ identities }) => Object.fromEntries(identities.map((each) => [labelOf(each), ''])),
    });
  }

  /** An identity keeps the user that it got first, whatever name it prefers later. */
  async logIn(provider: Mapper, identity: Identity, all: Mapper[]): Promise<Login> {
    const { id, preferredName: name, groups } = identity;
    const own = { provider: provider.name, id };
    requireGroups(groups);
    const known = await this.#userOf(own);
    if (known !== undefined) return { ...own, user: known, groups };
    if (provider.mappingMethod === 'lookup')
      throw new Refusal(403, `No administrator has mapped the ID "${id}" of ${provider.name} to a user.`);
    requireUserName(name);
    if (isSpokenFor(name, provider, all))
      throw new Refusal(403, `The user name ${quoted(name)} belongs to another identity.`);
    const [fullName, email] = [identity.fullName, identity.email].map((text) =>
      text?.slice(0, maxDetailLength),
    );
    await this.#records.change(name, (user) => {
      if (!user) return { name, identities: [own], fullName, email };
      if (user.identities.some((each) => labelOf(each) === labelOf(own))) return user;
      if (mayJoin(user, provider, all)) return { ...user, identities: [...user.identities, own] };
      throw new Refusal(403, `The user name ${quoted(name)} belongs to another identity.`);
    });
    return { ...own, user: name, groups };
  }

  /** An administrator's word, which needs no provider's consent. */
  async map(name: string, own: Link): Promise<void> {
    requireUserName(name);
    const known = await this.#userOf(own);
    if (known === name) return;
    if (known !== undefined)
      throw new Error(`that identity is the user ${quoted(known)}. Delete that user first`);
    await this.#records.change(name, (user) => ({
      ...user,
      name,
      identities: [...(user?.identities ?? []), own],
    }));
  }

  async isMapped({ user, provider, id }: Login): Promise<boolean> {
    return (await this.#userOf({ provider, id })) === user;
  }

  async list(): Promise<User[]> {
    return (await this.#records.list())
      .map(({ value }) => value)
      .toSorted((a, b) => (a.name < b.name ? -1 : 1));
  }

  delete(name: string): Promise<boolean> {
    return this.#records.delete(digest(name));
  }

  async #userOf(own: Link): Promise<string | undefined> {
    const [found] = await this.#records.list(labelOf(own));
    return found?.value.name;
  }
}
