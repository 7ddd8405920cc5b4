apiVersion: v1
kind: Service
metadata:
  name: openshift-apiserver
  namespace: clusters-example
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    hypershift.openshift.io/cluster-id: 00000000-0000-4000-8000-000000000000
    hypershift.openshift.io/control-plane-component: openshift-apiserver
  annotations:
    hypershift.openshift.io/cluster: clusters/example
spec:
  type: ClusterIP
  selector:
    hypershift.openshift.io/control-plane-component: openshift-apiserver
  ports:
    - name: https
      protocol: TCP
      port: 443
      targetPort: https
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: openshift-apiserver
  namespace: clusters-example
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    hypershift.openshift.io/cluster-id: 00000000-0000-4000-8000-000000000000
    hypershift.openshift.io/control-plane-component: openshift-apiserver
  annotations:
    hypershift.openshift.io/cluster: clusters/example
data:
  config.yaml: |
    apiVersion: openshiftcontrolplane.config.openshift.io/v1
    kind: OpenShiftAPIServerConfig
    servingInfo:
      bindAddress: 0.0.0.0:8443
      bindNetwork: tcp
      certFile: /etc/secrets/openshift-apiserver-cert/tls.crt
      keyFile: /etc/secrets/openshift-apiserver-cert/tls.key
      minTLSVersion: VersionTLS12
      cipherSuites:
        - TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256
        - TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256
        - TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384
        - TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384
    kubeClientConfig:
      kubeConfig: /etc/secrets/openshift-apiserver-kubeconfig/kubeconfig
    apiServerArguments:
      etcd-cafile:
        - /etc/secrets/etcd-client-tls/ca.crt
      etcd-certfile:
        - /etc/secrets/etcd-client-tls/tls.crt
      etcd-keyfile:
        - /etc/secrets/etcd-client-tls/tls.key
      etcd-servers:
        - https://etcd-client:2379
      etcd-prefix:
        - /openshift.io
      encryption-provider-config:
        - /etc/secrets/openshift-apiserver-encryption-config-b16410d2/config.yaml
      audit-policy-file:
        - /etc/config/openshift-apiserver-audit-config/policy.yaml
      audit-log-path:
        - "-"
      audit-log-truncate-enabled:
        - "true"
      audit-webhook-config-file:
        - /etc/secrets/openshift-apiserver-audit-webhook/kubeconfig
      audit-webhook-mode:
        - batch
      audit-webhook-batch-max-wait:
        - 1s
      audit-webhook-initial-backoff:
        - 10ms
      audit-webhook-truncate-enabled:
        - "true"
    apiServers:
      perGroupOptions:
        - name: apps.openshift.io
          disabledVersions:
            - v1
        - name: build.openshift.io
          disabledVersions:
            - v1
    admission:
      disabledPlugins:
        - quota.openshift.io/ClusterResourceQuota
        - project.openshift.io/ProjectRequestLimit
    routingConfig:
      subdomain: apps.example.hypershift.local
---
apiVersion: v1
kind: Secret
metadata:
  name: openshift-apiserver-encryption-config-b16410d2
  namespace: clusters-example
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    hypershift.openshift.io/cluster-id: 00000000-0000-4000-8000-000000000000
    hypershift.openshift.io/control-plane-component: openshift-apiserver
  annotations:
    hypershift.openshift.io/cluster: clusters/example
data:
  config.yaml: YXBpVmVyc2lvbjogYXBpc2VydmVyLmNvbmZpZy5rOHMuaW8vdjEKa2luZDogRW5jcnlwdGlvbkNvbmZpZ3VyYXRpb24KcmVzb3VyY2VzOgogIC0gcmVzb3VyY2VzOgogICAgICAtIHJvdXRlcy5yb3V0ZS5vcGVuc2hpZnQuaW8KICAgIHByb3ZpZGVyczoKICAgICAgLSBrbXM6CiAgICAgICAgICBhcGlWZXJzaW9uOiB2MgogICAgICAgICAgbmFtZTogYXdzLTZjMzMxMzdhNmE2MjNmOTEKICAgICAgICAgIGVuZHBvaW50OiB1bml4Oi8vL3J1bi9rbXMvYXdzLTZjMzMxMzdhNmE2MjNmOTEuc29jawogICAgICAgICAgdGltZW91dDogMTBzCiAgICAgIC0gaWRlbnRpdHk6IHt9Cg==
  kms.json: eyJrZXlzIjpbeyJuYW1lIjoiYXdzLTZjMzMxMzdhNmE2MjNmOTEiLCJzb2NrZXQiOiIvcnVuL2ttcy9hd3MtNmMzMzEzN2E2YTYyM2Y5MS5zb2NrIiwia2V5Ijp7InByb3ZpZGVyIjoiQVdTIiwiYXJuIjoiYXJuOmF3czprbXM6dXMtZWFzdC0xOjEyMzQ1Njc4OTAxMjprZXkvMSIsInJlZ2lvbiI6InVzLWVhc3QtMSIsInJvbGVBUk4iOiJyb2xlIn19XSwiaXNzdWVyIjoiaHR0cHM6Ly9rdWJlcm5ldGVzLmRlZmF1bHQuc3ZjIiwic2lnbmluZ0tleUZpbGUiOiIvZXRjL3NlY3JldHMvc2Etc2lnbmluZy1rZXkvc2VydmljZS1hY2NvdW50LmtleSJ9
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: openshift-apiserver-audit-config
  namespace: clusters-example
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    hypershift.openshift.io/cluster-id: 00000000-0000-4000-8000-000000000000
    hypershift.openshift.io/control-plane-component: openshift-apiserver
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
apiVersion: v1
kind: Secret
metadata:
  name: openshift-apiserver-audit-webhook
  namespace: clusters-example
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    hypershift.openshift.io/cluster-id: 00000000-0000-4000-8000-000000000000
    hypershift.openshift.io/control-plane-component: openshift-apiserver
  annotations:
    hypershift.openshift.io/cluster: clusters/example
data:
  kubeconfig: YXBpVmVyc2lvbjogdjEKa2luZDogQ29uZmlnCmN1cnJlbnQtY29udGV4dDogcmVjZWl2ZXIKY2x1c3RlcnM6CiAgLSBuYW1lOiByZWNlaXZlcgogICAgY2x1c3RlcjoKICAgICAgc2VydmVyOiBodHRwOi8vMTI3LjAuMC4xOjgwOTUvZXZlbnRzCiAgICAgIHByb3h5LXVybDogc29ja3M1Oi8vMTI3LjAuMC4xOjgwOTEKdXNlcnM6CiAgLSBuYW1lOiByZWNlaXZlcgogICAgdXNlcjoge30KY29udGV4dHM6CiAgLSBuYW1lOiByZWNlaXZlcgogICAgY29udGV4dDoKICAgICAgY2x1c3RlcjogcmVjZWl2ZXIKICAgICAgdXNlcjogcmVjZWl2ZXIK
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: openshift-apiserver-to-outside
  namespace: clusters-example
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    hypershift.openshift.io/cluster-id: 00000000-0000-4000-8000-000000000000
    hypershift.openshift.io/control-plane-component: openshift-apiserver
  annotations:
    hypershift.openshift.io/cluster: clusters/example
spec:
  podSelector:
    matchLabels:
      hypershift.openshift.io/control-plane-component: openshift-apiserver
  policyTypes:
    - Egress
  egress:
    - to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except:
              - 192.0.2.100/32
        - ipBlock:
            cidr: ::/0
            except: []
        - namespaceSelector:
            matchExpressions:
              - key: hypershift.openshift.io/hosted-control-plane
                operator: DoesNotExist
    - to:
        - ipBlock:
            cidr: 192.0.2.100/32
      ports:
        - protocol: TCP
          port: 1
          endPort: 6442
        - protocol: TCP
          port: 6444
          endPort: 65535
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: openshift-apiserver
  namespace: clusters-example
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    hypershift.openshift.io/cluster-id: 00000000-0000-4000-8000-000000000000
    hypershift.openshift.io/control-plane-component: openshift-apiserver
  annotations:
    hypershift.openshift.io/cluster: clusters/example
spec:
  replicas: 1
  revisionHistoryLimit: 2
  selector:
    matchLabels:
      hypershift.openshift.io/control-plane-component: openshift-apiserver
  template:
    metadata:
      labels:
        app: openshift-apiserver
        app.kubernetes.io/managed-by: hypershift-ts
        hypershift.openshift.io/control-plane-component: openshift-apiserver
        hypershift.openshift.io/hosted-control-plane: clusters-example
      annotations:
        hypershift.openshift.io/cluster: clusters/example
        hypershift.openshift.io/release-image: example.com/ocp:4.21.2
        component.hypershift.openshift.io/config-hash: d7853b93d7e13e59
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
      terminationGracePeriodSeconds: 10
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
        - name: openshift-apiserver
          image: example.com/ocp/openshift-apiserver:1
          command:
            - openshift-apiserver
            - start
            - --config=/etc/config/openshift-apiserver/config.yaml
            - --authentication-kubeconfig=/etc/secrets/openshift-apiserver-kubeconfig/kubeconfig
            - --authorization-kubeconfig=/etc/secrets/openshift-apiserver-kubeconfig/kubeconfig
            - --authentication-skip-lookup=true
            - --authorization-always-allow-paths=/healthz,/readyz,/livez
            - --requestheader-client-ca-file=/etc/secrets/openshift-apiserver-cert/ca.crt
            - --requestheader-allowed-names=system:kube-aggregator
          env:
            - name: TMPDIR
              value: /run/scratch
            - name: HTTP_PROXY
              value: http://127.0.0.1:8090
            - name: HTTPS_PROXY
              value: http://127.0.0.1:8090
            - name: NO_PROXY
              value: kube-apiserver:6443,etcd-client:2379
            - name: GODEBUG
              value: fips140=on
            - name: PATH
              value: /usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin:/
          ports:
            - name: https
              containerPort: 8443
              protocol: TCP
          volumeMounts:
            - name: openshift-apiserver
              mountPath: /etc/config/openshift-apiserver
              readOnly: true
            - name: openshift-apiserver-cert
              mountPath: /etc/secrets/openshift-apiserver-cert
              readOnly: true
            - name: openshift-apiserver-kubeconfig
              mountPath: /etc/secrets/openshift-apiserver-kubeconfig
              readOnly: true
            - name: scratch
              mountPath: /run/scratch
            - name: etcd-client-tls
              mountPath: /etc/secrets/etcd-client-tls
              readOnly: true
            - name: openshift-apiserver-encryption-config-b16410d2
              mountPath: /etc/secrets/openshift-apiserver-encryption-config-b16410d2
              readOnly: true
            - name: kms
              mountPath: /run/kms
            - name: openshift-apiserver-audit-config
              mountPath: /etc/config/openshift-apiserver-audit-config
              readOnly: true
            - name: openshift-apiserver-audit-webhook
              mountPath: /etc/secrets/openshift-apiserver-audit-webhook
              readOnly: true
          resources:
            requests:
              cpu: 20m
              memory: 150Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop:
                - ALL
          terminationMessagePolicy: FallbackToLogsOnError
          startupProbe:
            httpGet:
              port: 8443
              scheme: HTTPS
              path: /readyz
            periodSeconds: 1
            timeoutSeconds: 5
            failureThreshold: 300
          readinessProbe:
            httpGet:
              port: 8443
              scheme: HTTPS
              path: /readyz?exclude=kms-providers
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 3
          livenessProbe:
            httpGet:
              port: 8443
              scheme: HTTPS
              path: /livez?exclude=etcd
            periodSeconds: 20
            timeoutSeconds: 10
            failureThreshold: 5
          lifecycle:
            preStop:
              sleep:
                seconds: 5
        - name: kms-plugin
          image: hypershift:test
          command:
            - node
            - --optimize-for-size
            - --v8-pool-size=1
            - /opt/hypershift/kms-plugin.mjs
            - --config=/etc/secrets/openshift-apiserver-encryption-config-b16410d2/kms.json
            - --health-port=8097
          env:
            - name: HYPERSHIFT_FIPS
              value: "1"
          volumeMounts:
            - name: openshift-apiserver-encryption-config-b16410d2
              mountPath: /etc/secrets/openshift-apiserver-encryption-config-b16410d2
              readOnly: true
            - name: kms
              mountPath: /run/kms
            - name: sa-signing-key
              mountPath: /etc/secrets/sa-signing-key
              readOnly: true
          resources:
            requests:
              cpu: 10m
              memory: 64Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop:
                - ALL
          terminationMessagePolicy: FallbackToLogsOnError
          startupProbe:
            httpGet:
              port: 8097
              path: /readyz
            periodSeconds: 1
            timeoutSeconds: 5
            failureThreshold: 300
          readinessProbe:
            httpGet:
              port: 8097
              path: /readyz
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 3
          livenessProbe:
            httpGet:
              port: 8097
              path: /healthz
            periodSeconds: 20
            timeoutSeconds: 10
            failureThreshold: 5
          lifecycle:
            preStop:
              sleep:
                seconds: 5
        - name: konnectivity-proxy
          image: hypershift:test
          command:
            - node
            - --optimize-for-size
            - --v8-pool-size=1
            - /opt/hypershift/tunnel-client.mjs
            - --server=konnectivity-server-local:8090
            - --tls-dir=/etc/secrets/konnectivity-client
            - --kubeconfig=/etc/secrets/openshift-apiserver-kubeconfig/kubeconfig
            - --port=8090
            - --audit-port=8091
            - --health-port=8092
          env:
            - name: HYPERSHIFT_FIPS
              value: "1"
          volumeMounts:
            - name: konnectivity-client
              mountPath: /etc/secrets/konnectivity-client
              readOnly: true
            - name: openshift-apiserver-kubeconfig
              mountPath: /etc/secrets/openshift-apiserver-kubeconfig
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
          lifecycle:
            preStop:
              sleep:
                seconds: 5
      volumes:
        - name: openshift-apiserver
          configMap:
            name: openshift-apiserver
        - name: openshift-apiserver-cert
          secret:
            secretName: openshift-apiserver-cert
            defaultMode: 288
        - name: openshift-apiserver-kubeconfig
          secret:
            secretName: openshift-apiserver-kubeconfig
            defaultMode: 288
        - name: scratch
          emptyDir:
            medium: Memory
            sizeLimit: 1Mi
        - name: etcd-client-tls
          secret:
            secretName: etcd-client-tls
            defaultMode: 288
        - name: openshift-apiserver-encryption-config-b16410d2
          secret:
            secretName: openshift-apiserver-encryption-config-b16410d2
            defaultMode: 288
        - name: kms
          emptyDir:
            medium: Memory
            sizeLimit: 1Mi
        - name: openshift-apiserver-audit-config
          configMap:
            name: openshift-apiserver-audit-config
        - name: openshift-apiserver-audit-webhook
          secret:
            secretName: openshift-apiserver-audit-webhook
            defaultMode: 288
        - name: sa-signing-key
          secret:
            secretName: sa-signing-key
            defaultMode: 288
        - name: konnectivity-client
          secret:
            secretName: konnectivity-client
            defaultMode: 288
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
