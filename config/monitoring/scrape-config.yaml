# Made by scripts/generate.ts. Change the source, not this file.
scrape_configs:
  - job_name: hypershift-operator
    scrape_interval: 30s
    honor_labels: true
    tls_config:
      insecure_skip_verify: true
    kubernetes_sd_configs:
      - role: pod
        namespaces:
          names:
            - hypershift
        selectors:
          - role: pod
            label: app.kubernetes.io/managed-by=hypershift-ts,app.kubernetes.io/name=hypershift-operator
    relabel_configs:
      - source_labels:
          - __meta_kubernetes_pod_phase
        action: keep
        regex: Running
      - source_labels:
          - __meta_kubernetes_pod_container_port_name
        action: keep
        regex: metrics
      - source_labels:
          - __meta_kubernetes_pod_container_port_name
        target_label: __scheme__
        regex: metrics
        replacement: http
      - source_labels:
          - __meta_kubernetes_namespace
        target_label: namespace
      - source_labels:
          - __meta_kubernetes_pod_name
        target_label: pod
      - source_labels:
          - __meta_kubernetes_pod_container_name
        target_label: container
    metric_relabel_configs: []
  - job_name: hypershift-control-planes
    scrape_interval: 30s
    honor_labels: false
    tls_config:
      insecure_skip_verify: true
    kubernetes_sd_configs:
      - role: pod
        selectors:
          - role: pod
            label: app.kubernetes.io/managed-by=hypershift-ts
    relabel_configs:
      - source_labels:
          - __meta_kubernetes_pod_phase
        action: keep
        regex: Running
      - source_labels:
          - __meta_kubernetes_pod_container_port_name
        action: keep
        regex: metrics|https-metrics
      - source_labels:
          - __meta_kubernetes_pod_container_port_name
        target_label: __scheme__
        regex: metrics
        replacement: http
      - source_labels:
          - __meta_kubernetes_pod_container_port_name
        target_label: __scheme__
        regex: https-metrics
        replacement: https
      - source_labels:
          - __meta_kubernetes_namespace
        target_label: namespace
      - source_labels:
          - __meta_kubernetes_pod_name
        target_label: pod
      - source_labels:
          - __meta_kubernetes_pod_container_name
        target_label: container
      - source_labels:
          - __meta_kubernetes_pod_label_hypershift_openshift_io_control_plane_component
        action: keep
        regex: .+
      - source_labels:
          - __meta_kubernetes_pod_label_hypershift_openshift_io_control_plane_component
        target_label: component
      - source_labels:
          - __meta_kubernetes_pod_annotation_hypershift_openshift_io_cluster
        target_label: hosted_cluster
    metric_relabel_configs:
      - source_labels:
          - __name__
        action: keep
        regex: hypershift_(tunnel|ignition|apiserver)_.*|apiserver_.*|process_(cpu_seconds_total|resident_memory_bytes|start_time_seconds)|etcd_server_(has_leader|is_leader|leader_changes_seen_total|proposals_failed_total|quota_backend_bytes)|etcd_mvcc_db_total_size_(in_use_)?in_bytes|etcd_disk_(wal_fsync|backend_commit)_duration_seconds_.*|leader_election_master_status|workqueue_depth|scheduler_(pending_pods|schedule_attempts_total)|haproxy_frontend_(current_sessions|sessions_total|requests_denied_total)
