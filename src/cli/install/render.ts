import { customResourceDefinitions } from '../../api/crds.ts';
import { inShard } from '../../api/shard.ts';
import { pullSecretKey } from '../../control-plane/control-plane.ts';
import { externalDNSObjects } from '../../install/external-dns.ts';
import { operatorObjects, type OperatorSettings } from '../../install/operator.ts';
import { messageOf } from '../../kube/errors.ts';
import { keyOf } from '../../kube/keys.ts';
import { isKind, type KubeObject, secrets } from '../../kube/resources.ts';
import { toYamlDocuments } from '../../kube/yaml.ts';
import { monitoringObjects } from '../../monitoring/scraping.ts';
import { credentialsKey } from '../../platforms/aws/credentials-file.ts';
import { operatorRules } from '../../platforms/cluster-api/rules.ts';
import { writeOutput } from '../output-file.ts';
import { warn } from '../terminal.ts';
import { grantObjects } from './aws-grants.ts';
import { type AwsGrant, awsGrants } from './aws-settings.ts';
import { clusterApiDefinitions } from './cluster-api-sources.ts';
import { type DNSRequest, dnsRequest } from './dns-settings.ts';
import type { InstallFlags } from './options.ts';
import { pullSecretObjects } from './pull-secret.ts';
import { operatorSettings } from './settings.ts';

export async function render(flags: InstallFlags): Promise<void> {
  const settings = await operatorSettings(flags);
  const dns = await dnsRequest(flags);
  const grants = await awsGrants(flags);
  const definitions =
    flags.outputs === 'resources'
      ? []
      : [...customResourceDefinitions(), ...(await clusterApiDefinitions(flags))];
  const resources = flags.outputs === 'crds' ? [] : await resourceObjects(flags, settings, grants, dns);
  const items = [...definitions, ...resources].filter((object) => isShown(object, flags));
  const text =
    flags.format === 'json'
      ? `${JSON.stringify({ apiVersion: 'v1', kind: 'List', items }, undefined, 2)}\n`
      : toYamlDocuments(items);

  if (flags.outputFile === undefined) {
    process.stdout.write(text);
    return;
  }
  await writeOutput(flags.outputFile, text, flags.renderSensitive).catch((error: unknown) => {
    throw new Error(`--output-file: ${messageOf(error)}`, { cause: error });
  });
}

async function resourceObjects(
  flags: InstallFlags,
  settings: OperatorSettings,
  grants: AwsGrant[],
  dns: DNSRequest | undefined,
): Promise<KubeObject[]> {
  const { namespace, shard, podMonitors, runbookUrl } = flags;
  const extras = [
    ...grantObjects(namespace, grants),
    ...(await pullSecretObjects(flags)),
    ...(podMonitors ? monitoringObjects(namespace, runbookUrl, shard) : []),
  ];
  return [
    ...operatorObjects(settings, operatorRules()),
    ...extras.map((each) => inShard(shard, each)),
    ...(dns ? dnsObjects(settings, dns) : []),
  ];
}

function dnsObjects(settings: OperatorSettings, dns: DNSRequest): KubeObject[] {
  const { ownerID } = dns;
  if (ownerID === undefined) {
    throw new Error(
      'rendering external-dns needs --external-dns-txt-owner-id, with an ID that no other management cluster has.\n' +
        "For the one that install would use: kubectl get namespace kube-system -o jsonpath='{.metadata.uid}'",
    );
  }
  return externalDNSObjects(settings, { ...dns, ownerID });
}

// The whole Secret is left out, because applying an emptied one would erase the real one.
function isShown(object: KubeObject, { renderSensitive }: InstallFlags): boolean {
  const keys = isKind(secrets, object) ? Object.keys(object.data ?? {}) : [];
  if (renderSensitive || ![credentialsKey, pullSecretKey].some((key) => keys.includes(key))) return true;
  const named = `${keys.length > 1 ? 'keys' : 'key'} ${keys.map((key) => `"${key}"`).join(', ')}`;
  warn(
    `Secret ${keyOf(object.metadata)} is left out. Create it yourself, with the ${named}, or add --render-sensitive`,
  );
  return false;
}
