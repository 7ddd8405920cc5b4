import { isIP } from 'node:net';
import type { HostedCluster, HostedClusterSpec } from './hosted-cluster.ts';
import { etcdEndpoints } from './spec/etcd.ts';
import { dnsSubdomainProblem, problemsAt, type Problem } from './syntax.ts';

export function storageProblems({ spec }: HostedCluster): Problem[] {
  return [...externalEtcdProblems(spec), ...adoptionProblems(spec)];
}

function externalEtcdProblems(spec: HostedClusterSpec): Problem[] {
  const prefix = spec.etcd.unmanaged?.prefix ?? '';
  return [
    ...problemsAt(
      'spec.etcd.unmanaged.endpoint',
      !etcdEndpoints(spec).every(isServerURL) &&
        'must be a URL such as https://etcd.example.com:2379, with a port and no path, or several with commas between them',
    ),
    ...problemsAt(
      'spec.etcd.unmanaged.prefix',
      (!/^[!-~]*$/.test(prefix) || prefix.split('/').some((step) => step === '.' || step === '..')) &&
        'must be a path such as /clusters/a, in ASCII, with no white space and no "." or ".." as a step',
    ),
  ];
}

function isServerURL(text: string): boolean {
  return /^https:\/\/[^/?#@]+:\d+\/?$/.test(text) && URL.canParse(text);
}

function adoptionProblems({
  adoption,
  etcd,
  networking,
  serviceAccountSigningKey,
}: HostedClusterSpec): Problem[] {
  if (!adoption) return [];
  return [
    ...problemsAt(
      'spec.etcd.unmanaged.prefix',
      !etcd.unmanaged?.prefix &&
        "adoption needs the old control plane's etcd, as Unmanaged, and its key prefix. kubeadm's is /registry",
    ),
    ...problemsAt(
      'spec.serviceAccountSigningKey',
      !serviceAccountSigningKey?.name &&
        "adoption needs the old control plane's key, or its tokens stop working. kubeadm's is pki/sa.key",
    ),
    ...problemsAt(
      'spec.networking.networkType',
      networking.networkType !== 'Other' && 'must be Other, since an adopted cluster keeps its own network',
    ),
    ...(adoption.apiServerNames ?? []).flatMap((name, index) =>
      problemsAt(
        `spec.adoption.apiServerNames[${index}]`,
        isIP(name) === 0 && dnsSubdomainProblem(name.replace(/^\*\./, '')),
      ),
    ),
    ...adoption.serviceAccountIssuers.flatMap((issuer, index) =>
      problemsAt(
        `spec.adoption.serviceAccountIssuers[${index}]`,
        issuer.includes(':') && !URL.canParse(issuer) && 'must be a URL if it has a colon',
      ),
    ),
  ];
}
