# Made by scripts/generate.ts. Change the source, not this file.
global:
  pagerduty_url: https://events.pagerduty.com/v2/enqueue
route:
  receiver: unpaged
  group_by:
    - alertname
    - hosted_cluster
  group_wait: 10s
  group_interval: 1m
  repeat_interval: 4h
  routes:
    - receiver: pagerduty
      matchers:
        - alertname=~"HyperShift(.*)"
        - severity="critical"
inhibit_rules:
  - source_matchers:
      - alertname=~"HyperShift(EtcdNoQuorum)"
    target_matchers:
      - alertname=~"HyperShift(APIServer.*)"
    equal:
      - hosted_cluster
  - source_matchers:
      - alertname=~"HyperShift(APIServerUnavailable)"
    target_matchers:
      - alertname=~"HyperShift(APIServerErrors|APIServerSlow|TunnelDown|WorkerNodesNotReady|NodePoolShort)"
    equal:
      - hosted_cluster
receivers:
  - name: unpaged
  - name: pagerduty
    pagerduty_configs:
      - routing_key_file: /etc/alertmanager/secrets/pagerduty/routing-key
        description: "{{ (index .Alerts 0).Annotations.summary }}"
        severity: critical
        class: "{{ .GroupLabels.alertname }}"
        component: "{{ .GroupLabels.hosted_cluster }}"
        links:
          - href: "{{ .CommonAnnotations.runbook_url }}"
            text: Runbook
