{{- if and .Values.podMonitors (.Capabilities.APIVersions.Has "monitoring.coreos.com/v1/PodMonitor") }}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: hypershift-operator
  namespace: {{ .Release.Namespace | toJson }}
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    app.kubernetes.io/name: hypershift-operator
spec:
  namespaceSelector:
    matchNames:
      - {{ .Release.Namespace | toJson }}
  selector:
    matchLabels:
      app.kubernetes.io/managed-by: hypershift-ts
      app.kubernetes.io/name: hypershift-operator
  podMetricsEndpoints:
    - port: metrics
      scheme: http
      interval: 30s
      honorLabels: true
      relabelings:
        - targetLabel: job
          replacement: hypershift-operator
      metricRelabelings: []
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: hypershift-control-planes
  namespace: {{ .Release.Namespace | toJson }}
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    app.kubernetes.io/name: hypershift-operator
spec:
  namespaceSelector:
    any: true
  selector:
    matchLabels:
      app.kubernetes.io/managed-by: hypershift-ts
  podMetricsEndpoints:
    - port: metrics
      scheme: http
      interval: 30s
      honorLabels: false
      relabelings:
        - action: keep
          sourceLabels:
            - __meta_kubernetes_pod_label_hypershift_openshift_io_control_plane_component
          regex: .+
        - sourceLabels:
            - __meta_kubernetes_pod_label_hypershift_openshift_io_control_plane_component
          targetLabel: component
        - sourceLabels:
            - __meta_kubernetes_pod_annotation_hypershift_openshift_io_cluster
          targetLabel: hosted_cluster
        - targetLabel: job
          replacement: hypershift-control-planes
      metricRelabelings:
        - action: keep
          sourceLabels:
            - __name__
          regex: hypershift_(tunnel|ignition|apiserver)_.*|apiserver_.*|process_(cpu_seconds_total|resident_memory_bytes|start_time_seconds)|etcd_server_(has_leader|is_leader|leader_changes_seen_total|proposals_failed_total|quota_backend_bytes)|etcd_mvcc_db_total_size_(in_use_)?in_bytes|etcd_disk_(wal_fsync|backend_commit)_duration_seconds_.*|leader_election_master_status|workqueue_depth|scheduler_(pending_pods|schedule_attempts_total)|haproxy_frontend_(current_sessions|sessions_total|requests_denied_total)
    - port: https-metrics
      scheme: https
      interval: 30s
      honorLabels: false
      tlsConfig:
        insecureSkipVerify: true
      relabelings:
        - action: keep
          sourceLabels:
            - __meta_kubernetes_pod_label_hypershift_openshift_io_control_plane_component
          regex: .+
        - sourceLabels:
            - __meta_kubernetes_pod_label_hypershift_openshift_io_control_plane_component
          targetLabel: component
        - sourceLabels:
            - __meta_kubernetes_pod_annotation_hypershift_openshift_io_cluster
          targetLabel: hosted_cluster
        - targetLabel: job
          replacement: hypershift-control-planes
      metricRelabelings:
        - action: keep
          sourceLabels:
            - __name__
          regex: hypershift_(tunnel|ignition|apiserver)_.*|apiserver_.*|process_(cpu_seconds_total|resident_memory_bytes|start_time_seconds)|etcd_server_(has_leader|is_leader|leader_changes_seen_total|proposals_failed_total|quota_backend_bytes)|etcd_mvcc_db_total_size_(in_use_)?in_bytes|etcd_disk_(wal_fsync|backend_commit)_duration_seconds_.*|leader_election_master_status|workqueue_depth|scheduler_(pending_pods|schedule_attempts_total)|haproxy_frontend_(current_sessions|sessions_total|requests_denied_total)
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: hypershift
  namespace: {{ .Release.Namespace | toJson }}
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    app.kubernetes.io/name: hypershift-operator
spec:
  groups:
    - name: hypershift-clusters
      rules:
        - alert: HyperShiftAPIServerUnavailable
          expr: (max without (instance, job, namespace, pod, container, endpoint) (hypershift_cluster_available) == 0 and on (hosted_cluster) hypershift_cluster_initialized == 1 unless on (hosted_cluster) hypershift_cluster_deletion_timestamp_seconds) unless on (hosted_cluster) max_over_time(hypershift_cluster_asleep[1m]) == 1
          for: 3m
          labels:
            severity: critical
          annotations:
            summary: "{{ "{{" }} $labels.hosted_cluster }}: its API cannot be used"
            description: 'Begin with: hypershift status {{ "{{" }} reReplaceAll "(.*)/(.*)" "--namespace $1 --name $2" $labels.hosted_cluster }}'
            runbook_url: {{ print .Values.runbookURL "#hypershiftapiserverunavailable" | toJson }}
        - alert: HyperShiftAPIServerErrors
          expr: (sum by (hosted_cluster) (rate(apiserver_request_total{job="hypershift-control-planes",code=~"5.."}[5m])) / sum by (hosted_cluster) (rate(apiserver_request_total{job="hypershift-control-planes"}[5m])) > 0.05) unless on (hosted_cluster) max_over_time(hypershift_cluster_asleep[1m]) == 1
          for: 10m
          labels:
            severity: critical
          annotations:
            summary: "{{ "{{" }} $labels.hosted_cluster }}: {{ "{{" }} $value | humanizePercentage }} of API requests fail"
            description: 'Begin with: hypershift status {{ "{{" }} reReplaceAll "(.*)/(.*)" "--namespace $1 --name $2" $labels.hosted_cluster }}'
            runbook_url: {{ print .Values.runbookURL "#hypershiftapiservererrors" | toJson }}
        - alert: HyperShiftAPIServerSlow
          expr: (histogram_quantile(0.99, sum by (hosted_cluster, le) (rate(apiserver_request_sli_duration_seconds_bucket{job="hypershift-control-planes",verb=~"GET|POST|PUT|PATCH|APPLY|DELETE"}[5m]))) > 1) unless on (hosted_cluster) max_over_time(hypershift_cluster_asleep[1m]) == 1
          for: 10m
          labels:
            severity: warning
          annotations:
            summary: "{{ "{{" }} $labels.hosted_cluster }}: the slowest 1% of API requests take over {{ "{{" }} $value | humanizeDuration }}"
            description: 'Begin with: hypershift status {{ "{{" }} reReplaceAll "(.*)/(.*)" "--namespace $1 --name $2" $labels.hosted_cluster }}'
            runbook_url: {{ print .Values.runbookURL "#hypershiftapiserverslow" | toJson }}
        - alert: HyperShiftEtcdNoQuorum
          expr: (max without (instance, job, namespace, pod, container, endpoint) (hypershift_cluster_etcd_quorum) == 0 and on (hosted_cluster) hypershift_cluster_initialized == 1 unless on (hosted_cluster) hypershift_cluster_deletion_timestamp_seconds) unless on (hosted_cluster) max_over_time(hypershift_cluster_asleep[1m]) == 1
          for: 1m
          labels:
            severity: critical
          annotations:
            summary: "{{ "{{" }} $labels.hosted_cluster }}: etcd has no quorum"
            description: 'Begin with: hypershift status {{ "{{" }} reReplaceAll "(.*)/(.*)" "--namespace $1 --name $2" $labels.hosted_cluster }}'
            runbook_url: {{ print .Values.runbookURL "#hypershiftetcdnoquorum" | toJson }}
        - alert: HyperShiftEtcdLeaderChanges
          expr: (max by (hosted_cluster) (increase(etcd_server_leader_changes_seen_total{job="hypershift-control-planes"}[15m])) > 4) unless on (hosted_cluster) max_over_time(hypershift_cluster_asleep[1m]) == 1
          for: 5m
          labels:
            severity: warning
          annotations:
            summary: "{{ "{{" }} $labels.hosted_cluster }}: etcd keeps changing its leader"
            description: 'Begin with: hypershift status {{ "{{" }} reReplaceAll "(.*)/(.*)" "--namespace $1 --name $2" $labels.hosted_cluster }}'
            runbook_url: {{ print .Values.runbookURL "#hypershiftetcdleaderchanges" | toJson }}
        - alert: HyperShiftEtcdSlowDisk
          expr: (histogram_quantile(0.99, sum by (hosted_cluster, pod, le) (rate(etcd_disk_wal_fsync_duration_seconds_bucket{job="hypershift-control-planes"}[5m]))) > 0.5) unless on (hosted_cluster) max_over_time(hypershift_cluster_asleep[1m]) == 1
          for: 10m
          labels:
            severity: warning
          annotations:
            summary: "{{ "{{" }} $labels.hosted_cluster }}: the disk of {{ "{{" }} $labels.pod }} takes {{ "{{" }} $value | humanizeDuration }} to sync"
            description: 'Begin with: hypershift status {{ "{{" }} reReplaceAll "(.*)/(.*)" "--namespace $1 --name $2" $labels.hosted_cluster }}'
            runbook_url: {{ print .Values.runbookURL "#hypershiftetcdslowdisk" | toJson }}
        - alert: HyperShiftEtcdNearQuota
          expr: (max by (hosted_cluster) (etcd_mvcc_db_total_size_in_bytes{job="hypershift-control-planes"} / (etcd_server_quota_backend_bytes{job="hypershift-control-planes"} > 0)) > 0.9) unless on (hosted_cluster) max_over_time(hypershift_cluster_asleep[1m]) == 1
          for: 10m
          labels:
            severity: critical
          annotations:
            summary: "{{ "{{" }} $labels.hosted_cluster }}: etcd has used {{ "{{" }} $value | humanizePercentage }} of its quota"
            description: 'Begin with: hypershift status {{ "{{" }} reReplaceAll "(.*)/(.*)" "--namespace $1 --name $2" $labels.hosted_cluster }}'
            runbook_url: {{ print .Values.runbookURL "#hypershiftetcdnearquota" | toJson }}
        - alert: HyperShiftComponentCrashLooping
          expr: (max by (hosted_cluster, pod, container) (increase(hypershift_cluster_container_restarts_total[20m])) >= 3) unless on (hosted_cluster) max_over_time(hypershift_cluster_asleep[1m]) == 1
          for: 5m
          labels:
            severity: warning
          annotations:
            summary: "{{ "{{" }} $labels.hosted_cluster }}: container {{ "{{" }} $labels.container }} of {{ "{{" }} $labels.pod }} keeps restarting"
            description: 'Begin with: hypershift status {{ "{{" }} reReplaceAll "(.*)/(.*)" "--namespace $1 --name $2" $labels.hosted_cluster }}'
            runbook_url: {{ print .Values.runbookURL "#hypershiftcomponentcrashlooping" | toJson }}
        - alert: HyperShiftCertificateExpiring
          expr: (max without (instance, job, namespace, pod, container, endpoint) (hypershift_cluster_certificate_expiry_timestamp_seconds{renewal="manual"}) - time() < 1209600) unless on (hosted_cluster) max_over_time(hypershift_cluster_asleep[1m]) == 1
          labels:
            severity: warning
          annotations:
            summary: "{{ "{{" }} $labels.hosted_cluster }}: the certificate {{ "{{" }} $labels.certificate }} expires in {{ "{{" }} $value | humanizeDuration }}"
            description: 'Begin with: hypershift status {{ "{{" }} reReplaceAll "(.*)/(.*)" "--namespace $1 --name $2" $labels.hosted_cluster }}'
            runbook_url: {{ print .Values.runbookURL "#hypershiftcertificateexpiring" | toJson }}
        - alert: HyperShiftCertificateAboutToExpire
          expr: (max without (instance, job, namespace, pod, container, endpoint) (hypershift_cluster_certificate_expiry_timestamp_seconds{renewal="manual"}) - time() < 172800 or max without (instance, job, namespace, pod, container, endpoint) (hypershift_cluster_certificate_expiry_timestamp_seconds{renewal="automatic"}) - time() < 0) unless on (hosted_cluster) max_over_time(hypershift_cluster_asleep[1m]) == 1
          for: 5m
          labels:
            severity: critical
          annotations:
            summary: "{{ "{{" }} $labels.hosted_cluster }}: the certificate {{ "{{" }} $labels.certificate }} has expired, or will within two days"
            description: 'Begin with: hypershift status {{ "{{" }} reReplaceAll "(.*)/(.*)" "--namespace $1 --name $2" $labels.hosted_cluster }}'
            runbook_url: {{ print .Values.runbookURL "#hypershiftcertificateabouttoexpire" | toJson }}
        - alert: HyperShiftBackupFailed
          expr: (max without (instance, job, namespace, pod, container, endpoint) (hypershift_cluster_backup_succeeded) == 0) unless on (hosted_cluster) max_over_time(hypershift_cluster_asleep[1m]) == 1
          for: 15m
          labels:
            severity: warning
          annotations:
            summary: "{{ "{{" }} $labels.hosted_cluster }}: its scheduled backup fails"
            description: 'Begin with: hypershift status {{ "{{" }} reReplaceAll "(.*)/(.*)" "--namespace $1 --name $2" $labels.hosted_cluster }}'
            runbook_url: {{ print .Values.runbookURL "#hypershiftbackupfailed" | toJson }}
        - alert: HyperShiftRolloutStuck
          expr: ((max without (instance, job, namespace, pod, container, endpoint) (hypershift_cluster_progressing) == 1 or max without (instance, job, namespace, pod, container, endpoint) (hypershift_cluster_initialized) == 0) unless on (hosted_cluster) hypershift_cluster_deletion_timestamp_seconds) unless on (hosted_cluster) max_over_time(hypershift_cluster_asleep[1m]) == 1
          for: 45m
          labels:
            severity: warning
          annotations:
            summary: "{{ "{{" }} $labels.hosted_cluster }}: its creation, or a change to it, has not finished in 45 minutes"
            description: 'Begin with: hypershift status {{ "{{" }} reReplaceAll "(.*)/(.*)" "--namespace $1 --name $2" $labels.hosted_cluster }}'
            runbook_url: {{ print .Values.runbookURL "#hypershiftrolloutstuck" | toJson }}
        - alert: HyperShiftNodePoolRolloutStalled
          expr: (max without (instance, job, namespace, pod, container, endpoint) (hypershift_node_pool_rollout_stalled) == 1) unless on (hosted_cluster) max_over_time(hypershift_cluster_asleep[1m]) == 1
          for: 5m
          labels:
            severity: warning
          annotations:
            summary: "{{ "{{" }} $labels.hosted_cluster }}: the new machines of pool {{ "{{" }} $labels.node_pool }} do not become Ready"
            description: 'Begin with: hypershift status {{ "{{" }} reReplaceAll "(.*)/(.*)" "--namespace $1 --name $2" $labels.hosted_cluster }}'
            runbook_url: {{ print .Values.runbookURL "#hypershiftnodepoolrolloutstalled" | toJson }}
        - alert: HyperShiftDeletionStuck
          expr: time() - max without (instance, job, namespace, pod, container, endpoint) (hypershift_cluster_deletion_timestamp_seconds) > 1800
          labels:
            severity: warning
          annotations:
            summary: "{{ "{{" }} $labels.hosted_cluster }}: its deletion began {{ "{{" }} $value | humanizeDuration }} ago"
            description: 'Begin with: hypershift status {{ "{{" }} reReplaceAll "(.*)/(.*)" "--namespace $1 --name $2" $labels.hosted_cluster }}'
            runbook_url: {{ print .Values.runbookURL "#hypershiftdeletionstuck" | toJson }}
        - alert: HyperShiftWorkerNodesNotReady
          expr: (max without (instance, job, namespace, pod, container, endpoint) (hypershift_cluster_nodes{ready="false"}) > 0 unless on (hosted_cluster) hypershift_cluster_deletion_timestamp_seconds) unless on (hosted_cluster) max_over_time(hypershift_cluster_asleep[1m]) == 1
          for: 15m
          labels:
            severity: warning
          annotations:
            summary: "{{ "{{" }} $labels.hosted_cluster }}: {{ "{{" }} $value }} of its nodes are not Ready"
            description: 'Begin with: hypershift status {{ "{{" }} reReplaceAll "(.*)/(.*)" "--namespace $1 --name $2" $labels.hosted_cluster }}'
            runbook_url: {{ print .Values.runbookURL "#hypershiftworkernodesnotready" | toJson }}
        - alert: HyperShiftNodePoolShort
          expr: (max without (instance, job, namespace, pod, container, endpoint) (hypershift_node_pool_desired_replicas) - max without (instance, job, namespace, pod, container, endpoint) (hypershift_node_pool_ready_replicas) > 0 and on (hosted_cluster) hypershift_cluster_initialized == 1 unless on (hosted_cluster) hypershift_cluster_deletion_timestamp_seconds) unless on (hosted_cluster) max_over_time(hypershift_cluster_asleep[1m]) == 1
          for: 30m
          labels:
            severity: warning
          annotations:
            summary: "{{ "{{" }} $labels.hosted_cluster }}: pool {{ "{{" }} $labels.node_pool }} lacks {{ "{{" }} $value }} Ready nodes"
            description: 'Begin with: hypershift status {{ "{{" }} reReplaceAll "(.*)/(.*)" "--namespace $1 --name $2" $labels.hosted_cluster }}'
            runbook_url: {{ print .Values.runbookURL "#hypershiftnodepoolshort" | toJson }}
        - alert: HyperShiftTunnelDown
          expr: (max without (instance, job, namespace, pod, container, endpoint) (hypershift_cluster_tunnel_available) == 0) unless on (hosted_cluster) max_over_time(hypershift_cluster_asleep[1m]) == 1
          for: 10m
          labels:
            severity: warning
          annotations:
            summary: "{{ "{{" }} $labels.hosted_cluster }}: its API server reaches no kubelet, so logs, exec and webhooks fail"
            description: 'Begin with: hypershift status {{ "{{" }} reReplaceAll "(.*)/(.*)" "--namespace $1 --name $2" $labels.hosted_cluster }}'
            runbook_url: {{ print .Values.runbookURL "#hypershifttunneldown" | toJson }}
    - name: hypershift-fleet
      rules:
        - alert: HyperShiftOperatorDown
          expr: absent(hypershift_operator_leader == 1)
          for: 5m
          labels:
            severity: critical
          annotations:
            summary: No replica of the operator leads, so nothing is reconciled and most alerts are blind
            runbook_url: {{ print .Values.runbookURL "#hypershiftoperatordown" | toJson }}
        - alert: HyperShiftManagementNodeNotReady
          expr: max by (node) (hypershift_management_node_ready) == 0
          for: 10m
          labels:
            severity: critical
          annotations:
            summary: Management node {{ "{{" }} $labels.node }} is not Ready
            runbook_url: {{ print .Values.runbookURL "#hypershiftmanagementnodenotready" | toJson }}
{{- end }}
