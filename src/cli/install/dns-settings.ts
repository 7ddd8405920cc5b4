import { dnsSubdomainProblem } from '../../api/syntax.ts';
import { defaultExternalDNSImage } from '../../install/external-dns-providers.ts';
import type { ExternalDNSSettings } from '../../install/external-dns.ts';
import { parseReference } from '../../oci/reference.ts';
import { blameFlag } from '../blame-flag.ts';
import { projectOf, readCredentials } from './dns-credentials.ts';
import type { ExternalDNSFlags } from './options.ts';

/** What the flags say, before the management cluster has been asked for the rest. */
export type DNSRequest = Omit<ExternalDNSSettings, 'ownerID'> & { ownerID: string | undefined };

// The ID goes unescaped into a TXT record of comma-separated pairs, in a string of at most 255 bytes.
const ownerIDPattern = /^[\w.:/-]{1,64}$/;
// Older projects have their organization's domain in front.
const projectPattern = /^([a-z0-9.-]+:)?[a-z][a-z0-9-]{4,28}[a-z0-9]$/;

/** Undefined without a provider. Refuses here what would keep external-dns from starting. */
export async function dnsRequest(flags: ExternalDNSFlags): Promise<DNSRequest | undefined> {
  const {
    externalDnsProvider: provider,
    externalDnsCredentials: file,
    externalDnsSecret: secretName,
  } = flags;
  if (provider === undefined) return refuseStrayFlags(flags);
  const { externalDnsImage: image = defaultExternalDNSImage } = flags;
  await blameFlag('--external-dns-image', () => parseReference(image));
  if (provider === 'azure' && file === undefined && secretName === undefined) {
    throw new Error(
      '--external-dns-provider azure needs --external-dns-credentials or --external-dns-secret: even with a ' +
        'managed identity, external-dns reads the subscription and the resource group from an azure.json',
    );
  }
  const nameProblem = secretName !== undefined && dnsSubdomainProblem(secretName);
  if (nameProblem) throw new Error(`--external-dns-secret: the name ${nameProblem}`);
  const credentials =
    file === undefined
      ? undefined
      : await blameFlag('--external-dns-credentials', () => readCredentials(file, provider));
  return {
    provider,
    image,
    domains: domains(flags),
    ownerID: ownerID(flags),
    watchesRoutes: flags.externalDnsOpenshiftRoutes ?? false,
    googleProject: googleProject(flags, credentials),
    secretName,
    credentials,
  };
}

function refuseStrayFlags(flags: ExternalDNSFlags): undefined {
  const stray = Object.keys(flags).find((key) => key.startsWith('externalDns'));
  if (stray === undefined) return;
  const flag = stray.replaceAll(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  throw new Error(`--${flag} needs --external-dns-provider`);
}

function domains({ externalDnsDomainFilter: given }: ExternalDNSFlags): string[] {
  if (!given) {
    throw new Error(
      '--external-dns-provider needs --external-dns-domain-filter, the DNS zone in which it may change records',
    );
  }
  const names = given.map((name) => name.toLowerCase().replace(/\.$/, ''));
  const problem = names.map((name) => dnsSubdomainProblem(name)).find(Boolean);
  if (problem) throw new Error(`--external-dns-domain-filter: the domain ${problem}`);
  return [...new Set(names)];
}

function ownerID({ externalDnsTxtOwnerId: id }: ExternalDNSFlags): string | undefined {
  if (id === undefined || ownerIDPattern.test(id)) return id;
  throw new Error(
    `--external-dns-txt-owner-id: ${JSON.stringify(id)} must be 1 to 64 letters, digits, "-", "_", ".", ":" and "/"`,
  );
}

function googleProject(flags: ExternalDNSFlags, credentials: string | undefined): string | undefined {
  const { externalDnsProvider: provider, externalDnsGoogleProject: project } = flags;
  if (project === undefined) return provider === 'google' ? projectOf(credentials) : undefined;
  if (provider !== 'google')
    throw new Error('--external-dns-google-project needs --external-dns-provider google');
  if (projectPattern.test(project)) return project;
  throw new Error(
    `--external-dns-google-project: ${JSON.stringify(project)} is not a project ID, such as my-project-123`,
  );
}
