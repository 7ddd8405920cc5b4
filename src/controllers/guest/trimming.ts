// A hosted cluster's administrator decides how large its objects are, so we cache only a bounded part of each.
import { annotations, group } from '../../api/names.ts';
import { maxNesting } from '../../kube/json.ts';
import { isReady } from '../../kube/readiness.ts';
import type { CertificateSigningRequest, KubeObject, Node } from '../../kube/resources.ts';

const maxObjectLength = 16 * 1024;
const maxAddresses = 16;
const maxProviderID = 512;
// Kubernetes bounds the length of each label and taint.
const maxLabels = 256;
const maxTaints = 100;
const nodeAnnotations: string[] = [annotations.poolLabels, annotations.updatingSince, annotations.cordoned];
const nodeUser = 'system:node:';

/** A kubelet's request for a client certificate. */
export interface JoinRequest extends CertificateSigningRequest {
  nodeName?: string;
}

function identityOf({ apiVersion, kind, metadata }: KubeObject): KubeObject {
  const { name, namespace, uid, resourceVersion } = metadata;
  return { apiVersion, kind, metadata: { name, namespace, uid, resourceVersion } };
}

function isOversized(object: unknown, maxLength = maxObjectLength): boolean {
  return JSON.stringify(object).length > maxLength;
}

/** Kubernetes stores far more levels than the stack has room for while a value is hashed or written. */
export function isTooDeep(value: unknown, levels: number = maxNesting): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((each) => isTooDeep(each, levels - 1));
}

/** None of our objects is this deep or this large. One that has grown so reads as drifted. */
export function trimObject(object: KubeObject): KubeObject {
  return isTooDeep(object) || isOversized(object) ? identityOf(object) : object;
}

export function trimNode(node: Node): Node {
  const identity = identityOf(node);
  const isOurs = ([key]: [string, string]): number => Number(key.includes(`${group}/`));
  const labels = Object.entries(node.metadata.labels ?? {}).toSorted((a, b) => isOurs(b) - isOurs(a));
  const notes = Object.entries(node.metadata.annotations ?? {}).filter(
    ([key, value]) => nodeAnnotations.includes(key) && !isOversized(value),
  );
  return {
    ...identity,
    metadata: {
      ...identity.metadata,
      // After a restore, it tells whether the node came from the snapshot.
      creationTimestamp: node.metadata.creationTimestamp,
      labels: Object.fromEntries(labels.slice(0, maxLabels)),
      annotations: Object.fromEntries(notes),
    },
    spec: {
      taints: node.spec?.taints?.slice(0, maxTaints),
      unschedulable: node.spec?.unschedulable,
      providerID: node.spec?.providerID?.slice(0, maxProviderID),
    },
    status: {
      addresses: node.status?.addresses
        ?.slice(0, maxAddresses)
        .filter(({ address }) => address.length <= 253),
      ...(!isOversized(node.status?.nodeInfo ?? {}, 1024) && { nodeInfo: node.status?.nodeInfo }),
      conditions: [{ type: 'Ready', status: isReady(node) ? 'True' : 'False' }],
    },
  };
}

/** A request that is already decided, or too large to be a kubelet's, is left with nothing to judge. */
export function trimRequest(request: CertificateSigningRequest): CertificateSigningRequest {
  const skip = request.status?.conditions?.length || isOversized(request.spec);
  return { ...identityOf(request), spec: skip ? { request: '', signerName: '' } : request.spec };
}

/** Keeps the name that is asked for and, once the certificate is issued, the groups of whoever asked. */
export function trimJoinRequest({ spec, status, ...request }: JoinRequest): JoinRequest {
  const isSmall = !isOversized(spec);
  return {
    ...identityOf(request),
    nodeName: isSmall ? requestedName(spec.request) : undefined,
    spec: { request: '', signerName: '', groups: isSmall && status?.certificate ? spec.groups : undefined },
  };
}

// A transform cannot wait for a parser, and no certificate hangs on this. In DER, a short name follows its length.
function requestedName(request: string): string | undefined {
  const pem = Buffer.from(request, 'base64').toString();
  const der = Buffer.from(pem.replaceAll(/-----[A-Z ]+-----/g, ''), 'base64');
  const start = der.indexOf(nodeUser);
  return start < 1
    ? undefined
    : der.toString('latin1', start + nodeUser.length, start + der.readUInt8(start - 1));
}
