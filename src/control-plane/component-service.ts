import { labels } from '../api/names.ts';
import { manifest, type Service, services } from '../kube/resources.ts';
import type { Endpoint } from './publishing.ts';

/** Leads from `at`, inside the control-plane namespace, to a named port of a component's pods. */
export function componentService(at: Endpoint, component: string, portName: string): Service {
  return manifest(services, {
    metadata: { name: at.host },
    spec: {
      type: 'ClusterIP',
      selector: { [labels.component]: component },
      ports: [{ name: portName, protocol: 'TCP', port: at.port, targetPort: portName }],
    },
  });
}
