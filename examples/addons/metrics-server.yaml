# metrics-server, for `kubectl top` and the HorizontalPodAutoscaler, on any platform. See docs/addons.md.
apiVersion: v1
kind: ServiceAccount
metadata: { name: metrics-server, namespace: kube-system }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: { name: metrics-server }
rules:
  - { apiGroups: [''], resources: [nodes, pods], verbs: [get, list, watch] }
  - { apiGroups: [''], resources: [nodes/metrics], verbs: [get] }
  # To ask the API server who a caller is, and what it may read.
  - { apiGroups: [authentication.k8s.io], resources: [tokenreviews], verbs: [create] }
  - { apiGroups: [authorization.k8s.io], resources: [subjectaccessreviews], verbs: [create] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: { name: metrics-server }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: metrics-server }
subjects: [{ kind: ServiceAccount, name: metrics-server, namespace: kube-system }]
---
# To read the CA by which it knows the API server.
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: { name: metrics-server, namespace: kube-system }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: extension-apiserver-authentication-reader }
subjects: [{ kind: ServiceAccount, name: metrics-server, namespace: kube-system }]
---
# Whoever may view a namespace may see its pods' metrics.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: metrics-reader
  labels: { rbac.authorization.k8s.io/aggregate-to-view: 'true' }
rules:
  - { apiGroups: [metrics.k8s.io], resources: [nodes, pods], verbs: [get, list, watch] }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: metrics-server, namespace: kube-system }
spec:
  selector:
    matchLabels: { app: metrics-server }
  template:
    metadata:
      labels: { app: metrics-server }
    spec:
      serviceAccountName: metrics-server
      priorityClassName: system-cluster-critical
      securityContext: { runAsNonRoot: true, runAsUser: 1000, seccompProfile: { type: RuntimeDefault } }
      containers:
        - name: metrics-server
          # 0.9 needs Kubernetes 1.34.
          image: registry.k8s.io/metrics-server/metrics-server:v0.8.1
          args:
            # Pods are not given the CA of kubelets' certificates, but it is among those of the API server's clients.
            - --kubelet-certificate-authority=/authorities/client-ca-file
            - --kubelet-preferred-address-types=InternalIP
            - --secure-port=8443
            - --cert-dir=/certificates
          ports: [{ name: https, containerPort: 8443 }]
          readinessProbe:
            httpGet: { scheme: HTTPS, port: https, path: /readyz }
          livenessProbe:
            httpGet: { scheme: HTTPS, port: https, path: /livez }
          resources:
            requests: { cpu: 50m, memory: 128Mi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: certificates, mountPath: /certificates }
            - { name: authorities, mountPath: /authorities }
      volumes:
        - { name: certificates, emptyDir: {} }
        - { name: authorities, configMap: { name: extension-apiserver-authentication } }
---
apiVersion: v1
kind: Service
metadata: { name: metrics-server, namespace: kube-system }
spec:
  selector: { app: metrics-server }
  ports: [{ name: https, port: 443, targetPort: https }]
---
# Until a node runs the pod, this API is unavailable, and deleting a namespace waits for it.
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: { name: v1beta1.metrics.k8s.io }
spec:
  group: metrics.k8s.io
  version: v1beta1
  groupPriorityMinimum: 100
  versionPriority: 100
  service: { name: metrics-server, namespace: kube-system }
  # It makes itself a certificate at each start.
  insecureSkipTLSVerify: true
