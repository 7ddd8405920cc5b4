apiVersion: v1
kind: ConfigMap
metadata:
  name: kas-egress-selector
  namespace: clusters-example
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    hypershift.openshift.io/cluster-id: 00000000-0000-4000-8000-000000000000
    hypershift.openshift.io/control-plane-component: kube-apiserver
  annotations:
    hypershift.openshift.io/cluster: clusters/example
data:
  config.yaml: |
    apiVersion: apiserver.k8s.io/v1beta1
    kind: EgressSelectorConfiguration
    egressSelections:
      - name: cluster
        connection:
          proxyProtocol: HTTPConnect
          transport:
            uds:
              udsName: /run/konnectivity/server.sock
      - name: controlplane
        connection:
          proxyProtocol: HTTPConnect
          transport:
            uds:
              udsName: /run/konnectivity/server.sock
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: kas-audit-config
  namespace: clusters-example
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    hypershift.openshift.io/cluster-id: 00000000-0000-4000-8000-000000000000
    hypershift.openshift.io/control-plane-component: kube-apiserver
  annotations:
    hypershift.openshift.io/cluster: clusters/example
data:
  policy.yaml: |
    apiVersion: audit.k8s.io/v1
    kind: Policy
    omitStages:
      - RequestReceived
    omitManagedFields: true
    rules:
      - level: None
        nonResourceURLs:
          - /api*
          - /openapi*
          - /version
          - /healthz*
          - /livez*
          - /readyz*
      - level: None
        users:
          - system:apiserver
          - system:kube-controller-manager
          - system:kube-scheduler
        verbs:
          - get
          - update
        resources:
          - group: coordination.k8s.io
            resources:
              - leases
      - level: None
        userGroups:
          - system:nodes
        verbs:
          - get
          - update
        resources:
          - group: coordination.k8s.io
            resources:
              - leases
      - level: None
        users:
          - system:apiserver
        verbs:
          - get
          - list
        resources:
          - group: ""
            resources:
              - namespaces
              - services
              - endpoints
          - group: discovery.k8s.io
            resources:
              - endpointslices
      - level: Metadata
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: kube-apiserver
  namespace: clusters-example
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    hypershift.openshift.io/cluster-id: 00000000-0000-4000-8000-000000000000
    hypershift.openshift.io/control-plane-component: kube-apiserver
  annotations:
    hypershift.openshift.io/cluster: clusters/example
spec:
  replicas: 1
  revisionHistoryLimit: 2
  selector:
    matchLabels:
      hypershift.openshift.io/control-plane-component: kube-apiserver
  template:
    metadata:
      labels:
        app: kube-apiserver
        app.kubernetes.io/managed-by: hypershift-ts
        hypershift.openshift.io/control-plane-component: kube-apiserver
        hypershift.openshift.io/hosted-control-plane: clusters-example
      annotations:
        hypershift.openshift.io/cluster: clusters/example
        hypershift.openshift.io/release-image: kubernetes:1.34.3
        component.hypershift.openshift.io/config-hash: d8c35c63504a4e7d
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
        - name: kube-apiserver
          image: registry.k8s.io/kube-apiserver:v1.34.3
          command:
            - /usr/local/bin/kube-apiserver
            - --authorization-mode=Node,RBAC
            - --enable-admission-plugins=NodeRestriction
            - --enable-bootstrap-token-auth=true
            - --allow-privileged=true
            - --egress-selector-config-file=/etc/config/kas-egress-selector/config.yaml
            - --enable-aggregator-routing=true
            - --shutdown-watch-termination-grace-period=2s
            - --shutdown-send-retry-after=true
            - --profiling=false
            - --advertise-address=172.20.0.1
            - --secure-port=6443
            - --endpoint-reconciler-type=none
            - --service-cluster-ip-range=172.31.0.0/16
            - --etcd-servers=https://etcd-client:2379
            - --etcd-cafile=/etc/secrets/etcd-client-tls/ca.crt
            - --etcd-certfile=/etc/secrets/etcd-client-tls/tls.crt
            - --etcd-keyfile=/etc/secrets/etcd-client-tls/tls.key
            - --tls-cert-file=/etc/secrets/kas-server-crt/tls.crt
            - --tls-private-key-file=/etc/secrets/kas-server-crt/tls.key
            - --client-ca-file=/etc/secrets/kas-server-crt/ca.crt
            - --kubelet-certificate-authority=/etc/secrets/kas-kubelet-client-crt/ca.crt
            - --kubelet-client-certificate=/etc/secrets/kas-kubelet-client-crt/tls.crt
            - --kubelet-client-key=/etc/secrets/kas-kubelet-client-crt/tls.key
            - --kubelet-preferred-address-types=InternalIP,ExternalIP,Hostname
            - --proxy-client-cert-file=/etc/secrets/kas-aggregator-crt/tls.crt
            - --proxy-client-key-file=/etc/secrets/kas-aggregator-crt/tls.key
            - --requestheader-client-ca-file=/etc/secrets/kas-aggregator-crt/ca.crt
            - --requestheader-allowed-names=system:kube-aggregator
            - --requestheader-username-headers=X-Remote-User
            - --requestheader-group-headers=X-Remote-Group
            - --requestheader-extra-headers-prefix=X-Remote-Extra-
            - --service-account-issuer=https://kubernetes.default.svc
            - --service-account-jwks-uri=https://kubernetes.default.svc/openid/v1/jwks
            - --service-account-key-file=/etc/secrets/sa-signing-key/service-account.pub
            - --service-account-signing-key-file=/etc/secrets/sa-signing-key/service-account.key
            - --tls-min-version=VersionTLS12
            - --tls-cipher-suites=TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256,TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256,TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384,TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384,TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256,TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256
            - --audit-policy-file=/etc/config/kas-audit-config/policy.yaml
            - --audit-log-path=-
            - --audit-log-truncate-enabled=true
          ports:
            - name: client
              containerPort: 6443
              protocol: TCP
          volumeMounts:
            - name: etcd-client-tls
              mountPath: /etc/secrets/etcd-client-tls
              readOnly: true
            - name: kas-server-crt
              mountPath: /etc/secrets/kas-server-crt
              readOnly: true
            - name: kas-kubelet-client-crt
              mountPath: /etc/secrets/kas-kubelet-client-crt
              readOnly: true
            - name: kas-aggregator-crt
              mountPath: /etc/secrets/kas-aggregator-crt
              readOnly: true
            - name: sa-signing-key
              mountPath: /etc/secrets/sa-signing-key
              readOnly: true
            - name: kas-audit-config
              mountPath: /etc/config/kas-audit-config
              readOnly: true
            - name: kas-egress-selector
              mountPath: /etc/config/kas-egress-selector
              readOnly: true
            - name: konnectivity
              mountPath: /run/konnectivity
          resources:
            requests:
              cpu: 50m
              memory: 300Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop:
                - ALL
              add:
                - NET_BIND_SERVICE
          terminationMessagePolicy: FallbackToLogsOnError
          startupProbe:
            httpGet:
              port: 6443
              scheme: HTTPS
              path: /readyz
            periodSeconds: 1
            timeoutSeconds: 5
            failureThreshold: 300
          readinessProbe:
            httpGet:
              port: 6443
              scheme: HTTPS
              path: /readyz
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 3
          livenessProbe:
            httpGet:
              port: 6443
              scheme: HTTPS
              path: /livez?exclude=etcd
            periodSeconds: 20
            timeoutSeconds: 10
            failureThreshold: 5
        - name: konnectivity-server
          image: hypershift:test
          command:
            - node
            - --optimize-for-size
            - --v8-pool-size=1
            - /opt/hypershift/tunnel-server.mjs
            - --socket=/run/konnectivity/server.sock
            - --agent-port=8091
            - --health-port=8092
            - --server-count=1
            - --tls-dir=/etc/secrets/konnectivity-server
          env:
            - name: API_SERVER_PORT
              value: "6443"
            - name: METRICS_CLIENT_DIR
              value: /etc/secrets/metrics-client
          ports:
            - name: agents
              containerPort: 8091
              protocol: TCP
            - name: metrics
              containerPort: 8092
              protocol: TCP
          volumeMounts:
            - name: konnectivity-server
              mountPath: /etc/secrets/konnectivity-server
              readOnly: true
            - name: konnectivity
              mountPath: /run/konnectivity
            - name: metrics-client
              mountPath: /etc/secrets/metrics-client
              readOnly: true
          resources:
            requests:
              cpu: 10m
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
              port: 8092
              path: /readyz
            periodSeconds: 1
            timeoutSeconds: 5
            failureThreshold: 300
          readinessProbe:
            httpGet:
              port: 8092
              path: /readyz
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 3
          livenessProbe:
            httpGet:
              port: 8092
              path: /healthz
            periodSeconds: 20
            timeoutSeconds: 10
            failureThreshold: 5
      volumes:
        - name: etcd-client-tls
          secret:
            secretName: etcd-client-tls
            defaultMode: 288
        - name: kas-server-crt
          secret:
            secretName: kas-server-crt
            defaultMode: 288
        - name: kas-kubelet-client-crt
          secret:
            secretName: kas-kubelet-client-crt
            defaultMode: 288
        - name: kas-aggregator-crt
          secret:
            secretName: kas-aggregator-crt
            defaultMode: 288
        - name: sa-signing-key
          secret:
            secretName: sa-signing-key
            defaultMode: 288
        - name: kas-audit-config
          configMap:
            name: kas-audit-config
        - name: kas-egress-selector
          configMap:
            name: kas-egress-selector
        - name: konnectivity
          emptyDir:
            medium: Memory
            sizeLimit: 1Mi
        - name: konnectivity-server
          secret:
            secretName: konnectivity-server
            defaultMode: 288
        - name: metrics-client
          secret:
            secretName: metrics-client
            defaultMode: 288
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
