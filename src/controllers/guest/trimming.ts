// A hosted cluster's administrator decides how large its objects are, so we cache only a bounded part of each.
import { labels } from '../../api/names.ts';
import { isReady } from '../../kube/readiness.ts';
import type { CertificateSigningRequest, KubeObject, Node } from '../../kube/resources.ts';

const maxObjectLength = 16 * 1024;
const maxAddresses = 16;

function identityOf({ apiVersion, kind, metadata }: KubeObject): KubeObject {
  const { name, namespace, uid, resourceVersion } = metadata;
  return { apiVersion, kind, metadata: { name, namespace, uid, resourceVersion } };
}

function isOversized(object: unknown, maxLength = maxObjectLength): boolean {
  return JSON.stringify(object).length > maxLength;
}

/** None of our objects is this large. One that has grown so reads as drifted. */
export function trimObject(object: KubeObject): KubeObject {
  return isOversized(object) ? identityOf(object) : object;
}

export function trimNode(node: Node): Node {
  const identity = identityOf(node);
  const pool = node.metadata.labels?.[labels.nodePool];
  return {
    ...identity,
    metadata: { ...identity.metadata, labels: pool ? { [labels.nodePool]: pool } : {} },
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
