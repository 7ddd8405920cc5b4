// What hosted clusters will need of the management cluster. A lack stops no installation, since each has a way round.
import { tolerating } from '../../kube/errors.ts';
import { keyOf } from '../../kube/keys.ts';
import { isReady } from '../../kube/readiness.ts';
import {
  type KubeObject,
  type Node,
  nodes,
  type Service,
  services,
  storageClasses,
} from '../../kube/resources.ts';
import { zoneLabel } from '../../kube/well-known-labels.ts';
import { defaultOwnRepository } from '../../release/own-image.ts';
import { defaultStorageClass } from '../../sandbox/storage-class.ts';
import { Failure } from '../exit-codes.ts';
import { findOperator, type Management } from '../management-cluster.ts';
import { columns } from '../terminal.ts';

export interface Check {
  name: string;
  finding: string;
  /** Absent if all is well. */
  fix?: string;
}

const defaultClassMark = 'storageclass.kubernetes.io/is-default-class';
/** Those whose cloud controllers make load balancers. */
const clouds = /^(aws|azure|gce|ibm|openstack|digitalocean|hcloud|linode):/;

/** What the user may not read is left out. */
export async function checkFacilities({ client, signal }: Management): Promise<Check[]> {
  const [classes, all, balancers] = await Promise.all([
    tolerating(403, client.list(storageClasses, { signal })),
    tolerating(403, client.list(nodes, { signal })),
    tolerating(403, client.list(services, { signal })),
  ]);
  return [
    ...(classes ? [checkStorage(classes)] : []),
    ...(all ? [checkZones(all)] : []),
    ...(all && balancers
      ? [
          checkLoadBalancers(
            all,
            balancers.filter(({ spec }) => spec?.type === 'LoadBalancer'),
          ),
        ]
      : []),
  ];
}

function checkStorage(classes: KubeObject[]): Check {
  const name = 'Storage';
  const chosen = classes.find(({ metadata }) => metadata.annotations?.[defaultClassMark] === 'true');
  if (chosen) return { name, finding: `the default storage class is ${chosen.metadata.name}` };
  const [first] = classes;
  return {
    name,
    finding: `there is no ${first ? 'default ' : ''}storage class, so etcd would get no volume`,
    fix: first
      ? `kubectl annotate storageclass ${first.metadata.name} ${defaultClassMark}=true, or create each cluster with --etcd-storage-class`
      : 'install a CSI driver, and make its storage class the default',
  };
}

function checkZones(all: Node[]): Check {
  const name = 'Zones';
  const zones = [
    ...new Set(all.filter(isReady).flatMap(({ metadata }) => metadata.labels?.[zoneLabel] ?? [])),
  ];
  if (zones.length >= 3) return { name, finding: zones.toSorted().join(', ') };
  return {
    name,
    finding: `Ready nodes are in ${zones.length} of the 3 zones that a HighlyAvailable cluster needs`,
    fix: `add nodes in other zones, or run kubectl label node NODE ${zoneLabel}=ZONE; SingleReplica clusters need neither`,
  };
}

function checkLoadBalancers(all: Node[], balancers: Service[]): Check {
  const name = 'Load balancers';
  const served = balancers.find(({ status }) => status?.loadBalancer?.ingress?.length);
  if (served) return { name, finding: `Service ${keyOf(served.metadata)} has one` };
  const [pending] = balancers;
  const cloud = all.map(({ spec }) => clouds.exec(spec?.providerID ?? '')?.[1]).find(Boolean);
  if (cloud && !pending)
    return { name, finding: `none exists yet, but the nodes' cloud (${cloud}) should provide them` };
  return {
    name,
    finding: pending
      ? `Service ${keyOf(pending.metadata)} is still waiting for one`
      : 'nothing shows that any can be had',
    fix: "install MetalLB or your cloud's controller manager; clusters that publish by NodePort need none",
  };
}

export function checkLines(checks: Check[]): string[] {
  return columns(
    checks.flatMap(({ name, finding, fix }) => [
      [fix ? '!' : '✓', name, finding],
      ...(fix ? [['', '', `To fix: ${fix}`]] : []),
    ]),
    '  ',
  );
}

export async function isSandbox({ client, signal }: Management): Promise<boolean> {
  const live = await tolerating(403, client.get(storageClasses, defaultStorageClass.metadata, { signal }));
  return live?.provisioner === defaultStorageClass.provisioner;
}

/** An operator that already has the default's name is served by a mirror. */
export async function requireImage(management: Management): Promise<void> {
  const image = (await findOperator(management))?.spec?.template.spec?.containers[0]?.image;
  if (image?.startsWith(`${defaultOwnRepository}:`)) return;
  throw new Failure(
    'usage',
    'outside the sandbox, install needs --hypershift-image: no public registry has the image. Nothing was changed.\n' +
      (image
        ? `The operator now runs ${image}.`
        : 'Build and push it with: make image IMAGE=REGISTRY/hypershift:TAG'),
  );
}
