apiVersion: v1
kind: Secret
metadata:
  name: konnectivity-agent
  namespace: kube-system
data:
  tls.crt: Y2VydA==
  tls.key: a2V5
  ca.crt: Y2E=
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
        component.hypershift.openshift.io/config-hash: a6a2664394cbee08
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
          image: example.com/agent:1
          command:
            - proxy-agent
            - --agent-identifiers=host=$(NODE_IP)&host=$(NODE_NAME)
            - --proxy-server-host=192.0.2.1
            - --proxy-server-port=30002
            - --alpn-proto=konnectivity-server
            - --ca-cert=/etc/konnectivity/ca.crt
            - --agent-cert=/etc/konnectivity/tls.crt
            - --agent-key=/etc/konnectivity/tls.key
            - --health-server-host=127.0.0.1
            - --health-server-port=2041
            - --admin-server-port=2042
            - --sync-interval=250ms
            - --sync-interval-cap=5s
            - --keepalive-time=35s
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
            - name: PATH
              value: /usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin:/
          startupProbe:
            httpGet:
              host: 127.0.0.1
              port: 2041
              path: /healthz
            periodSeconds: 1
            timeoutSeconds: 5
            failureThreshold: 300
          readinessProbe:
            httpGet:
              host: 127.0.0.1
              port: 2041
              path: /healthz
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 3
          livenessProbe:
            httpGet:
              host: 127.0.0.1
              port: 2041
              path: /healthz
            periodSeconds: 20
            timeoutSeconds: 10
            failureThreshold: 5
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
      terminationGracePeriodSeconds: 1
---
apiVersion: v1
kind: Service
metadata:
  namespace: kube-system
  name: openshift-apiserver
spec:
  clusterIP: None
  ports:
    - name: https
      protocol: TCP
      port: 443
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata:
  namespace: kube-system
  name: openshift-apiserver
  labels:
    kubernetes.io/service-name: openshift-apiserver
addressType: IPv4
endpoints:
  - addresses:
      - 192.0.0.8
    conditions:
      ready: true
ports:
  - name: https
    protocol: TCP
    port: 443
---
apiVersion: v1
kind: Endpoints
metadata:
  namespace: kube-system
  name: openshift-apiserver
  labels:
    endpointslice.kubernetes.io/skip-mirror: "true"
subsets:
  - addresses:
      - ip: 192.0.0.8
    ports:
      - name: https
        protocol: TCP
        port: 443
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata:
  name: v1.image.openshift.io
spec:
  group: image.openshift.io
  version: v1
  groupPriorityMinimum: 9900
  versionPriority: 15
  service:
    namespace: kube-system
    name: openshift-apiserver
    port: 443
  caBundle: Y2E=
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata:
  name: v1.project.openshift.io
spec:
  group: project.openshift.io
  version: v1
  groupPriorityMinimum: 9900
  versionPriority: 15
  service:
    namespace: kube-system
    name: openshift-apiserver
    port: 443
  caBundle: Y2E=
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata:
  name: v1.route.openshift.io
spec:
  group: route.openshift.io
  version: v1
  groupPriorityMinimum: 9900
  versionPriority: 15
  service:
    namespace: kube-system
    name: openshift-apiserver
    port: 443
  caBundle: Y2E=
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata:
  name: v1.template.openshift.io
spec:
  group: template.openshift.io
  version: v1
  groupPriorityMinimum: 9900
  versionPriority: 15
  service:
    namespace: kube-system
    name: openshift-apiserver
    port: 443
  caBundle: Y2E=
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: images.config.openshift.io
spec:
  group: config.openshift.io
  scope: Cluster
  names:
    kind: Image
    plural: images
    singular: image
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      schema:
        openAPIV3Schema:
          type: object
          description: The registries that image streams may import from.
          properties:
            spec:
              type: object
              x-kubernetes-preserve-unknown-fields: true
            status:
              type: object
              x-kubernetes-preserve-unknown-fields: true
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: imagedigestmirrorsets.config.openshift.io
spec:
  group: config.openshift.io
  scope: Cluster
  names:
    kind: ImageDigestMirrorSet
    plural: imagedigestmirrorsets
    singular: imagedigestmirrorset
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      schema:
        openAPIV3Schema:
          type: object
          description: Mirrors that image streams import from.
          properties:
            spec:
              type: object
              x-kubernetes-preserve-unknown-fields: true
            status:
              type: object
              x-kubernetes-preserve-unknown-fields: true
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: imagetagmirrorsets.config.openshift.io
spec:
  group: config.openshift.io
  scope: Cluster
  names:
    kind: ImageTagMirrorSet
    plural: imagetagmirrorsets
    singular: imagetagmirrorset
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      schema:
        openAPIV3Schema:
          type: object
          description: Mirrors that image streams import from.
          properties:
            spec:
              type: object
              x-kubernetes-preserve-unknown-fields: true
            status:
              type: object
              x-kubernetes-preserve-unknown-fields: true
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: imagecontentsourcepolicies.operator.openshift.io
spec:
  group: operator.openshift.io
  scope: Cluster
  names:
    kind: ImageContentSourcePolicy
    plural: imagecontentsourcepolicies
    singular: imagecontentsourcepolicy
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      schema:
        openAPIV3Schema:
          type: object
          description: Mirrors that image streams import from.
          properties:
            spec:
              type: object
              x-kubernetes-preserve-unknown-fields: true
            status:
              type: object
              x-kubernetes-preserve-unknown-fields: true
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clusterresourcequotas.quota.openshift.io
spec:
  group: quota.openshift.io
  scope: Cluster
  names:
    kind: ClusterResourceQuota
    plural: clusterresourcequotas
    singular: clusterresourcequota
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      schema:
        openAPIV3Schema:
          type: object
          description: Stored, but not enforced.
          properties:
            spec:
              type: object
              x-kubernetes-preserve-unknown-fields: true
            status:
              type: object
              x-kubernetes-preserve-unknown-fields: true
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: securitycontextconstraints.security.openshift.io
spec:
  group: security.openshift.io
  scope: Cluster
  names:
    kind: SecurityContextConstraints
    plural: securitycontextconstraints
    singular: securitycontextconstraints
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      schema:
        openAPIV3Schema:
          type: object
          description: Stored, but not enforced.
          properties:
            spec:
              type: object
              x-kubernetes-preserve-unknown-fields: true
            status:
              type: object
              x-kubernetes-preserve-unknown-fields: true
