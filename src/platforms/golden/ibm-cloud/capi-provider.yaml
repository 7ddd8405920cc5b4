apiVersion: v1
kind: ServiceAccount
metadata:
  name: capi-provider
  namespace: clusters-example
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    hypershift.openshift.io/cluster-id: 00000000-0000-4000-8000-000000000000
    hypershift.openshift.io/control-plane-component: capi-provider
  annotations:
    hypershift.openshift.io/cluster: clusters/example
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: capi-provider
  namespace: clusters-example
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    hypershift.openshift.io/cluster-id: 00000000-0000-4000-8000-000000000000
    hypershift.openshift.io/control-plane-component: capi-provider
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
      - machinesets
      - machines
    verbs:
      - get
      - list
      - watch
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
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: capi-provider
  namespace: clusters-example
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    hypershift.openshift.io/cluster-id: 00000000-0000-4000-8000-000000000000
    hypershift.openshift.io/control-plane-component: capi-provider
  annotations:
    hypershift.openshift.io/cluster: clusters/example
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: capi-provider
subjects:
  - kind: ServiceAccount
    name: capi-provider
    namespace: clusters-example
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: capi-provider-to-management
  namespace: clusters-example
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    hypershift.openshift.io/cluster-id: 00000000-0000-4000-8000-000000000000
    hypershift.openshift.io/control-plane-component: capi-provider
  annotations:
    hypershift.openshift.io/cluster: clusters/example
spec:
  podSelector:
    matchLabels:
      hypershift.openshift.io/control-plane-component: capi-provider
  policyTypes:
    - Egress
  egress:
    - ports:
        - protocol: TCP
          port: 443
        - protocol: TCP
          port: 6443
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: capi-provider-to-outside
  namespace: clusters-example
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    hypershift.openshift.io/cluster-id: 00000000-0000-4000-8000-000000000000
    hypershift.openshift.io/control-plane-component: capi-provider
  annotations:
    hypershift.openshift.io/cluster: clusters/example
spec:
  podSelector:
    matchLabels:
      hypershift.openshift.io/control-plane-component: capi-provider
  policyTypes:
    - Egress
  egress:
    - to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except:
              - 192.0.2.100/32
              - 169.254.0.0/16
        - ipBlock:
            cidr: ::/0
            except:
              - fe80::/10
              - fd00:ec2::254/128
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
  name: capi-provider
  namespace: clusters-example
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    hypershift.openshift.io/cluster-id: 00000000-0000-4000-8000-000000000000
    hypershift.openshift.io/control-plane-component: capi-provider
  annotations:
    hypershift.openshift.io/cluster: clusters/example
spec:
  replicas: 1
  revisionHistoryLimit: 2
  selector:
    matchLabels:
      hypershift.openshift.io/control-plane-component: capi-provider
  template:
    metadata:
      labels:
        app: capi-provider
        app.kubernetes.io/managed-by: hypershift-ts
        hypershift.openshift.io/control-plane-component: capi-provider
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
      serviceAccountName: capi-provider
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
        - name: capi-provider
          image: registry.k8s.io/capi-ibmcloud/cluster-api-ibmcloud-controller:v0.13.1
          command:
            - /manager
            - --namespace=clusters-example
            - --leader-elect=true
            - --health-addr=:9440
            - --diagnostics-address=0
            - --webhook-cert-dir=/etc/secrets/capi-webhooks-tls
          env:
            - name: IBMCLOUD_AUTH_TYPE
              value: iam
            - name: IBMCLOUD_APIKEY
              valueFrom:
                secretKeyRef:
                  name: ibmcloud-credentials-1
                  key: ibmcloud_api_key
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
