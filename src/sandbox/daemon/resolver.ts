import { appendFileSync } from 'node:fs';
import { pathIn } from '../layout.ts';
import { writeFiles } from '../linux/files.ts';
import type { Daemon } from './context.ts';
import { supervise } from './supervise.ts';

// A server block of its own, because within one block `template` would answer before `hosts`.
const nowhere = { host: '127.0.0.1', port: 5353 };

/** The name server of nodes and machines: the home's `hosts` file, then `nameServers` or else NXDOMAIN. */
export function runResolver(daemon: Daemon, nameServers: string[] | undefined): Promise<void> {
  const { home, router, tools } = daemon;
  const corefile = `.:53 {
  bind ${router.nameServers.join(' ')}
  hosts ../hosts {
    ttl 5
    reload 1s
    fallthrough
  }
  forward . ${nameServers?.join(' ') ?? `${nowhere.host}:${nowhere.port}`}
}
.:${nowhere.port} {
  bind ${nowhere.host}
  template ANY ANY {
    rcode NXDOMAIN
  }
}
`;
  appendFileSync(pathIn(home, 'hosts'), '');
  writeFiles(pathIn(home, 'run'), { Corefile: corefile });
  return supervise('resolver', [tools.path('coredns'), '-conf', 'Corefile'], daemon);
}
