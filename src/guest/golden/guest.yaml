apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: hypershift:kubelet-bootstrap
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: system:node-bootstrapper
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: system:bootstrappers:hypershift:nodes
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: hypershift:node-client-approval
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: system:certificates.k8s.io:certificatesigningrequests:nodeclient
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: system:bootstrappers:hypershift:nodes
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: hypershift:node-client-renewal
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: system:certificates.k8s.io:certificatesigningrequests:selfnodeclient
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: system:nodes
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: hypershift:kubelet-client
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: system:kubelet-api-admin
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: User
    name: system:kube-apiserver:kubelet-client
---
apiVersion: v1
kind: Secret
metadata:
  name: bootstrap-token-aaaaaa
  namespace: kube-system
type: bootstrap.kubernetes.io/token
data:
  token-id: YWFhYWFh
  token-secret: YmJiYmJiYmJiYmJiYmJiYg==
  usage-bootstrap-authentication: dHJ1ZQ==
  auth-extra-groups: c3lzdGVtOmJvb3RzdHJhcHBlcnM6aHlwZXJzaGlmdDpub2Rlcw==
  expiration: MjAzMC0wMS0zMVQwODowMDowMFo=
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: hypershift:cluster-autoscaler
rules:
  - apiGroups:
      - ""
    resources:
      - nodes
      - persistentvolumeclaims
      - persistentvolumes
      - pods
    verbs:
      - list
      - watch
  - apiGroups:
      - policy
    resources:
      - poddisruptionbudgets
    verbs:
      - list
      - watch
  - apiGroups:
      - ""
    resources:
      - events
    verbs:
      - create
      - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: hypershift:cluster-autoscaler
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: hypershift:cluster-autoscaler
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: User
    name: system:cluster-autoscaler
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: kube-proxy
  namespace: kube-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: hypershift:kube-proxy
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: system:node-proxier
subjects:
  - kind: ServiceAccount
    name: kube-proxy
    namespace: kube-system
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: kube-proxy
  namespace: kube-system
spec:
  selector:
    matchLabels:
      k8s-app: kube-proxy
  updateStrategy:
    type: RollingUpdate
    rollingUpdate:
      maxUnavailable: 10%
  template:
    metadata:
      labels:
        k8s-app: kube-proxy
    spec:
      hostNetwork: true
      dnsPolicy: Default
      priorityClassName: system-node-critical
      nodeSelector:
        kubernetes.io/os: linux
      tolerations:
        - operator: Exists
      automountServiceAccountToken: true
      enableServiceLinks: false
      containers:
        - name: kube-proxy
          image: registry.k8s.io/kube-proxy:v1.34.3
          command:
            - /usr/local/bin/kube-proxy
            - --hostname-override=$(NODE_NAME)
            - --proxy-mode=nftables
            - --cluster-cidr=10.132.0.0/14
            - --nodeport-addresses=primary
          env:
            - name: NODE_NAME
              valueFrom:
                fieldRef:
                  apiVersion: v1
                  fieldPath: spec.nodeName
            - name: KUBERNETES_SERVICE_HOST
              value: api.example.com
            - name: KUBERNETES_SERVICE_PORT
              value: "30001"
          resources:
            requests:
              cpu: 10m
              memory: 32Mi
          securityContext:
            privileged: true
      serviceAccountName: kube-proxy
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: network-agent
  namespace: kube-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: hypershift:network-agent
rules:
  - apiGroups:
      - ""
    resources:
      - namespaces
      - nodes
      - pods
    verbs:
      - list
      - watch
  - apiGroups:
      - networking.k8s.io
    resources:
      - networkpolicies
    verbs:
      - list
      - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: hypershift:network-agent
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: hypershift:network-agent
subjects:
  - kind: ServiceAccount
    name: network-agent
    namespace: kube-system
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: network-agent
  namespace: kube-system
spec:
  selector:
    matchLabels:
      k8s-app: network-agent
  updateStrategy:
    type: RollingUpdate
    rollingUpdate:
      maxUnavailable: 10%
  template:
    metadata:
      labels:
        k8s-app: network-agent
    spec:
      hostNetwork: true
      dnsPolicy: Default
      priorityClassName: system-node-critical
      nodeSelector:
        kubernetes.io/os: linux
      tolerations:
        - operator: Exists
      automountServiceAccountToken: true
      enableServiceLinks: false
      containers:
        - name: network-agent
          image: hypershift:test
          command:
            - node
            - --optimize-for-size
            - --v8-pool-size=1
            - /opt/hypershift/network-agent.mjs
            - --pod-cidr=10.132.0.0/14
            - --cni-folder=/etc/cni/net.d
          env:
            - name: NODE_NAME
              valueFrom:
                fieldRef:
                  apiVersion: v1
                  fieldPath: spec.nodeName
            - name: KUBERNETES_SERVICE_HOST
              value: api.example.com
            - name: KUBERNETES_SERVICE_PORT
              value: "30001"
          volumeMounts:
            - name: cni
              mountPath: /etc/cni/net.d
            - name: results
              mountPath: /var/lib/cni/results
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
              add:
                - NET_ADMIN
            runAsUser: 0
      serviceAccountName: network-agent
      volumes:
        - name: cni
          hostPath:
            path: /etc/cni/net.d
            type: DirectoryOrCreate
        - name: results
          hostPath:
            path: /var/lib/cni/results
            type: DirectoryOrCreate
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: kube-dns
  namespace: kube-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: hypershift:kube-dns
rules:
  - apiGroups:
      - ""
    resources:
      - endpoints
      - namespaces
      - pods
      - services
    verbs:
      - list
      - watch
  - apiGroups:
      - discovery.k8s.io
    resources:
      - endpointslices
    verbs:
      - list
      - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: hypershift:kube-dns
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: hypershift:kube-dns
subjects:
  - kind: ServiceAccount
    name: kube-dns
    namespace: kube-system
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: kube-dns
  namespace: kube-system
data:
  Corefile: |
    cluster.local:1053 in-addr.arpa:1053 ip6.arpa:1053 {
        errors
        ready
        kubernetes cluster.local in-addr.arpa ip6.arpa {
            pods insecure
            fallthrough in-addr.arpa ip6.arpa
        }
        forward . /etc/resolv.conf
        loadbalance
    }
    .:1053 {
        errors
        health {
            lameduck 5s
        }
        forward . /etc/resolv.conf {
            max_concurrent 1000
        }
        cache 30
        loop
    }
---
apiVersion: v1
kind: Service
metadata:
  name: kube-dns
  namespace: kube-system
spec:
  clusterIP: 172.31.0.10
  selector:
    k8s-app: kube-dns
  ports:
    - name: dns
      protocol: UDP
      port: 53
      targetPort: 1053
    - name: dns-tcp
      protocol: TCP
      port: 53
      targetPort: 1053
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: kube-dns
  namespace: kube-system
spec:
  selector:
    matchLabels:
      k8s-app: kube-dns
  updateStrategy:
    type: RollingUpdate
    rollingUpdate:
      maxUnavailable: 10%
  template:
    metadata:
      labels:
        k8s-app: kube-dns
        hypershift.openshift.io/leaves-drained-nodes: "true"
      annotations:
        component.hypershift.openshift.io/config-hash: 0f79effae1c3ccd8
    spec:
      dnsPolicy: Default
      priorityClassName: system-node-critical
      nodeSelector:
        kubernetes.io/os: linux
      tolerations:
        - operator: Exists
      automountServiceAccountToken: true
      enableServiceLinks: false
      containers:
        - name: kube-dns
          image: registry.k8s.io/coredns/coredns:v1.12.1
          command:
            - /coredns
            - -conf
            - /etc/coredns/Corefile
          volumeMounts:
            - name: config
              mountPath: /etc/coredns
              readOnly: true
          resources:
            requests:
              cpu: 20m
              memory: 40Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop:
                - ALL
              add:
                - NET_BIND_SERVICE
          startupProbe:
            httpGet:
              port: 8181
              path: /ready
            periodSeconds: 1
            timeoutSeconds: 5
            failureThreshold: 300
          readinessProbe:
            httpGet:
              port: 8181
              path: /ready
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 3
          livenessProbe:
            httpGet:
              port: 8080
              path: /health
            periodSeconds: 20
            timeoutSeconds: 10
            failureThreshold: 5
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions:
                  - key: hypershift.openshift.io/drained
                    operator: DoesNotExist
      serviceAccountName: kube-dns
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile:
          type: RuntimeDefault
      volumes:
        - name: config
          configMap:
            name: kube-dns
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata:
  name: kubernetes
  namespace: default
  labels:
    kubernetes.io/service-name: kubernetes
addressType: IPv4
endpoints:
  - addresses:
      - 172.20.0.1
    conditions:
      ready: true
ports:
  - name: https
    protocol: TCP
    port: 6443
---
apiVersion: v1
kind: Endpoints
metadata:
  name: kubernetes
  namespace: default
  labels:
    endpointslice.kubernetes.io/skip-mirror: "true"
subsets:
  - addresses:
      - ip: 172.20.0.1
    ports:
      - name: https
        protocol: TCP
        port: 6443
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: kube-apiserver-proxy
  namespace: kube-system
data:
  haproxy.cfg: |
    global
      maxconn 4000
      nbthread 1
    defaults
      mode tcp
      option tcpka
      timeout connect 10s
      timeout client 24h
      timeout server 24h
      timeout client-fin 30s
      timeout server-fin 30s
    resolvers node
      parse-resolv-conf
    frontend health
      mode http
      bind 172.20.0.1:9444
      monitor-uri /healthz
    listen kube-apiserver
      bind 172.20.0.1:6443
      server published api.example.com:30001 resolvers node resolve-prefer ipv4 init-addr libc,none
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: kube-apiserver-proxy
  namespace: kube-system
spec:
  selector:
    matchLabels:
      k8s-app: kube-apiserver-proxy
  updateStrategy:
    type: RollingUpdate
    rollingUpdate:
      maxUnavailable: 10%
  template:
    metadata:
      labels:
        k8s-app: kube-apiserver-proxy
      annotations:
        component.hypershift.openshift.io/config-hash: f1746706e1905197
    spec:
      hostNetwork: true
      dnsPolicy: Default
      priorityClassName: system-node-critical
      nodeSelector:
        kubernetes.io/os: linux
      tolerations:
        - operator: Exists
      automountServiceAccountToken: false
      enableServiceLinks: false
      containers:
        - name: kube-apiserver-proxy
          image: docker.io/library/haproxy:3.2.19-alpine
          command:
            - /usr/local/sbin/haproxy
            - -db
            - -f
            - /etc/haproxy/haproxy.cfg
          volumeMounts:
            - name: config
              mountPath: /etc/haproxy
              readOnly: true
          resources:
            requests:
              cpu: 10m
              memory: 16Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop:
                - ALL
            runAsNonRoot: true
            runAsUser: 65532
            runAsGroup: 65532
            seccompProfile:
              type: RuntimeDefault
          startupProbe:
            httpGet:
              host: 172.20.0.1
              port: 9444
              path: /healthz
            periodSeconds: 1
            timeoutSeconds: 5
            failureThreshold: 300
          readinessProbe:
            httpGet:
              host: 172.20.0.1
              port: 9444
              path: /healthz
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 3
          livenessProbe:
            httpGet:
              host: 172.20.0.1
              port: 9444
              path: /healthz
            periodSeconds: 20
            timeoutSeconds: 10
            failureThreshold: 5
      initContainers:
        - name: add-address
          image: hypershift:test
          command:
            - ip
            - address
            - replace
            - 172.20.0.1/32
            - dev
            - lo
            - scope
            - host
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop:
                - ALL
              add:
                - NET_ADMIN
            runAsUser: 0
      volumes:
        - name: config
          configMap:
            name: kube-apiserver-proxy
      terminationGracePeriodSeconds: 1
---
apiVersion: v1
kind: Secret
metadata:
  name: konnectivity-agent
  namespace: kube-system
data:
  tls.crt: Q0VSVA==
  tls.key: S0VZ
  ca.crt: Q0E=
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: konnectivity-agent
  namespace: kube-system
spec:
  selector:
    matchLabels:
      k8s-app: konnectivity-agent
  updateStrategy:
    type: RollingUpdate
    rollingUpdate:
      maxUnavailable: 10%
  template:
    metadata:
      labels:
        k8s-app: konnectivity-agent
      annotations:
        component.hypershift.openshift.io/config-hash: bdffe246acdf3112
    spec:
      hostNetwork: true
      dnsPolicy: Default
      priorityClassName: system-node-critical
      nodeSelector:
        kubernetes.io/os: linux
      tolerations:
        - operator: Exists
      automountServiceAccountToken: false
      enableServiceLinks: false
      containers:
        - name: konnectivity-agent
          image: hypershift:test
          command:
            - node
            - --optimize-for-size
            - --v8-pool-size=1
            - /opt/hypershift/tunnel-agent.mjs
            - --server-host=api.example.com
            - --server-port=30002
            - --server-name=konnectivity-server
            - --tls-dir=/etc/konnectivity
          env:
            - name: NODE_NAME
              valueFrom:
                fieldRef:
                  apiVersion: v1
                  fieldPath: spec.nodeName
            - name: NODE_IP
              valueFrom:
                fieldRef:
                  apiVersion: v1
                  fieldPath: status.hostIP
          volumeMounts:
            - name: tls
              mountPath: /etc/konnectivity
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
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile:
          type: RuntimeDefault
      volumes:
        - name: tls
          secret:
            secretName: konnectivity-agent
