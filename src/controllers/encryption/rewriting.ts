import { routes } from '../../guest/openshift-api.ts';
import type { Client } from '../../kube/client.ts';
import { isApiError } from '../../kube/errors.ts';
import { keyOf } from '../../kube/keys.ts';
import { configMaps, type Resource, secrets } from '../../kube/resources.ts';
import { listNames, rewrite } from '../../kube/rewrite.ts';
import { briefly } from '../guest/conditions.ts';

const writesAtOnce = 5;

/** One pass over all that is encrypted. It is kept in memory only, since a second pass writes nothing twice. */
export class Rewriting {
  readonly id: string;
  objects = 0;
  /** Why the last step failed. The next one tries the same page again. */
  obstacle: string | undefined;
  #left: Resource[];
  #from: string | undefined;
  /** A list is in the order of these keys. */
  #lastKey = '';

  constructor(id: string, hasRoutes: boolean = false) {
    this.id = id;
    this.#left = [secrets, configMaps, ...(hasRoutes ? [routes] : [])];
  }

  get complete(): boolean {
    return this.#left.length === 0;
  }

  /** Does a page. */
  async step(client: Client, signal: AbortSignal): Promise<void> {
    const [resource] = this.#left;
    if (!resource) return;
    let doing = `list the ${resource.plural}`;
    try {
      const page = await listNames(client, resource, { from: this.#from, signal });
      const refs = page.refs.filter((ref) => keyOf(ref) > this.#lastKey);
      for (let start = 0; start < refs.length; start += writesAtOnce) {
        const writes = refs.slice(start, start + writesAtOnce).map((ref) =>
          rewrite(client, resource, ref, signal).catch((error: unknown) => {
            doing = `write ${resource.kind} ${keyOf(ref)}`;
            throw error;
          }),
        );
        await Promise.all(writes);
      }
      this.objects += refs.length;
      [this.#from, this.obstacle] = [page.next, undefined];
      this.#lastKey = page.next ? (refs.map(keyOf).at(-1) ?? this.#lastKey) : '';
      if (!page.next) this.#left = this.#left.slice(1);
    } catch (error) {
      // etcd has compacted the revision that the list began at.
      if (isApiError(error, 410) && doing.startsWith('list')) this.#from = undefined;
      else this.obstacle = `cannot ${doing} (${briefly(error)})`;
    }
  }
}
