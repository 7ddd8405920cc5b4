// Reads the v1alpha1 forms of a cluster's and a pool's spec, which HypershiftDeployments were written in.
import * as z from 'zod';
import { withoutNulls } from '../kube/json.ts';
import { type Draft, isBlank, textAt, valueAt, withDefaults, withValues } from './drafts.ts';
import { configuration } from './spec/configuration.ts';
import { type Problem, problemsAt } from './syntax.ts';

export interface Upgraded {
  draft: Draft;
  problems: Problem[];
}

/** One older field: where it was, where it is now, and its value in the present form. */
interface Move {
  from: string;
  to: string;
  value: unknown;
  /** Whether the value that `to` has already says the same. */
  agrees: boolean;
}

/** That API required these, so its manifests spell them out with nothing in them. */
const spelledOut = [
  'clusterID',
  'infraID',
  'issuerURL',
  'dns',
  'etcd',
  'controllerAvailabilityPolicy',
  'infrastructureAvailabilityPolicy',
  'olmCatalogPlacement',
  'networking.networkType',
  'networking.clusterNetwork',
  'networking.serviceNetwork',
  'platform.aws.endpointAccess',
];

const ranges = { podCIDR: 'clusterNetwork', serviceCIDR: 'serviceNetwork', machineCIDR: 'machineNetwork' };

const roleFields = new Map([
  ['openshift-ingress-operator', 'ingressARN'],
  ['openshift-image-registry', 'imageRegistryARN'],
  ['openshift-cluster-csi-drivers', 'storageARN'],
  ['openshift-cloud-network-config-controller', 'networkARN'],
]);

const olderRoles = z.array(z.object({ arn: z.string(), namespace: z.string() })).default([]);
const olderItems = z.array(z.object({ kind: z.string(), spec: z.unknown().optional() })).default([]);

export function upgradeClusterSpec(older: Draft): Upgraded {
  const draft = withoutBlanks(withoutNulls(older), spelledOut);
  const rangeMoves = Object.entries(ranges).flatMap(([field, list]): Move[] => {
    const [from, to] = [`networking.${field}`, `networking.${list}`];
    const [cidr, present] = [valueAt(draft, from), valueAt(draft, to)];
    const agrees = Array.isArray(present) && textAt(present[0], 'cidr') === cidr;
    return isBlank(cidr) ? [] : [{ from, to, value: [{ cidr }], agrees }];
  });

  const roles = olderRoles.safeParse(valueAt(draft, 'platform.aws.roles')).data;
  const roleMoves = (roles ?? []).map(({ arn, namespace }, index) => {
    const field = roleFields.get(namespace);
    return move(draft, `platform.aws.roles[${index}]`, field ? `platform.aws.rolesRef.${field}` : '', arn);
  });

  const items = olderItems.safeParse(valueAt(draft, 'configuration.items')).data;
  const itemMoves = (items ?? []).map(({ kind, spec }, index) => {
    const field = Object.keys(configuration.shape).find((key) => key.toLowerCase() === kind.toLowerCase());
    return move(draft, `configuration.items[${index}]`, field ? `configuration.${field}` : '', spec);
  });

  return carryOut(
    draft,
    [...rangeMoves, ...roleMoves, ...itemMoves],
    [
      ...Object.keys(ranges).map((field) => `networking.${field}`),
      // A list that is malformed stays, and is then refused as a field that does not exist.
      ...(roles ? ['platform.aws.roles'] : []),
      ...(items ? ['configuration.items'] : []),
      // These only repeated what the items refer to.
      'configuration.secretRefs',
      'configuration.configMapRefs',
    ],
  );
}

export function upgradePoolSpec(older: Draft): Upgraded {
  const draft = withoutBlanks(withoutNulls(older), ['arch']);
  const count = draft['nodeCount'];
  return carryOut(draft, isBlank(count) ? [] : [move(draft, 'nodeCount', 'replicas', count)], ['nodeCount']);
}

function move(draft: Draft, from: string, to: string, value: unknown): Move {
  return { from, to, value, agrees: valueAt(draft, to) === value };
}

function carryOut(draft: Draft, moves: Move[], gone: string[]): Upgraded {
  const problems = moves.flatMap(({ from, to, agrees }) => {
    if (!to) return problemsAt(from, 'has no counterpart in the present API. Remove it.');
    const differs = !agrees && !isBlank(valueAt(draft, to));
    return problemsAt(from, differs && `is the older form of ${to}, which says otherwise. Remove one.`);
  });
  const moved = Object.fromEntries(moves.filter(({ to }) => to).map(({ to, value }) => [to, value]));
  return { draft: without(withDefaults(draft, moved), gone), problems };
}

function without(draft: Draft, paths: string[]): Draft {
  return withValues(draft, Object.fromEntries(paths.map((path) => [path, undefined])));
}

function withoutBlanks(draft: Draft, paths: string[]): Draft {
  return without(
    draft,
    paths.filter((path) => isBlank(valueAt(draft, path))),
  );
}
