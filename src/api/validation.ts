// What CEL cannot check on Kubernetes 1.30, or checks only on a server. The CLI and the operator both call this.
import type { Metadata } from '../kube/resources.ts';
import { readAnnotations } from './annotation-settings.ts';
import { awsPoolProblems } from './aws-pool.ts';
import { configurationProblems } from './configuration-validation.ts';
import { encryptionProblems } from './encryption-validation.ts';
import type { HostedCluster } from './hosted-cluster.ts';
import { imagePolicyProblems } from './image-policy.ts';
import { imageProblems } from './image-validation.ts';
import { maxNameLength } from './names.ts';
import { networkProblems } from './network-validation.ts';
import type { NodePool } from './node-pool.ts';
import { pauseProblems } from './pause.ts';
import { pkiProblems } from './pki-settings.ts';
import { podProblems } from './pod-validation.ts';
import { tokenLifetimeProblems } from './pool-management.ts';
import { publishingProblems } from './publishing-validation.ts';
import { storageProblems } from './storage-validation.ts';
import {
  dnsLabelProblem,
  dnsSubdomainProblem,
  labelProblem,
  labelProblems,
  type Problem,
  problemsAt,
} from './syntax.ts';

export type { Problem };

export function validateHostedCluster(cluster: HostedCluster): Problem[] {
  const { metadata, spec } = cluster;
  const storageClass = spec.etcd.managed?.storage.persistentVolume.storageClassName;
  return [
    ...identityProblems(metadata),
    ...problemsAt('spec.pullSecret.name', dnsSubdomainProblem(spec.pullSecret.name)),
    ...networkProblems(spec, cluster.status),
    ...publishingProblems(spec),
    ...problemsAt(
      'spec.etcd.managed.storage.persistentVolume.storageClassName',
      storageClass && dnsSubdomainProblem(storageClass),
    ),
    ...problemsAt(
      'spec.issuerURL',
      !isHttpsURL(spec.issuerURL) && 'must be an https URL, or the API server will not start',
    ),
    ...labelProblems('spec.labels', spec.labels),
    ...labelProblems('spec.nodeSelector', spec.nodeSelector),
    ...readAnnotations(cluster).problems,
    ...pauseProblems(spec),
    ...podProblems(cluster),
    ...configurationProblems(cluster),
    ...storageProblems(cluster),
    ...imageProblems(spec),
    ...pkiProblems(cluster),
    ...encryptionProblems(cluster),
    ...imagePolicyProblems(cluster),
  ];
}

export function validateNodePool({ metadata, spec }: NodePool): Problem[] {
  return [
    ...identityProblems(metadata),
    ...problemsAt('spec.clusterName', dnsSubdomainProblem(spec.clusterName, maxNameLength)),
    ...pauseProblems(spec),
    ...tokenLifetimeProblems(spec),
    ...awsPoolProblems(spec.platform.aws),
    ...labelProblems('spec.nodeLabels', spec.nodeLabels),
    ...(spec.taints ?? []).flatMap(({ key, value = '' }, index) =>
      problemsAt(`spec.taints[${index}]`, labelProblem(key, value)),
    ),
  ];
}

function isHttpsURL(text: string): boolean {
  return /^https:\/\//i.test(text) && URL.canParse(text);
}

function identityProblems({ name, namespace, labels }: Metadata): Problem[] {
  return [
    ...problemsAt('metadata.name', dnsSubdomainProblem(name, maxNameLength)),
    ...problemsAt('metadata.namespace', namespace !== undefined && dnsLabelProblem(namespace)),
    ...labelProblems('metadata.labels', labels),
  ];
}
