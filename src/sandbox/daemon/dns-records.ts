// Stands in for external-dns and a cloud's DNS: the host names on Services become files that the resolver reads.
import { mkdirSync, rmSync } from 'node:fs';
import { isIP, isIPv4 } from 'node:net';
import { join } from 'node:path';
import { dnsLabelProblem } from '../../api/syntax.ts';
import { contentHash } from '../../kube/content-hash.ts';
import { Controller } from '../../kube/controller.ts';
import { Informer } from '../../kube/informer.ts';
import { type Service, services } from '../../kube/resources.ts';
import { pathIn } from '../layout.ts';
import { namesIn, readIfPresent, replaceFile } from '../linux/files.ts';
import type { Daemon } from './context.ts';

/** In the home's `run` folder. A hosts file cannot hold a wildcard, so each of those is a zone, in PARENT.zone. */
export const recordFiles = { names: 'service-hosts', wildcards: 'service-zones' };
export const ttlSeconds = 5;

const hostnameAnnotation = 'external-dns.alpha.kubernetes.io/hostname';
const targetAnnotation = 'external-dns.alpha.kubernetes.io/target';
const maxNameLength = 253;
/** Leaves room for the suffixes in a file name of 255 bytes. */
const maxWildcardLength = 248;

export async function provideDNSRecords({
  home,
  client,
  log,
  signal,
}: Pick<Daemon, 'home' | 'client' | 'log' | 'signal'>): Promise<void> {
  const known = new Informer(client, services, { log, signal });
  const reconcile = async (): Promise<undefined> => {
    writeRecords(home, known.list());
  };
  const controller = new Controller({ name: 'dns-records', log, reconcile });
  known.onChange(() => controller.enqueue('records'));
  await controller.run(signal);
}

export function writeRecords(home: string, all: Service[]): void {
  const lines: string[] = [];
  const zones = new Map<string, string>();
  for (const [name, addresses] of recordsOf(all)) {
    if (name.startsWith('*.')) zones.set(`${name.slice(2)}.zone`, wildcardZone(addresses));
    else lines.push(...addresses.map((address) => `${address} ${name}\n`));
  }
  update(pathIn(home, 'run', recordFiles.names), lines.join(''));

  const folder = pathIn(home, 'run', recordFiles.wildcards);
  mkdirSync(folder, { recursive: true });
  for (const [file, zone] of zones) update(join(folder, file), zone);
  for (const file of namesIn(folder)) if (!zones.has(file)) rmSync(join(folder, file));
}

/** A name that several Services have gets the addresses of them all, as it does from external-dns. */
function recordsOf(all: Service[]): Map<string, string[]> {
  const records = new Map<string, string[]>();
  for (const service of all) {
    const addresses = addressesOf(service);
    if (addresses.length === 0) continue;
    for (const name of namesOf(service))
      records.set(name, [...new Set([...(records.get(name) ?? []), ...addresses])].toSorted());
  }
  return records;
}

function namesOf(service: Service): string[] {
  return annotationList(service, hostnameAnnotation)
    .map((name) => name.toLowerCase().replace(/\.$/, ''))
    .filter(isValidName);
}

function isValidName(name: string): boolean {
  const parent = name.replace(/^\*\./, '');
  const limit = parent === name ? maxNameLength : maxWildcardLength;
  return name.length <= limit && !parent.split('.').some(dnsLabelProblem);
}

function addressesOf(service: Service): string[] {
  const targets = annotationList(service, targetAnnotation).filter(isAddress);
  if (targets.length > 0 || service.spec?.type !== 'LoadBalancer') return targets;
  return (service.status?.loadBalancer?.ingress ?? []).flatMap(({ ip }) => ip ?? []).filter(isAddress);
}

/** Node accepts an IPv6 address with a zone, which no record can hold. */
function isAddress(text: string): boolean {
  return isIP(text) !== 0 && !text.includes('%');
}

function annotationList({ metadata }: Service, key: string): string[] {
  return metadata.annotations?.[key]?.split(',').map((item) => item.trim()) ?? [];
}

function wildcardZone(addresses: string[]): string {
  // CoreDNS reads a zone again only if its serial number differs.
  const serial = Number.parseInt(contentHash(addresses, 7), 16);
  return [
    `@ ${ttlSeconds} IN SOA sandbox.invalid. sandbox.invalid. ${serial} 60 60 60 ${ttlSeconds}\n`,
    ...addresses.map((address) => `* ${ttlSeconds} IN ${isIPv4(address) ? 'A' : 'AAAA'} ${address}\n`),
  ].join('');
}

function update(path: string, contents: string): void {
  if (readIfPresent(path) !== contents) replaceFile(path, contents, 0o644);
}
