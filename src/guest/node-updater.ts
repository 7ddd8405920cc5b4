import { annotations } from '../api/names.ts';
import { flags } from '../kube/container.ts';
import { contentHash } from '../kube/content-hash.ts';
import { manifest, nodes, pods, secrets, type Node, type Pod, type Secret } from '../kube/resources.ts';
import { encodeData } from '../kube/secret-data.ts';
import { programCommand } from '../release/own-image.ts';
import { systemNamespace } from './node-daemon.ts';

const program = 'node-updater';
const folder = '/etc/node-updater';

/** Of the pod, and of the Secret that holds its script. */
export function updaterRef(node: string): { namespace: string; name: string } {
  return { namespace: systemNamespace, name: `${program}-${contentHash(node, 10)}` };
}

/** A pod that runs a script as root on one node, until it succeeds. No node pays for an updater between changes. */
export function nodeUpdater(
  { metadata: node }: Node,
  { delivery, script, image }: { delivery: string; script: string; image: string },
): { secret: Secret; pod: Pod } {
  const metadata = {
    ...updaterRef(node.name),
    labels: { 'k8s-app': program },
    annotations: { [annotations.delivery]: delivery },
    ownerReferences: [
      { apiVersion: nodes.apiVersion, kind: nodes.kind, name: node.name, uid: node.uid ?? '' },
    ],
  };
  const pod = manifest(pods, {
    metadata,
    spec: {
      nodeName: node.name,
      hostNetwork: true,
      hostPID: true,
      priorityClassName: 'system-node-critical',
      tolerations: [{ operator: 'Exists' }],
      restartPolicy: 'OnFailure',
      terminationGracePeriodSeconds: 1,
      automountServiceAccountToken: false,
      enableServiceLinks: false,
      volumes: [{ name: 'script', secret: { secretName: metadata.name, defaultMode: 0o400 } }],
      containers: [
        {
          name: program,
          image,
          command: [...programCommand(program), ...flags({ script: `${folder}/script` })],
          volumeMounts: [{ name: 'script', mountPath: folder, readOnly: true }],
          securityContext: { privileged: true, runAsUser: 0 },
        },
      ],
    },
  });
  return { secret: manifest(secrets, { metadata, data: encodeData({ script }) }), pod };
}
