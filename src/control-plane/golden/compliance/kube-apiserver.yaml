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
kind: Secret
metadata:
  name: kas-secret-encryption-config-6a216e89
  namespace: clusters-example
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    hypershift.openshift.io/cluster-id: 00000000-0000-4000-8000-000000000000
    hypershift.openshift.io/control-plane-component: kube-apiserver
  annotations:
    hypershift.openshift.io/cluster: clusters/example
data:
  config.yaml: YXBpVmVyc2lvbjogYXBpc2VydmVyLmNvbmZpZy5rOHMuaW8vdjEKa2luZDogRW5jcnlwdGlvbkNvbmZpZ3VyYXRpb24KcmVzb3VyY2VzOgogIC0gcmVzb3VyY2VzOgogICAgICAtIHNlY3JldHMKICAgICAgLSBjb25maWdtYXBzCiAgICBwcm92aWRlcnM6CiAgICAgIC0ga21zOgogICAgICAgICAgYXBpVmVyc2lvbjogdjIKICAgICAgICAgIG5hbWU6IGF3cy02YzMzMTM3YTZhNjIzZjkxCiAgICAgICAgICBlbmRwb2ludDogdW5peDovLy9ydW4va21zL2F3cy02YzMzMTM3YTZhNjIzZjkxLnNvY2sKICAgICAgICAgIHRpbWVvdXQ6IDEwcwogICAgICAtIGlkZW50aXR5OiB7fQo=
  kms.json: eyJrZXlzIjpbeyJuYW1lIjoiYXdzLTZjMzMxMzdhNmE2MjNmOTEiLCJzb2NrZXQiOiIvcnVuL2ttcy9hd3MtNmMzMzEzN2E2YTYyM2Y5MS5zb2NrIiwia2V5Ijp7InByb3ZpZGVyIjoiQVdTIiwiYXJuIjoiYXJuOmF3czprbXM6dXMtZWFzdC0xOjEyMzQ1Njc4OTAxMjprZXkvMSIsInJlZ2lvbiI6InVzLWVhc3QtMSIsInJvbGVBUk4iOiJyb2xlIn19XSwiaXNzdWVyIjoiaHR0cHM6Ly9rdWJlcm5ldGVzLmRlZmF1bHQuc3ZjIiwic2lnbmluZ0tleUZpbGUiOiIvZXRjL3NlY3JldHMvc2Etc2lnbmluZy1rZXkvc2VydmljZS1hY2NvdW50LmtleSJ9
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: kas-authentication
  namespace: clusters-example
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    hypershift.openshift.io/cluster-id: 00000000-0000-4000-8000-000000000000
    hypershift.openshift.io/control-plane-component: kube-apiserver
  annotations:
    hypershift.openshift.io/cluster: clusters/example
data:
  config.yaml: |
    apiVersion: v1
    kind: Config
    current-context: oauth
    clusters:
      - name: oauth
        cluster:
          server: https://oauth.hypershift.invalid:8443/tokenreview
          certificate-authority: /etc/secrets/kas-token-review-client/ca.crt
    users:
      - name: oauth
        user:
          client-certificate: /etc/secrets/kas-token-review-client/tls.crt
          client-key: /etc/secrets/kas-token-review-client/tls.key
    contexts:
      - name: oauth
        context:
          cluster: oauth
          user: oauth
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: kas-image-admission
  namespace: clusters-example
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    hypershift.openshift.io/cluster-id: 00000000-0000-4000-8000-000000000000
    hypershift.openshift.io/control-plane-component: kube-apiserver
  annotations:
    hypershift.openshift.io/cluster: clusters/example
data:
  config.yaml: |
    apiVersion: apiserver.config.k8s.io/v1
    kind: AdmissionConfiguration
    plugins:
      - name: ImagePolicyWebhook
        configuration:
          imagePolicy:
            kubeConfigFile: /etc/config/kas-image-admission/kubeconfig
            allowTTL: -1
            denyTTL: -1
            defaultAllow: false
  kubeconfig: |
    apiVersion: v1
    kind: Config
    current-context: image-policy
    clusters:
      - name: image-policy
        cluster:
          server: https://127.0.0.1:8000/review
          certificate-authority: /etc/secrets/portieris-certs/ca.crt
    contexts:
      - name: image-policy
        context:
          cluster: image-policy
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: image-policy-access
  namespace: clusters-example
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    hypershift.openshift.io/cluster-id: 00000000-0000-4000-8000-000000000000
    hypershift.openshift.io/control-plane-component: kube-apiserver
  annotations:
    hypershift.openshift.io/cluster: clusters/example
data:
  kubeconfig: |
    apiVersion: v1
    kind: Config
    current-context: image-policy
    clusters:
      - name: image-policy
        cluster:
          server: https://127.0.0.1:6443
          tls-server-name: localhost
          certificate-authority: /etc/secrets/image-policy-client/ca.crt
    users:
      - name: image-policy
        user:
          client-certificate: /etc/secrets/image-policy-client/tls.crt
          client-key: /etc/secrets/image-policy-client/tls.key
    contexts:
      - name: image-policy
        context:
          cluster: image-policy
          user: image-policy
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: image-policy-ca
  namespace: clusters-example
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    hypershift.openshift.io/cluster-id: 00000000-0000-4000-8000-000000000000
    hypershift.openshift.io/control-plane-component: kube-apiserver
  annotations:
    hypershift.openshift.io/cluster: clusters/example
data:
  ca.crt: ""
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: image-policy-config
  namespace: clusters-example
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    hypershift.openshift.io/cluster-id: 00000000-0000-4000-8000-000000000000
    hypershift.openshift.io/control-plane-component: kube-apiserver
  annotations:
    hypershift.openshift.io/cluster: clusters/example
data:
  config.json: |-
    {
      "rules": [
        {
          "name": "registry.example.com/*"
        }
      ],
      "secretFolders": {},
      "systemImages": [
        "hypershift:test",
        "registry.k8s.io/kube-proxy:v1.34.3",
        "registry.k8s.io/coredns/coredns:v1.12.1",
        "docker.io/library/haproxy:3.2.19-alpine",
        "registry.k8s.io/pause:3.10.1"
      ],
      "pauseImage": "registry.k8s.io/pause:3.10.1",
      "imageContentSources": []
    }
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: image-policy-node-images
  namespace: clusters-example
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    hypershift.openshift.io/cluster-id: 00000000-0000-4000-8000-000000000000
    hypershift.openshift.io/control-plane-component: kube-apiserver
  annotations:
    hypershift.openshift.io/cluster: clusters/example
data:
  images: |-
    hypershift:test
    registry.k8s.io/kube-proxy:v1.34.3
    registry.k8s.io/coredns/coredns:v1.12.1
    docker.io/library/haproxy:3.2.19-alpine
    registry.k8s.io/pause:3.10.1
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
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: kube-apiserver-to-outside
  namespace: clusters-example
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    hypershift.openshift.io/cluster-id: 00000000-0000-4000-8000-000000000000
    hypershift.openshift.io/control-plane-component: kube-apiserver
  annotations:
    hypershift.openshift.io/cluster: clusters/example
spec:
  podSelector:
    matchLabels:
      hypershift.openshift.io/control-plane-component: kube-apiserver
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
        component.hypershift.openshift.io/config-hash: 6ffe9a9b381fdd63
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
            - --enable-admission-plugins=NodeRestriction,ImagePolicyWebhook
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
            - --encryption-provider-config=/etc/secrets/kas-secret-encryption-config-6a216e89/config.yaml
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
            - --authentication-token-webhook-config-file=/etc/config/kas-authentication/config.yaml
            - --authentication-token-webhook-version=v1
            - --authentication-token-webhook-cache-ttl=0s
            - --admission-control-config-file=/etc/config/kas-image-admission/config.yaml
            - --tls-min-version=VersionTLS12
            - --tls-cipher-suites=TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256,TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256,TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384,TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384
            - --audit-policy-file=/etc/config/kas-audit-config/policy.yaml
            - --audit-log-path=-
            - --audit-log-truncate-enabled=true
          env:
            - name: GODEBUG
              value: fips140=on
          ports:
            - name: client
              containerPort: 6443
              protocol: TCP
          volumeMounts:
            - name: etcd-client-tls
              mountPath: /etc/secrets/etcd-client-tls
              readOnly: true
            - name: kas-secret-encryption-config-6a216e89
              mountPath: /etc/secrets/kas-secret-encryption-config-6a216e89
              readOnly: true
            - name: kms
              mountPath: /run/kms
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
            - name: kas-authentication
              mountPath: /etc/config/kas-authentication
              readOnly: true
            - name: kas-token-review-client
              mountPath: /etc/secrets/kas-token-review-client
              readOnly: true
            - name: kas-image-admission
              mountPath: /etc/config/kas-image-admission
              readOnly: true
            - name: portieris-certs
              mountPath: /etc/secrets/portieris-certs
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
              path: /readyz?exclude=kms-providers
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
            - --direct-route=oauth.hypershift.invalid:8443=oauth-openshift-review:8443
            - --direct-route=image-policy.hypershift.invalid:8000=127.0.0.1:8000
          env:
            - name: API_SERVER_PORT
              value: "6443"
            - name: METRICS_CLIENT_DIR
              value: /etc/secrets/metrics-client
            - name: HYPERSHIFT_FIPS
              value: "1"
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
        - name: kms-plugin
          image: hypershift:test
          command:
            - node
            - --optimize-for-size
            - --v8-pool-size=1
            - /opt/hypershift/kms-plugin.mjs
            - --config=/etc/secrets/kas-secret-encryption-config-6a216e89/kms.json
            - --health-port=8097
          env:
            - name: HYPERSHIFT_FIPS
              value: "1"
          volumeMounts:
            - name: kas-secret-encryption-config-6a216e89
              mountPath: /etc/secrets/kas-secret-encryption-config-6a216e89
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
        - name: image-policy
          image: hypershift:test
          command:
            - node
            - --optimize-for-size
            - --v8-pool-size=1
            - /opt/hypershift/image-policy.mjs
            - --port=8000
            - --health-port=8001
            - --tls-dir=/etc/secrets/portieris-certs
            - --kubeconfig=/etc/config/image-policy-access/kubeconfig
            - --config=/etc/config/image-policy-config/config.json
            - --node-images=/etc/config/image-policy-node-images/images
            - --pull-secret=/etc/secrets/pull-secret/.dockerconfigjson
            - --ca-file=/etc/config/image-policy-ca/ca.crt
            - --tls-min-version=VersionTLS12
            - --tls-ciphers=ECDHE-ECDSA-AES128-GCM-SHA256:ECDHE-RSA-AES128-GCM-SHA256:ECDHE-ECDSA-AES256-GCM-SHA384:ECDHE-RSA-AES256-GCM-SHA384
          env:
            - name: HYPERSHIFT_FIPS
              value: "1"
          volumeMounts:
            - name: portieris-certs
              mountPath: /etc/secrets/portieris-certs
              readOnly: true
            - name: image-policy-client
              mountPath: /etc/secrets/image-policy-client
              readOnly: true
            - name: image-policy-access
              mountPath: /etc/config/image-policy-access
              readOnly: true
            - name: image-policy-ca
              mountPath: /etc/config/image-policy-ca
              readOnly: true
            - name: image-policy-config
              mountPath: /etc/config/image-policy-config
              readOnly: true
            - name: image-policy-node-images
              mountPath: /etc/config/image-policy-node-images
              readOnly: true
            - name: pull-secret
              mountPath: /etc/secrets/pull-secret
              readOnly: true
          resources:
            requests:
              cpu: 10m
              memory: 48Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop:
                - ALL
          terminationMessagePolicy: FallbackToLogsOnError
          startupProbe:
            httpGet:
              port: 8001
              path: /readyz
            periodSeconds: 1
            timeoutSeconds: 5
            failureThreshold: 300
          readinessProbe:
            httpGet:
              port: 8001
              path: /readyz
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 3
          livenessProbe:
            httpGet:
              port: 8001
              path: /healthz
            periodSeconds: 20
            timeoutSeconds: 10
            failureThreshold: 5
      volumes:
        - name: etcd-client-tls
          secret:
            secretName: etcd-client-tls
            defaultMode: 288
        - name: kas-secret-encryption-config-6a216e89
          secret:
            secretName: kas-secret-encryption-config-6a216e89
            defaultMode: 288
        - name: kms
          emptyDir:
            medium: Memory
            sizeLimit: 1Mi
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
        - name: kas-authentication
          configMap:
            name: kas-authentication
        - name: kas-token-review-client
          secret:
            secretName: kas-token-review-client
            defaultMode: 288
        - name: kas-image-admission
          configMap:
            name: kas-image-admission
        - name: portieris-certs
          secret:
            secretName: portieris-certs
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
        - name: image-policy-client
          secret:
            secretName: image-policy-client
            defaultMode: 288
        - name: image-policy-access
          configMap:
            name: image-policy-access
        - name: image-policy-ca
          configMap:
            name: image-policy-ca
        - name: image-policy-config
          configMap:
            name: image-policy-config
        - name: image-policy-node-images
          configMap:
            name: image-policy-node-images
        - name: pull-secret
          secret:
            secretName: pull-secret
            defaultMode: 288
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
