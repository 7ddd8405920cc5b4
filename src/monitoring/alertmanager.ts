import { clusterLabel } from './cluster-metrics.ts';

/** Critical alerts page through PagerDuty. Warnings stay in Alertmanager until a receiver is given for them. */
export function alertmanagerConfig(): object {
  const named = (...names: string[]): string[] => [`alertname=~"HyperShift(${names.join('|')})"`];
  return {
    global: { pagerduty_url: 'https://events.pagerduty.com/v2/enqueue' },
    route: {
      receiver: 'unpaged',
      group_by: ['alertname', clusterLabel],
      group_wait: '10s',
      group_interval: '1m',
      repeat_interval: '4h',
      routes: [{ receiver: 'pagerduty', matchers: [...named('.*'), 'severity="critical"'] }],
    },
    // One page for one fault.
    inhibit_rules: [
      {
        source_matchers: named('EtcdNoQuorum'),
        target_matchers: named('APIServer.*'),
        equal: [clusterLabel],
      },
      {
        source_matchers: named('APIServerUnavailable'),
        target_matchers: named(
          'APIServerErrors',
          'APIServerSlow',
          'TunnelDown',
          'WorkerNodesNotReady',
          'NodePoolShort',
        ),
        equal: [clusterLabel],
      },
    ],
    receivers: [
      { name: 'unpaged' },
      {
        name: 'pagerduty',
        pagerduty_configs: [
          {
            routing_key_file: '/etc/alertmanager/secrets/pagerduty/routing-key',
            description: '{{ (index .Alerts 0).Annotations.summary }}',
            severity: 'critical',
            class: '{{ .GroupLabels.alertname }}',
            component: `{{ .GroupLabels.${clusterLabel} }}`,
            links: [{ href: '{{ .CommonAnnotations.runbook_url }}', text: 'Runbook' }],
          },
        ],
      },
    ],
  };
}
