import { toYaml } from '../../kube/yaml.ts';
import { pathIn } from '../layout.ts';
import { writeFiles } from '../linux/files.ts';
import { registryPort } from '../network/address-plan.ts';
import type { Daemon } from './context.ts';
import { supervise } from './supervise.ts';

export function runRegistry(daemon: Daemon): Promise<void> {
  const { home, router, tools } = daemon;
  const config = {
    version: '0.1',
    log: { level: 'warn', accesslog: { disabled: true } },
    storage: { filesystem: { rootdirectory: pathIn(home, 'registry') } },
    http: { addr: `${router.plan.router}:${registryPort}` },
  };
  writeFiles(pathIn(home, 'run'), { 'registry.yaml': toYaml(config) });
  return supervise('registry', [tools.path('docker-registry'), 'serve', 'registry.yaml'], daemon);
}
