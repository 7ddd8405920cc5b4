import { appendFileSync, mkdirSync } from 'node:fs';
import { pathIn } from '../layout.ts';
import { writeFiles } from '../linux/files.ts';
import type { Daemon } from './context.ts';
import { recordFiles, ttlSeconds } from './dns-records.ts';
import { supervise } from './supervise.ts';

interface ResolverSettings {
  addresses: string[];
  /**
   * One for each server block, the last two on loopback. A block takes `hosts` only once, and within one
   * `template` would answer before it.
   */
  ports: { front: number; records: number; nowhere: number };
  nameServers: string[] | undefined;
}

const loopback = '127.0.0.1';

/**
 * The name server of nodes and machines: the home's `hosts` file, then the host names on Services, then
 * `nameServers` or else NXDOMAIN.
 */
export function runResolver(daemon: Daemon, nameServers: string[] | undefined): Promise<void> {
  const { home, router, tools } = daemon;
  const ports = { front: 53, records: 5354, nowhere: 5353 };
  configureResolver(home, { addresses: router.nameServers, ports, nameServers });
  return supervise('resolver', [tools.path('coredns'), '-conf', 'Corefile'], daemon);
}

/** Writes the Corefile, for a CoreDNS that runs in the home's `run` folder. */
export function configureResolver(home: string, { addresses, ports, nameServers }: ResolverSettings): void {
  const corefile = `.:${ports.front} {
  bind ${addresses.join(' ')}
  hosts ../hosts {
    ttl ${ttlSeconds}
    reload 1s
    fallthrough
  }
  forward . ${loopback}:${ports.records} {
    max_fails 0
  }
}
.:${ports.records} {
  bind ${loopback}
  hosts ${recordFiles.names} {
    ttl ${ttlSeconds}
    reload 500ms
    no_reverse
    fallthrough
  }
  auto {
    directory ${recordFiles.wildcards} ^(.+)[.]zone$ {1}
    reload 500ms
  }
  forward . ${nameServers?.join(' ') ?? `${loopback}:${ports.nowhere}`}
}
.:${ports.nowhere} {
  bind ${loopback}
  template ANY ANY {
    rcode NXDOMAIN
  }
}
`;
  mkdirSync(pathIn(home, 'run', recordFiles.wildcards), { recursive: true });
  appendFileSync(pathIn(home, 'run', recordFiles.names), '');
  appendFileSync(pathIn(home, 'hosts'), '');
  writeFiles(pathIn(home, 'run'), { Corefile: corefile });
}
