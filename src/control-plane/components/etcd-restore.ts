import { awaitsSnapshot } from '../../api/backup.ts';
import { flags } from '../../kube/container.ts';
import { programCommand } from '../../release/own-image.ts';
import type { Rendering } from '../component.ts';
import type { ControlPlane } from '../control-plane.ts';
import { dialFlags } from '../dial-flags.ts';
import { etcdPorts, memberNames, memberURL } from '../etcd-members.ts';
import { type Mount, secretFor, secretMount } from '../mounts.ts';
import { additionalCAs } from '../setting-references.ts';

// Until a restored etcd has first run, its pod begins by taking a snapshot in and unpacking it.

/** On the pod's loopback, so only a port-forward reaches it. */
export const receiverPort = 2383;
export const receiverName = 'receive-snapshot';
export const unpackerName = 'restore-snapshot';

const scratch: Mount = {
  name: 'snapshot',
  path: '/var/lib/snapshot',
  writable: true,
  source: { emptyDir: {} },
};
// The URL may be a signed one, and so stays out of the pod's spec.
const source = secretMount('etcd-restore-source');
const file = `${scratch.path}/snapshot.db`;
const requests = { cpu: '50m', memory: '64Mi' };

export function restoreParts(
  controlPlane: ControlPlane,
  data: Mount,
  dataDir: string,
): Pick<Rendering, 'initContainers' | 'objects' | 'dialsOut'> {
  const { namespace, ownImage, release, spec, state, inputs } = controlPlane;
  if (!state.restore || !awaitsSnapshot(state)) return {};
  const url = state.restore.fromURL ? spec.etcd.managed?.storage.restoreSnapshotURL?.[0] : undefined;
  const [member = ''] = memberNames(1);
  const peerURL = memberURL(namespace, member, etcdPorts.peer);
  const origin = url
    ? [...flags({ source: source.path }), ...dialFlags(controlPlane)]
    : flags({ port: receiverPort });
  return {
    dialsOut: url !== undefined,
    objects: url ? [secretFor(source, { url, 'ca.crt': additionalCAs(inputs) ?? '' })] : [],
    initContainers: [
      {
        name: receiverName,
        image: ownImage,
        command: [...programCommand('snapshot-receiver'), ...flags({ file, 'data-dir': dataDir }), ...origin],
        mounts: [scratch, data, ...(url ? [source] : [])],
        requests,
      },
      {
        name: unpackerName,
        image: release.images.etcdutl ?? release.images.etcd,
        command: [
          'etcdutl',
          'snapshot',
          'restore',
          file,
          ...flags({
            'data-dir': dataDir,
            name: member,
            'initial-cluster': `${member}=${peerURL}`,
            'initial-advertise-peer-urls': peerURL,
            'initial-cluster-token': spec.clusterID,
            // Every client then lists again, and none holds a version that is newer than the data.
            'bump-revision': state.restore.revisionBump,
            'mark-compacted': true,
          }),
        ],
        mounts: [scratch, data],
        requests,
      },
    ],
  };
}
