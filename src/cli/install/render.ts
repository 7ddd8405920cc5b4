import { customResourceDefinitions } from '../../api/crds.ts';
import { externalDNSObjects } from '../../install/external-dns.ts';
import { operatorObjects, type OperatorSettings } from '../../install/operator.ts';
import { keyOf } from '../../kube/controller.ts';
import { messageOf } from '../../kube/errors.ts';
import { type KubeObject, secrets } from '../../kube/resources.ts';
import { toYamlDocuments } from '../../kube/yaml.ts';
import { operatorRules } from '../../platforms/cluster-api/rules.ts';
import { writeOutput } from '../output-file.ts';
import { warn } from '../terminal.ts';
import { type DNSRequest, dnsRequest } from './dns-settings.ts';
import type { InstallFlags } from './options.ts';
import { operatorSettings } from './settings.ts';

export async function render(flags: InstallFlags): Promise<void> {
  const settings = await operatorSettings(flags);
  const dns = await dnsRequest(flags);
  const items = [
    ...(flags.outputs === 'resources' ? [] : customResourceDefinitions()),
    ...(flags.outputs === 'crds' ? [] : operatorObjects(settings, operatorRules())),
    ...(flags.outputs === 'crds' || !dns ? [] : shownDNSObjects(settings, dns, flags)),
  ];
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

function shownDNSObjects(settings: OperatorSettings, dns: DNSRequest, flags: InstallFlags): KubeObject[] {
  const { ownerID } = dns;
  if (ownerID === undefined) {
    throw new Error(
      'rendering external-dns needs --external-dns-txt-owner-id, with an ID that no other management cluster has.\n' +
        "For the one that install would use: kubectl get namespace kube-system -o jsonpath='{.metadata.uid}'",
    );
  }
  // The whole Secret is left out, because applying an emptied one would erase the real one.
  return externalDNSObjects(settings, { ...dns, ownerID }).filter(({ kind, metadata }) => {
    if (kind !== secrets.kind || flags.renderSensitive) return true;
    warn(
      `Secret ${keyOf(metadata)} is left out. Create it yourself, with the key "credentials", or add --render-sensitive`,
    );
    return false;
  });
}
