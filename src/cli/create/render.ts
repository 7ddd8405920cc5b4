import { pullSecretKey } from '../../control-plane/control-plane.ts';
import { keyOf } from '../../kube/keys.ts';
import { secretValue } from '../../kube/secret-data.ts';
import { toYamlDocuments } from '../../kube/yaml.ts';
import { blameFlag } from '../blame-flag.ts';
import { writeOutput } from '../output-file.ts';
import { warn } from '../terminal.ts';
import type { ClusterObjects } from './cluster-objects.ts';
import type { ClusterFlags } from './options.ts';
import { noCredentials } from './pull-secret-file.ts';

export async function renderCluster(objects: ClusterObjects, flags: ClusterFlags): Promise<void> {
  const { namespace, secrets, configMaps, cluster, pools } = objects;
  const { renderInto, renderSensitive } = flags;
  // The whole Secret is left out, because applying an emptied one would erase the real one.
  const shown = secrets.filter((secret) => {
    const { metadata } = secret;
    if (metadata.name === cluster.spec.sshKey?.name && !flags.generateSsh) return true;
    const isBlank =
      metadata.name === cluster.spec.pullSecret.name && secretValue(secret, pullSecretKey) === noCredentials;
    if (renderSensitive || isBlank) return true;
    warn(`Secret ${keyOf(metadata)} is left out. Create it yourself, or add --render-sensitive`);
    return false;
  });
  const text = toYamlDocuments([namespace, ...shown, ...configMaps, cluster, ...pools]);
  if (renderInto === undefined) process.stdout.write(text);
  else await blameFlag('--render-into', () => writeOutput(renderInto, text, renderSensitive));
}
