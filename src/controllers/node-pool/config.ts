// Finds and reads the ConfigMaps that configure a pool.
import { fetchRecordName, labels } from '../../api/names.ts';
import type { NodePool } from '../../api/node-pool.ts';
import { contentHash } from '../../kube/content-hash.ts';
import { keyOf } from '../../kube/keys.ts';
import { Recent } from '../../kube/recent.ts';
import type { ConfigMap } from '../../kube/resources.ts';
import { keyProblem } from '../../kube/secret-data.ts';
import type { Source } from '../../node-config/pool/documents.ts';
import { readPoolConfig, type Reading } from '../../node-config/pool/read.ts';
import type { Context } from '../context.ts';
import { creationHint } from '../hosted-cluster/inputs.ts';
import { textsOf } from '../user-objects.ts';

export type ConfigReading = Reading & { sources: Source[] };

const key = 'config';

/** Every change of a node brings its pool round again, so what was parsed is remembered. */
export class PoolConfigs {
  readonly #readings = new Recent<Reading>(256);

  /** `namespace` is the control plane's, if the cluster has one. */
  async of(context: Context, pool: NodePool, namespace: string | undefined): Promise<ConfigReading> {
    const { caches, userObjects, signal } = context;
    const found: ConfigMap[] = (namespace ? caches.coreConfigs.list(namespace) : [])
      // The Ignition server can label the one that it writes.
      .filter(
        ({ metadata }) =>
          metadata.name !== fetchRecordName && metadata.labels?.[labels.coreConfig] !== 'false',
      )
      .toSorted((a, b) => (a.metadata.name < b.metadata.name ? -1 : 1));
    const home = pool.metadata.namespace ?? '';
    for (const { name } of pool.spec.config ?? []) {
      const configMap = (await userObjects.in(home, signal)).configMaps.get({ namespace: home, name });
      const hint = creationHint(home, { kind: 'ConfigMap', name, keys: [key] });
      if (!configMap) return { sources: [], problem: `ConfigMap ${home}/${name} does not exist. ${hint}` };
      found.push(configMap);
    }

    const sources: Source[] = [];
    for (const configMap of found) {
      const [origin, texts] = [`ConfigMap ${keyOf(configMap.metadata)}`, textsOf(configMap)];
      const problem = keyProblem(texts, [key]);
      if (problem) return { sources: [], problem: `${origin} ${problem}` };
      sources.push({ origin, text: texts[key] ?? '' });
    }
    return this.read(sources);
  }

  read(sources: Source[]): ConfigReading {
    return { ...this.#readings.get(contentHash(sources, 32), () => readPoolConfig(sources)), sources };
  }
}
