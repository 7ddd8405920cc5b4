# Made by scripts/generate.ts. Change the source, not this file.
groups:
  - name: hypershift-clusters
    rules:
      - alert: HyperShiftAPIServerUnavailable
        expr: (max without (instance, job, namespace, pod, container, endpoint) (hypershift_cluster_available) == 0 and on (hosted_cluster) hypershift_cluster_initialized == 1 unless on (hosted_cluster) hypershift_cluster_deletion_timestamp_seconds) unless on (hosted_cluster) max_over_time(hypershift_cluster_asleep[1m]) == 1
        for: 3m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.hosted_cluster }}: its API cannot be used"
          description: 'Begin with: hypershift status {{ reReplaceAll "(.*)/(.*)" "--namespace $1 --name $2" $labels.hosted_cluster }}'
          runbook_url: docs/runbooks.md#hypershiftapiserverunavailable
      - alert: HyperShiftAPIServerErrors
        expr: (sum by (hosted_cluster) (rate(apiserver_request_total{job="hypershift-control-planes",code=~"5.."}[5m])) / sum by (hosted_cluster) (rate(apiserver_request_total{job="hypershift-control-planes"}[5m])) > 0.05) unless on (hosted_cluster) max_over_time(hypershift_cluster_asleep[1m]) == 1
        for: 10m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.hosted_cluster }}: {{ $value | humanizePercentage }} of API requests fail"
          description: 'Begin with: hypershift status {{ reReplaceAll "(.*)/(.*)" "--namespace $1 --name $2" $labels.hosted_cluster }}'
          runbook_url: docs/runbooks.md#hypershiftapiservererrors
      - alert: HyperShiftAPIServerSlow
        expr: (histogram_quantile(0.99, sum by (hosted_cluster, le) (rate(apiserver_request_sli_duration_seconds_bucket{job="hypershift-control-planes",verb=~"GET|POST|PUT|PATCH|APPLY|DELETE"}[5m]))) > 1) unless on (hosted_cluster) max_over_time(hypershift_cluster_asleep[1m]) == 1
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.hosted_cluster }}: the slowest 1% of API requests take over {{ $value | humanizeDuration }}"
          description: 'Begin with: hypershift status {{ reReplaceAll "(.*)/(.*)" "--namespace $1 --name $2" $labels.hosted_cluster }}'
          runbook_url: docs/runbooks.md#hypershiftapiserverslow
      - alert: HyperShiftEtcdNoQuorum
        expr: (max without (instance, job, namespace, pod, container, endpoint) (hypershift_cluster_etcd_quorum) == 0 and on (hosted_cluster) hypershift_cluster_initialized == 1 unless on (hosted_cluster) hypershift_cluster_deletion_timestamp_seconds) unless on (hosted_cluster) max_over_time(hypershift_cluster_asleep[1m]) == 1
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.hosted_cluster }}: etcd has no quorum"
          description: 'Begin with: hypershift status {{ reReplaceAll "(.*)/(.*)" "--namespace $1 --name $2" $labels.hosted_cluster }}'
          runbook_url: docs/runbooks.md#hypershiftetcdnoquorum
      - alert: HyperShiftEtcdLeaderChanges
        expr: (max by (hosted_cluster) (increase(etcd_server_leader_changes_seen_total{job="hypershift-control-planes"}[15m])) > 4) unless on (hosted_cluster) max_over_time(hypershift_cluster_asleep[1m]) == 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.hosted_cluster }}: etcd keeps changing its leader"
          description: 'Begin with: hypershift status {{ reReplaceAll "(.*)/(.*)" "--namespace $1 --name $2" $labels.hosted_cluster }}'
          runbook_url: docs/runbooks.md#hypershiftetcdleaderchanges
      - alert: HyperShiftEtcdSlowDisk
        expr: (histogram_quantile(0.99, sum by (hosted_cluster, pod, le) (rate(etcd_disk_wal_fsync_duration_seconds_bucket{job="hypershift-control-planes"}[5m]))) > 0.5) unless on (hosted_cluster) max_over_time(hypershift_cluster_asleep[1m]) == 1
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.hosted_cluster }}: the disk of {{ $labels.pod }} takes {{ $value | humanizeDuration }} to sync"
          description: 'Begin with: hypershift status {{ reReplaceAll "(.*)/(.*)" "--namespace $1 --name $2" $labels.hosted_cluster }}'
          runbook_url: docs/runbooks.md#hypershiftetcdslowdisk
      - alert: HyperShiftEtcdNearQuota
        expr: (max by (hosted_cluster) (etcd_mvcc_db_total_size_in_bytes{job="hypershift-control-planes"} / (etcd_server_quota_backend_bytes{job="hypershift-control-planes"} > 0)) > 0.9) unless on (hosted_cluster) max_over_time(hypershift_cluster_asleep[1m]) == 1
        for: 10m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.hosted_cluster }}: etcd has used {{ $value | humanizePercentage }} of its quota"
          description: 'Begin with: hypershift status {{ reReplaceAll "(.*)/(.*)" "--namespace $1 --name $2" $labels.hosted_cluster }}'
          runbook_url: docs/runbooks.md#hypershiftetcdnearquota
      - alert: HyperShiftComponentCrashLooping
        expr: (max by (hosted_cluster, pod, container) (increase(hypershift_cluster_container_restarts_total[20m])) >= 3) unless on (hosted_cluster) max_over_time(hypershift_cluster_asleep[1m]) == 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.hosted_cluster }}: container {{ $labels.container }} of {{ $labels.pod }} keeps restarting"
          description: 'Begin with: hypershift status {{ reReplaceAll "(.*)/(.*)" "--namespace $1 --name $2" $labels.hosted_cluster }}'
          runbook_url: docs/runbooks.md#hypershiftcomponentcrashlooping
      - alert: HyperShiftCertificateExpiring
        expr: (max without (instance, job, namespace, pod, container, endpoint) (hypershift_cluster_certificate_expiry_timestamp_seconds{renewal="manual"}) - time() < 1209600) unless on (hosted_cluster) max_over_time(hypershift_cluster_asleep[1m]) == 1
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.hosted_cluster }}: the certificate {{ $labels.certificate }} expires in {{ $value | humanizeDuration }}"
          description: 'Begin with: hypershift status {{ reReplaceAll "(.*)/(.*)" "--namespace $1 --name $2" $labels.hosted_cluster }}'
          runbook_url: docs/runbooks.md#hypershiftcertificateexpiring
      - alert: HyperShiftCertificateAboutToExpire
        expr: (max without (instance, job, namespace, pod, container, endpoint) (hypershift_cluster_certificate_expiry_timestamp_seconds{renewal="manual"}) - time() < 172800 or max without (instance, job, namespace, pod, container, endpoint) (hypershift_cluster_certificate_expiry_timestamp_seconds{renewal="automatic"}) - time() < 0) unless on (hosted_cluster) max_over_time(hypershift_cluster_asleep[1m]) == 1
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.hosted_cluster }}: the certificate {{ $labels.certificate }} has expired, or will within two days"
          description: 'Begin with: hypershift status {{ reReplaceAll "(.*)/(.*)" "--namespace $1 --name $2" $labels.hosted_cluster }}'
          runbook_url: docs/runbooks.md#hypershiftcertificateabouttoexpire
      - alert: HyperShiftBackupFailed
        expr: (max without (instance, job, namespace, pod, container, endpoint) (hypershift_cluster_backup_succeeded) == 0) unless on (hosted_cluster) max_over_time(hypershift_cluster_asleep[1m]) == 1
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.hosted_cluster }}: its scheduled backup fails"
          description: 'Begin with: hypershift status {{ reReplaceAll "(.*)/(.*)" "--namespace $1 --name $2" $labels.hosted_cluster }}'
          runbook_url: docs/runbooks.md#hypershiftbackupfailed
      - alert: HyperShiftRolloutStuck
        expr: ((max without (instance, job, namespace, pod, container, endpoint) (hypershift_cluster_progressing) == 1 or max without (instance, job, namespace, pod, container, endpoint) (hypershift_cluster_initialized) == 0) unless on (hosted_cluster) hypershift_cluster_deletion_timestamp_seconds) unless on (hosted_cluster) max_over_time(hypershift_cluster_asleep[1m]) == 1
        for: 45m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.hosted_cluster }}: its creation, or a change to it, has not finished in 45 minutes"
          description: 'Begin with: hypershift status {{ reReplaceAll "(.*)/(.*)" "--namespace $1 --name $2" $labels.hosted_cluster }}'
          runbook_url: docs/runbooks.md#hypershiftrolloutstuck
      - alert: HyperShiftNodePoolRolloutStalled
        expr: (max without (instance, job, namespace, pod, container, endpoint) (hypershift_node_pool_rollout_stalled) == 1) unless on (hosted_cluster) max_over_time(hypershift_cluster_asleep[1m]) == 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.hosted_cluster }}: the new machines of pool {{ $labels.node_pool }} do not become Ready"
          description: 'Begin with: hypershift status {{ reReplaceAll "(.*)/(.*)" "--namespace $1 --name $2" $labels.hosted_cluster }}'
          runbook_url: docs/runbooks.md#hypershiftnodepoolrolloutstalled
      - alert: HyperShiftDeletionStuck
        expr: time() - max without (instance, job, namespace, pod, container, endpoint) (hypershift_cluster_deletion_timestamp_seconds) > 1800
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.hosted_cluster }}: its deletion began {{ $value | humanizeDuration }} ago"
          description: 'Begin with: hypershift status {{ reReplaceAll "(.*)/(.*)" "--namespace $1 --name $2" $labels.hosted_cluster }}'
          runbook_url: docs/runbooks.md#hypershiftdeletionstuck
      - alert: HyperShiftWorkerNodesNotReady
        expr: (max without (instance, job, namespace, pod, container, endpoint) (hypershift_cluster_nodes{ready="false"}) > 0 unless on (hosted_cluster) hypershift_cluster_deletion_timestamp_seconds) unless on (hosted_cluster) max_over_time(hypershift_cluster_asleep[1m]) == 1
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.hosted_cluster }}: {{ $value }} of its nodes are not Ready"
          description: 'Begin with: hypershift status {{ reReplaceAll "(.*)/(.*)" "--namespace $1 --name $2" $labels.hosted_cluster }}'
          runbook_url: docs/runbooks.md#hypershiftworkernodesnotready
      - alert: HyperShiftNodePoolShort
        expr: (max without (instance, job, namespace, pod, container, endpoint) (hypershift_node_pool_desired_replicas) - max without (instance, job, namespace, pod, container, endpoint) (hypershift_node_pool_ready_replicas) > 0 and on (hosted_cluster) hypershift_cluster_initialized == 1 unless on (hosted_cluster) hypershift_cluster_deletion_timestamp_seconds) unless on (hosted_cluster) max_over_time(hypershift_cluster_asleep[1m]) == 1
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.hosted_cluster }}: pool {{ $labels.node_pool }} lacks {{ $value }} Ready nodes"
          description: 'Begin with: hypershift status {{ reReplaceAll "(.*)/(.*)" "--namespace $1 --name $2" $labels.hosted_cluster }}'
          runbook_url: docs/runbooks.md#hypershiftnodepoolshort
      - alert: HyperShiftTunnelDown
        expr: (max without (instance, job, namespace, pod, container, endpoint) (hypershift_cluster_tunnel_available) == 0) unless on (hosted_cluster) max_over_time(hypershift_cluster_asleep[1m]) == 1
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.hosted_cluster }}: its API server reaches no kubelet, so logs, exec and webhooks fail"
          description: 'Begin with: hypershift status {{ reReplaceAll "(.*)/(.*)" "--namespace $1 --name $2" $labels.hosted_cluster }}'
          runbook_url: docs/runbooks.md#hypershifttunneldown
  - name: hypershift-fleet
    rules:
      - alert: HyperShiftOperatorDown
        expr: absent(hypershift_operator_leader == 1)
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: No replica of the operator leads, so nothing is reconciled and most alerts are blind
          runbook_url: docs/runbooks.md#hypershiftoperatordown
      - alert: HyperShiftManagementNodeNotReady
        expr: max by (node) (hypershift_management_node_ready) == 0
        for: 10m
        labels:
          severity: critical
        annotations:
          summary: Management node {{ $labels.node }} is not Ready
          runbook_url: docs/runbooks.md#hypershiftmanagementnodenotready
