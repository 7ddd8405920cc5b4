apiVersion: v1
kind: ServiceAccount
metadata:
  name: ignition-server
  namespace: clusters-example
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    hypershift.openshift.io/cluster-id: 00000000-0000-4000-8000-000000000000
    hypershift.openshift.io/control-plane-component: ignition-server
  annotations:
    hypershift.openshift.io/cluster: clusters/example
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: ignition-server
  namespace: clusters-example
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    hypershift.openshift.io/cluster-id: 00000000-0000-4000-8000-000000000000
    hypershift.openshift.io/control-plane-component: ignition-server
  annotations:
    hypershift.openshift.io/cluster: clusters/example
rules:
  - apiGroups:
      - ""
    resources:
      - configmaps
    verbs:
      - list
      - watch
  - apiGroups:
      - ""
    resources:
      - configmaps
    resourceNames:
      - ignition-fetches
    verbs:
      - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: ignition-server
  namespace: clusters-example
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    hypershift.openshift.io/cluster-id: 00000000-0000-4000-8000-000000000000
    hypershift.openshift.io/control-plane-component: ignition-server
  annotations:
    hypershift.openshift.io/cluster: clusters/example
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: ignition-server
subjects:
  - kind: ServiceAccount
    name: ignition-server
    namespace: clusters-example
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: ignition-fetches
  namespace: clusters-example
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    hypershift.openshift.io/cluster-id: 00000000-0000-4000-8000-000000000000
    hypershift.openshift.io/control-plane-component: ignition-server
  annotations:
    hypershift.openshift.io/cluster: clusters/example
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: ignition-server
  namespace: clusters-example
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    hypershift.openshift.io/cluster-id: 00000000-0000-4000-8000-000000000000
    hypershift.openshift.io/control-plane-component: ignition-server
  annotations:
    hypershift.openshift.io/cluster: clusters/example
spec:
  selector:
    matchLabels:
      hypershift.openshift.io/control-plane-component: ignition-server
  minAvailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: ignition-server-to-management
  namespace: clusters-example
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    hypershift.openshift.io/cluster-id: 00000000-0000-4000-8000-000000000000
    hypershift.openshift.io/control-plane-component: ignition-server
  annotations:
    hypershift.openshift.io/cluster: clusters/example
spec:
  podSelector:
    matchLabels:
      hypershift.openshift.io/control-plane-component: ignition-server
  policyTypes:
    - Egress
  egress:
    - ports:
        - protocol: TCP
          port: 443
        - protocol: TCP
          port: 6443
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: ignition-server
  namespace: clusters-example
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    hypershift.openshift.io/cluster-id: 00000000-0000-4000-8000-000000000000
    hypershift.openshift.io/control-plane-component: ignition-server
  annotations:
    hypershift.openshift.io/cluster: clusters/example
spec:
  replicas: 2
  revisionHistoryLimit: 2
  selector:
    matchLabels:
      hypershift.openshift.io/control-plane-component: ignition-server
  template:
    metadata:
      labels:
        app: ignition-server
        app.kubernetes.io/managed-by: hypershift-ts
        hypershift.openshift.io/control-plane-component: ignition-server
        hypershift.openshift.io/hosted-control-plane: clusters-example
      annotations:
        hypershift.openshift.io/cluster: clusters/example
        hypershift.openshift.io/release-image: kubernetes:1.34.3
        component.hypershift.openshift.io/config-hash: e10808d43975dc40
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
                  hypershift.openshift.io/control-plane-component: ignition-server
            - topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels:
                  hypershift.openshift.io/control-plane-component: ignition-server
      priorityClassName: hypershift-control-plane
      serviceAccountName: ignition-server
      automountServiceAccountToken: true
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
        - name: ignition-server
          image: hypershift:test
          command:
            - node
            - --optimize-for-size
            - --v8-pool-size=1
            - /opt/hypershift/ignition-server.mjs
            - --namespace=clusters-example
            - --port=9090
            - --tls-dir=/etc/secrets/ignition-server-serving-cert
            - --tls-min-version=VersionTLS12
            - --tls-ciphers=ECDHE-ECDSA-AES128-GCM-SHA256:ECDHE-RSA-AES128-GCM-SHA256:ECDHE-ECDSA-AES256-GCM-SHA384:ECDHE-RSA-AES256-GCM-SHA384:ECDHE-ECDSA-CHACHA20-POLY1305:ECDHE-RSA-CHACHA20-POLY1305
          env:
            - name: METRICS_PORT
              value: "8080"
          ports:
            - name: https
              containerPort: 9090
              protocol: TCP
            - name: metrics
              containerPort: 8080
              protocol: TCP
          volumeMounts:
            - name: ignition-server-serving-cert
              mountPath: /etc/secrets/ignition-server-serving-cert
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
              port: 9090
              scheme: HTTPS
              path: /healthz
            periodSeconds: 1
            timeoutSeconds: 5
            failureThreshold: 300
          readinessProbe:
            httpGet:
              port: 9090
              scheme: HTTPS
              path: /healthz
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 3
          livenessProbe:
            httpGet:
              port: 9090
              scheme: HTTPS
              path: /healthz
            periodSeconds: 20
            timeoutSeconds: 10
            failureThreshold: 5
      volumes:
        - name: ignition-server-serving-cert
          secret:
            secretName: ignition-server-serving-cert
            defaultMode: 288
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxSurge: 0
      maxUnavailable: 1
