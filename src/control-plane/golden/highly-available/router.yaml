apiVersion: v1
kind: ConfigMap
metadata:
  name: router-config
  namespace: clusters-example
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    hypershift.openshift.io/cluster-id: 00000000-0000-4000-8000-000000000000
    hypershift.openshift.io/control-plane-component: router
  annotations:
    hypershift.openshift.io/cluster: clusters/example
data:
  haproxy.cfg: |
    global
      # HAProxy takes as many connections as this allows, or as the container's own limit does.
      fd-hard-limit 80100
      nbthread 2
      log stdout format raw daemon
      ssl-load-extra-files key
      ssl-load-extra-del-ext
      stats socket /run/router/admin.sock level admin

    defaults
      mode tcp
      option tcpka
      timeout connect 10s
      timeout client 24h
      timeout server 24h
      timeout client-fin 30s
      timeout server-fin 30s

    frontend health
      mode http
      timeout client 10s
      bind "${POD_IP}:9444"
      monitor-uri /haproxy_ready
      .if feature(PROMEX)
      http-request use-service prometheus-exporter if { path /metrics }
      .endif

    listen admin
      timeout client 10s
      # A port-forward arrives on loopback.
      bind "${POD_IP}:9443",127.0.0.1:9443 ssl crt /etc/secrets/router-admin/tls.crt ca-file /etc/secrets/router-admin/tls.crt verify required
      server self unix@/run/router/admin.sock

    frontend clients
      bind "${POD_IP}:8443" name public
      bind "${POD_IP}:8444" name private
      log global
      log-format "refused %ci:%cp, which asked for %[var(sess.to)]"
      option dontlognull
      acl proxied var(sess.id) -m found
      acl routed var(sess.to) -m found
      tcp-request inspect-delay 10s
      tcp-request content set-var-fmt(sess.id) id/%[req.payload(31,32)] if { req.payload(0,16) -m bin 0d0a0d0a000d0a515549540a2111002f } { req.payload(28,3) -m bin 050020 } { req.len ge 63 }
      tcp-request content set-var-fmt(sess.id) id/%[req.payload(55,32)] if { req.payload(0,16) -m bin 0d0a0d0a000d0a515549540a21210047 } { req.payload(52,3) -m bin 050020 } { req.len ge 87 }
      tcp-request content reject unless proxied or { req.ssl_hello_type 1 }
      tcp-request content set-var-fmt(sess.name) %[so_name]/%[req.ssl_sni,lower] if !proxied { req.ssl_sni -m found }
      tcp-request content set-var-fmt(sess.protocol) tunnel/%[so_name] if !proxied { req.ssl_alpn -m str konnectivity-server }
      tcp-request content set-var-fmt(sess.any) %[so_name]/*
      tcp-request content set-var(sess.to) var(sess.id),map_str(/etc/config/router-table/table.map)
      tcp-request content set-var(sess.to) var(sess.name),map_str(/etc/config/router-table/table.map)
      tcp-request content set-var(sess.to) var(sess.protocol),map_str(/etc/config/router-table/table.map)
      tcp-request content set-var(sess.to) var(sess.any),map_str(/etc/config/router-table/table.map) unless proxied or routed
      tcp-request content reject unless routed
      # Here src is still the connection's own, whatever a PROXY header claims.
      tcp-request content set-var-fmt(sess.from) from/%[var(sess.to)]/%[src,hex,length]/%[src,hex]
      tcp-request content reject unless { var(sess.from),map_beg(/etc/config/router-table/table.map) -m found }
      stick-table type string len 64 size 100k expire 1m store conn_cur
      tcp-request content track-sc0 var(sess.to)
      tcp-request content reject if { sc0_conn_cur gt 30000 }
      tcp-request content set-log-level silent
      use_backend unwrap if proxied
      default_backend cluster

    # HAProxy takes a PROXY header off only at a listener that always expects one.
    backend unwrap
      server self unix@/run/router/proxied.sock

    frontend proxied
      bind unix@/run/router/proxied.sock accept-proxy
      tcp-request content set-var-fmt(sess.id) id/%[fc_pp_unique_id]
      tcp-request content set-var(sess.to) var(sess.id),map_str(/etc/config/router-table/table.map)
      tcp-request content reject unless { var(sess.to) -m found }
      default_backend cluster

    backend cluster
      tcp-request content set-dst var(sess.to),field(1,_)
      tcp-request content set-dst-port var(sess.to),field(2,_)
      server service 0.0.0.0:0
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: router
  namespace: clusters-example
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    hypershift.openshift.io/cluster-id: 00000000-0000-4000-8000-000000000000
    hypershift.openshift.io/control-plane-component: router
  annotations:
    hypershift.openshift.io/cluster: clusters/example
spec:
  selector:
    matchLabels:
      hypershift.openshift.io/control-plane-component: router
  minAvailable: 2
  unhealthyPodEvictionPolicy: AlwaysAllow
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: router
  namespace: clusters-example
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    hypershift.openshift.io/cluster-id: 00000000-0000-4000-8000-000000000000
    hypershift.openshift.io/control-plane-component: router
  annotations:
    hypershift.openshift.io/cluster: clusters/example
spec:
  replicas: 3
  revisionHistoryLimit: 2
  selector:
    matchLabels:
      hypershift.openshift.io/control-plane-component: router
  template:
    metadata:
      labels:
        app: router
        app.kubernetes.io/managed-by: hypershift-ts
        hypershift.openshift.io/control-plane-component: router
        hypershift.openshift.io/hosted-control-plane: clusters-example
      annotations:
        hypershift.openshift.io/cluster: clusters/example
        hypershift.openshift.io/release-image: kubernetes:1.34.3
        component.hypershift.openshift.io/config-hash: c1ba00561be0fd2c
    spec:
      nodeSelector: {}
      tolerations:
        - key: hypershift.openshift.io/control-plane
          operator: Equal
          value: "true"
          effect: NoSchedule
        - key: hypershift.openshift.io/cluster
          operator: Equal
          value: clusters-example
          effect: NoSchedule
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 50
              preference:
                matchExpressions:
                  - key: hypershift.openshift.io/control-plane
                    operator: In
                    values:
                      - "true"
            - weight: 100
              preference:
                matchExpressions:
                  - key: hypershift.openshift.io/cluster
                    operator: In
                    values:
                      - clusters-example
        podAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm:
                topologyKey: kubernetes.io/hostname
                labelSelector:
                  matchLabels:
                    hypershift.openshift.io/hosted-control-plane: clusters-example
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: topology.kubernetes.io/zone
              labelSelector:
                matchLabels:
                  hypershift.openshift.io/control-plane-component: router
            - topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels:
                  hypershift.openshift.io/control-plane-component: router
      priorityClassName: hypershift-api-critical
      automountServiceAccountToken: false
      enableServiceLinks: false
      imagePullSecrets:
        - name: pull-secret
      securityContext:
        runAsNonRoot: true
        runAsUser: 1001
        runAsGroup: 1001
        fsGroup: 1001
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: router
          image: docker.io/library/haproxy:3.2.19-alpine
          command:
            - /usr/local/sbin/haproxy
            - -W
            - -db
            - -f
            - /etc/config/router-config/haproxy.cfg
          env:
            - name: POD_IP
              valueFrom:
                fieldRef:
                  apiVersion: v1
                  fieldPath: status.podIP
          ports:
            - name: public
              containerPort: 8443
              protocol: TCP
            - name: private
              containerPort: 8444
              protocol: TCP
            - name: metrics
              containerPort: 9444
              protocol: TCP
          volumeMounts:
            - name: router-config
              mountPath: /etc/config/router-config
              readOnly: true
            - name: router-table
              mountPath: /etc/config/router-table
              readOnly: true
            - name: router-admin
              mountPath: /etc/secrets/router-admin
              readOnly: true
            - name: router
              mountPath: /run/router
          resources:
            requests:
              cpu: 20m
              memory: 32Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop:
                - ALL
          terminationMessagePolicy: FallbackToLogsOnError
          startupProbe:
            httpGet:
              port: 9444
              path: /haproxy_ready
            periodSeconds: 1
            timeoutSeconds: 5
            failureThreshold: 300
          readinessProbe:
            httpGet:
              port: 9444
              path: /haproxy_ready
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 3
          livenessProbe:
            httpGet:
              port: 9444
              path: /haproxy_ready
            periodSeconds: 20
            timeoutSeconds: 10
            failureThreshold: 5
          lifecycle:
            preStop:
              sleep:
                seconds: 5
      volumes:
        - name: router-config
          configMap:
            name: router-config
        - name: router-table
          configMap:
            name: router-table
        - name: router-admin
          secret:
            secretName: router-admin
            defaultMode: 288
        - name: router
          emptyDir:
            medium: Memory
            sizeLimit: 1Mi
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxSurge: 0
      maxUnavailable: 1
