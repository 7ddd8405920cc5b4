apiVersion: v1
kind: ServiceAccount
metadata:
  name: cluster-api
  namespace: clusters-example
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    hypershift.openshift.io/cluster-id: 00000000-0000-4000-8000-000000000000
    hypershift.openshift.io/control-plane-component: cluster-api
  annotations:
    hypershift.openshift.io/cluster: clusters/example
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: cluster-api
  namespace: clusters-example
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    hypershift.openshift.io/cluster-id: 00000000-0000-4000-8000-000000000000
    hypershift.openshift.io/control-plane-component: cluster-api
  annotations:
    hypershift.openshift.io/cluster: clusters/example
rules:
  - apiGroups:
      - ""
    resources:
      - secrets
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - ""
    resources:
      - events
    verbs:
      - create
      - patch
  - apiGroups:
      - coordination.k8s.io
    resources:
      - leases
    verbs:
      - get
      - create
      - update
  - apiGroups:
      - cluster.x-k8s.io
    resources:
      - clusters
      - machinedeployments
      - machinehealthchecks
      - machinesets
      - machines
    verbs:
      - get
      - list
      - watch
      - update
      - patch
      - create
      - delete
  - apiGroups:
      - cluster.x-k8s.io
    resources:
      - clusters/status
      - machinedeployments/status
      - machinehealthchecks/status
      - machinesets/status
      - machines/status
    verbs:
      - update
      - patch
  - apiGroups:
      - cluster.x-k8s.io
    resources:
      - clusters/finalizers
      - machinedeployments/finalizers
      - machinehealthchecks/finalizers
      - machinesets/finalizers
      - machines/finalizers
    verbs:
      - update
  - apiGroups:
      - cluster.x-k8s.io
    resources:
      - machinedrainrules
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - addons.cluster.x-k8s.io
    resources:
      - clusterresourcesets
      - clusterresourcesetbindings
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - ""
    resources:
      - configmaps
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - infrastructure.cluster.x-k8s.io
    resources:
      - awsclusters
      - awsmachines
      - awsmachinetemplates
    verbs:
      - get
      - list
      - watch
      - update
      - patch
      - create
      - delete
  - apiGroups:
      - hypershift.openshift.io
    resources:
      - hostedcontrolplanes
    verbs:
      - get
      - list
      - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: cluster-api
  namespace: clusters-example
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    hypershift.openshift.io/cluster-id: 00000000-0000-4000-8000-000000000000
    hypershift.openshift.io/control-plane-component: cluster-api
  annotations:
    hypershift.openshift.io/cluster: clusters/example
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: cluster-api
subjects:
  - kind: ServiceAccount
    name: cluster-api
    namespace: clusters-example
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: cluster-api-to-management
  namespace: clusters-example
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    hypershift.openshift.io/cluster-id: 00000000-0000-4000-8000-000000000000
    hypershift.openshift.io/control-plane-component: cluster-api
  annotations:
    hypershift.openshift.io/cluster: clusters/example
spec:
  podSelector:
    matchLabels:
      hypershift.openshift.io/control-plane-component: cluster-api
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
  name: cluster-api
  namespace: clusters-example
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    hypershift.openshift.io/cluster-id: 00000000-0000-4000-8000-000000000000
    hypershift.openshift.io/control-plane-component: cluster-api
  annotations:
    hypershift.openshift.io/cluster: clusters/example
spec:
  replicas: 1
  revisionHistoryLimit: 2
  selector:
    matchLabels:
      hypershift.openshift.io/control-plane-component: cluster-api
  template:
    metadata:
      labels:
        app: cluster-api
        app.kubernetes.io/managed-by: hypershift-ts
        hypershift.openshift.io/control-plane-component: cluster-api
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
      priorityClassName: hypershift-control-plane
      serviceAccountName: cluster-api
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
        - name: cluster-api
          image: registry.k8s.io/cluster-api/cluster-api-controller:v1.12.11
          command:
            - /manager
            - --namespace=clusters-example
            - --leader-elect=true
            - --health-addr=:9440
            - --diagnostics-address=0
            - --webhook-cert-dir=/etc/secrets/capi-webhooks-tls
            - --feature-gates=MachinePool=false,MachineSetPreflightChecks=false
            - --skip-crd-migration-phases=StorageVersionMigration,CleanupManagedFields
          volumeMounts:
            - name: capi-webhooks-tls
              mountPath: /etc/secrets/capi-webhooks-tls
              readOnly: true
          resources:
            requests:
              cpu: 10m
              memory: 60Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop:
                - ALL
          terminationMessagePolicy: FallbackToLogsOnError
          startupProbe:
            httpGet:
              port: 9440
              path: /readyz
            periodSeconds: 1
            timeoutSeconds: 5
            failureThreshold: 300
          readinessProbe:
            httpGet:
              port: 9440
              path: /readyz
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 3
          livenessProbe:
            httpGet:
              port: 9440
              path: /healthz
            periodSeconds: 20
            timeoutSeconds: 10
            failureThreshold: 5
      volumes:
        - name: capi-webhooks-tls
          secret:
            secretName: capi-webhooks-tls
            defaultMode: 288
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
