import { toYaml, toYamlDocuments } from '../kube/yaml.ts';
import { alertmanagerConfig } from './alertmanager.ts';
import { alertGroups } from './alerts.ts';
import { dashboard } from './dashboard.ts';
import { monitoringObjects, scrapeConfigs } from './scraping.ts';

/** What `hypershift monitoring` prints, and config/monitoring holds. */
export function monitoringFiles(namespace: string, runbookURL?: string): Record<string, string> {
  return {
    'scrape-config.yaml': toYaml({ scrape_configs: scrapeConfigs(namespace) }),
    'alerts.yaml': toYaml({ groups: alertGroups(runbookURL) }),
    'pod-monitors.yaml': toYamlDocuments(monitoringObjects(namespace, runbookURL)),
    'alertmanager.yaml': toYaml(alertmanagerConfig()),
    'dashboard.json': `${JSON.stringify(dashboard(), undefined, 2)}\n`,
  };
}
