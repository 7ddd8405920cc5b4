apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: hypershift-control-plane
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    app.kubernetes.io/name: hypershift-operator
  annotations:
    helm.sh/resource-policy: keep
value: 100000000
description: For the pods of hosted control planes.
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: hypershift-api-critical
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    app.kubernetes.io/name: hypershift-operator
  annotations:
    helm.sh/resource-policy: keep
value: 100001000
description: For the pods that serve the APIs of hosted clusters.
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: hypershift-etcd
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    app.kubernetes.io/name: hypershift-operator
  annotations:
    helm.sh/resource-policy: keep
value: 100002000
description: For the etcd members of hosted clusters.
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: hypershift-operator
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    app.kubernetes.io/name: hypershift-operator
  annotations:
    helm.sh/resource-policy: keep
value: 100003000
description: For the HyperShift operator.
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: operator
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    app.kubernetes.io/name: hypershift-operator
  namespace: {{ .Release.Namespace | toJson }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: hypershift-operator
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    app.kubernetes.io/name: hypershift-operator
rules:
  - apiGroups:
      - hypershift.openshift.io
    resources:
      - hostedclusters
      - nodepools
      - hostedcontrolplanes
      - machines
      - nodegroups
      - awsendpointservices
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - cluster.open-cluster-management.io
    resources:
      - hypershiftdeployments
    verbs:
      - get
      - list
      - watch
      - patch
  - apiGroups:
      - cluster.open-cluster-management.io
    resources:
      - hypershiftdeployments/status
    verbs:
      - patch
  - apiGroups:
      - apiextensions.k8s.io
    resources:
      - customresourcedefinitions
    resourceNames:
      - hypershiftdeployments.cluster.open-cluster-management.io
    verbs:
      - get
  - apiGroups:
      - hypershift.openshift.io
    resources:
      - hostedclusters/status
      - hostedcontrolplanes/status
      - nodepools/status
      - machines/status
      - nodegroups/status
      - awsendpointservices/status
    verbs:
      - patch
  - apiGroups:
      - ""
    resources:
      - namespaces
      - secrets
      - configmaps
      - services
      - serviceaccounts
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - ""
    resources:
      - persistentvolumeclaims
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - ""
    resources:
      - pods/eviction
    verbs:
      - create
  - apiGroups:
      - ""
    resources:
      - pods
    verbs:
      - list
      - watch
      - delete
  - apiGroups:
      - ""
    resources:
      - nodes
    verbs:
      - list
      - watch
  - apiGroups:
      - scheduling.k8s.io
    resources:
      - priorityclasses
    verbs:
      - list
      - watch
  - apiGroups:
      - policy
    resources:
      - poddisruptionbudgets
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - ""
    resources:
      - events
    verbs:
      - create
      - patch
  - apiGroups:
      - apps
    resources:
      - deployments
      - statefulsets
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - rbac.authorization.k8s.io
    resources:
      - roles
      - rolebindings
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - rbac.authorization.k8s.io
    resources:
      - clusterrolebindings
    resourceNames:
      - hypershift-crd-readers
    verbs:
      - get
      - patch
  - apiGroups:
      - rbac.authorization.k8s.io
    resources:
      - clusterroles
    resourceNames:
      - hypershift-crd-readers
    verbs:
      - bind
  - apiGroups:
      - networking.k8s.io
    resources:
      - networkpolicies
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - route.openshift.io
    resources:
      - routes
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - route.openshift.io
    resources:
      - routes/custom-host
    verbs:
      - create
      - update
  - apiGroups:
      - discovery.k8s.io
    resources:
      - endpointslices
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - discovery.k8s.io
    resources:
      - endpointslices/restricted
    verbs:
      - create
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
  - apiGroups:
      - cluster.x-k8s.io
    resources:
      - clusters
      - machinedeployments
      - machinesets
      - machines
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - infrastructure.cluster.x-k8s.io
    resources:
      - awsclusters
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - infrastructure.cluster.x-k8s.io
    resources:
      - awsmachines
      - awsmachinetemplates
    verbs:
      - get
      - list
      - watch
      - update
      - patch
  - apiGroups:
      - infrastructure.cluster.x-k8s.io
    resources:
      - awsmachines/status
      - awsmachinetemplates/status
    verbs:
      - update
      - patch
  - apiGroups:
      - cluster.x-k8s.io
    resources:
      - machinedeployments
      - machinesets
      - machines
      - machinepools
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - cluster.x-k8s.io
    resources:
      - machinedeployments/scale
      - machinesets/scale
    verbs:
      - get
      - update
      - patch
  - apiGroups:
      - cluster.x-k8s.io
    resources:
      - machines
    verbs:
      - update
      - patch
  - apiGroups:
      - infrastructure.cluster.x-k8s.io
    resources:
      - awsmachinetemplates
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - infrastructure.cluster.x-k8s.io
    resources:
      - awsclusters/status
    verbs:
      - patch
  - apiGroups:
      - infrastructure.cluster.x-k8s.io
    resources:
      - ibmvpcclusters
      - ibmvpcmachines
      - ibmvpcmachinetemplates
    verbs:
      - get
      - list
      - watch
      - update
      - patch
      - create
      - delete
  - apiGroups:
      - infrastructure.cluster.x-k8s.io
    resources:
      - ibmvpcclusters
      - ibmpowervsclusters
      - ibmpowervsimages
      - ibmpowervsmachines
      - ibmpowervsmachinetemplates
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - infrastructure.cluster.x-k8s.io
    resources:
      - ibmvpcmachines
      - ibmvpcmachinetemplates
    verbs:
      - get
      - list
      - watch
      - update
      - patch
  - apiGroups:
      - infrastructure.cluster.x-k8s.io
    resources:
      - ibmvpcmachines/status
      - ibmvpcmachinetemplates/status
    verbs:
      - update
      - patch
  - apiGroups:
      - infrastructure.cluster.x-k8s.io
    resources:
      - ibmvpcmachinetemplates
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - infrastructure.cluster.x-k8s.io
    resources:
      - ibmvpcclusters/status
    verbs:
      - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: hypershift-operator
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    app.kubernetes.io/name: hypershift-operator
roleRef:
  apiGroup: rbac.authorization.k8s.io
  name: hypershift-operator
  kind: ClusterRole
subjects:
  - kind: ServiceAccount
    name: operator
    namespace: {{ .Release.Namespace | toJson }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: hypershift-operator
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    app.kubernetes.io/name: hypershift-operator
  namespace: {{ .Release.Namespace | toJson }}
rules:
  - apiGroups:
      - coordination.k8s.io
    resources:
      - leases
    verbs:
      - get
      - create
      - update
  - apiGroups:
      - ""
    resources:
      - pods
    verbs:
      - get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: hypershift-operator
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    app.kubernetes.io/name: hypershift-operator
  namespace: {{ .Release.Namespace | toJson }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  name: hypershift-operator
  kind: Role
subjects:
  - kind: ServiceAccount
    name: operator
    namespace: {{ .Release.Namespace | toJson }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: hypershift-crd-readers
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    app.kubernetes.io/name: hypershift-operator
  annotations:
    helm.sh/resource-policy: keep
rules:
  - apiGroups:
      - apiextensions.k8s.io
    resources:
      - customresourcedefinitions
    verbs:
      - get
      - list
      - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: hypershift-crd-readers
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    app.kubernetes.io/name: hypershift-operator
  annotations:
    helm.sh/resource-policy: keep
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: hypershift-crd-readers
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: operator
  namespace: {{ .Release.Namespace | toJson }}
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    app.kubernetes.io/name: hypershift-operator
  annotations:
    hypershift.openshift.io/knows-shards: "true"
spec:
  replicas: {{ int .Values.replicas | toJson }}
  selector:
    matchLabels:
      app.kubernetes.io/managed-by: hypershift-ts
      app.kubernetes.io/name: hypershift-operator
  template:
    metadata:
      labels:
        app.kubernetes.io/managed-by: hypershift-ts
        app.kubernetes.io/name: hypershift-operator
    spec:
      serviceAccountName: operator
      priorityClassName: hypershift-operator
      enableServiceLinks: false
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm:
                topologyKey: topology.kubernetes.io/zone
                labelSelector:
                  matchLabels:
                    app.kubernetes.io/managed-by: hypershift-ts
                    app.kubernetes.io/name: hypershift-operator
            - weight: 100
              podAffinityTerm:
                topologyKey: kubernetes.io/hostname
                labelSelector:
                  matchLabels:
                    app.kubernetes.io/managed-by: hypershift-ts
                    app.kubernetes.io/name: hypershift-operator
      securityContext:
        runAsNonRoot: true
        runAsUser: {{ ternary nil 1001 (or .Values.assignedUserIDs (.Capabilities.APIVersions.Has "security.openshift.io/v1")) | toJson }}
        seccompProfile:
          type: RuntimeDefault
      imagePullSecrets: {{ (ternary (list (dict "name" .Values.imagePullSecret)) list (ne .Values.imagePullSecret "")) | toJson }}
      nodeSelector: {{ .Values.nodeSelector | toJson }}
      tolerations: {{ .Values.tolerations | toJson }}
      containers:
        - name: operator
          image: {{ required "set image to the operator image, which make image builds" .Values.image | toJson }}
          imagePullPolicy: {{ .Values.imagePullPolicy | toJson }}
          command:
            - node
            - --optimize-for-size
            - --v8-pool-size=1
            - /opt/hypershift/operator.mjs
          args: {{ concat (list (print "--namespace=" .Release.Namespace) "--health-port=8081") (ternary (list (print "--pull-secret=" .Values.imagePullSecret)) list (ne .Values.imagePullSecret "")) (ternary (list "--assigned-user-ids") list .Values.assignedUserIDs) .Values.extraArgs | toJson }}
          env:
            - name: POD_NAME
              valueFrom:
                fieldRef:
                  apiVersion: v1
                  fieldPath: metadata.name
          ports:
            - name: metrics
              containerPort: 8081
          resources: {{ .Values.resources | default ("{\"value\":{\"requests\":{\"cpu\":\"200m\",\"memory\":\"128Mi\"}}}" | fromJson).value | toJson }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop:
                - ALL
          terminationMessagePolicy: FallbackToLogsOnError
          startupProbe:
            httpGet:
              port: 8081
              path: /readyz
            periodSeconds: 1
            timeoutSeconds: 5
            failureThreshold: 300
          readinessProbe:
            httpGet:
              port: 8081
              path: /readyz
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 3
          livenessProbe:
            httpGet:
              port: 8081
              path: /healthz
            periodSeconds: 20
            timeoutSeconds: 10
            failureThreshold: 5
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: operator
  namespace: {{ .Release.Namespace | toJson }}
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    app.kubernetes.io/name: hypershift-operator
spec:
  selector:
    matchLabels:
      app.kubernetes.io/managed-by: hypershift-ts
      app.kubernetes.io/name: hypershift-operator
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
