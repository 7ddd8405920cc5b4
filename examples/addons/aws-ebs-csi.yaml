# The EBS CSI driver and a default storage class, without snapshots. See docs/addons.md.
# The cluster needs rolesRef.storageARN, which `create cluster aws --storage-role` and a HypershiftDeployment give it.
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: { name: ebs.csi.aws.com }
spec: { attachRequired: true, fsGroupPolicy: File }
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: gp3
  annotations: { storageclass.kubernetes.io/is-default-class: 'true' }
provisioner: ebs.csi.aws.com
parameters: { type: gp3, encrypted: 'true' }
# A volume is in one zone, so it waits to learn its pod's.
volumeBindingMode: WaitForFirstConsumer
allowVolumeExpansion: true
---
# The role trusts this name in this namespace.
apiVersion: v1
kind: ServiceAccount
metadata: { name: ebs-csi-controller-sa, namespace: kube-system }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: { name: ebs-csi-controller }
rules:
  - { apiGroups: [''], resources: [nodes, pods], verbs: [get, list, watch] }
  - { apiGroups: [''], resources: [persistentvolumes], verbs: [get, list, watch, create, patch, delete] }
  - { apiGroups: [''], resources: [persistentvolumeclaims], verbs: [get, list, watch, update] }
  - { apiGroups: [''], resources: [persistentvolumeclaims/status], verbs: [patch] }
  - { apiGroups: [''], resources: [events], verbs: [list, watch, create, update, patch] }
  - apiGroups: [storage.k8s.io]
    resources: [csinodes, storageclasses, volumeattachments, volumeattributesclasses]
    verbs: [get, list, watch]
  - { apiGroups: [storage.k8s.io], resources: [volumeattachments, volumeattachments/status], verbs: [patch] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: { name: ebs-csi-controller }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: ebs-csi-controller }
subjects: [{ kind: ServiceAccount, name: ebs-csi-controller-sa, namespace: kube-system }]
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: ebs-csi-controller, namespace: kube-system }
spec:
  # One pod at a time, so it needs no leader election and no right to the Leases of kube-system.
  replicas: 1
  strategy: { type: Recreate }
  selector:
    matchLabels: { app: ebs-csi-controller }
  template:
    metadata:
      labels: { app: ebs-csi-controller }
    spec:
      serviceAccountName: ebs-csi-controller-sa
      priorityClassName: system-cluster-critical
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        fsGroup: 1000
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: driver
          image: public.ecr.aws/ebs-csi-driver/aws-ebs-csi-driver:v1.64.0
          args:
            - controller
            - --endpoint=unix:///csi/csi.sock
            # The role may make only volumes with this tag, and the cluster's deletion finds them by it.
            - --k8s-tag-cluster-id=$(INFRA_ID)
          env:
            # The operator keeps this ConfigMap.
            - name: INFRA_ID
              valueFrom: { configMapKeyRef: { name: aws-cluster, key: infraID } }
            - name: AWS_REGION
              valueFrom: { configMapKeyRef: { name: aws-cluster, key: region } }
            - name: AWS_ROLE_ARN
              valueFrom: { configMapKeyRef: { name: aws-cluster, key: storageARN } }
            - { name: AWS_WEB_IDENTITY_TOKEN_FILE, value: /var/run/aws/token }
            - { name: AWS_EC2_METADATA_DISABLED, value: 'true' }
          resources: &small
            requests: { cpu: 10m, memory: 48Mi }
          securityContext: &confined
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - &socket { name: socket, mountPath: /csi }
            - { name: aws-token, mountPath: /var/run/aws, readOnly: true }
        # The sidecars are of the time of Kubernetes 1.33, so that this file serves both built-in releases.
        - name: provisioner
          image: registry.k8s.io/sig-storage/csi-provisioner:v5.3.0
          args: [--csi-address=/csi/csi.sock, --timeout=60s, --default-fstype=ext4, --extra-create-metadata]
          resources: *small
          securityContext: *confined
          volumeMounts: [*socket]
        - name: attacher
          image: registry.k8s.io/sig-storage/csi-attacher:v4.9.0
          args: [--csi-address=/csi/csi.sock, --timeout=6m]
          resources: *small
          securityContext: *confined
          volumeMounts: [*socket]
        - name: resizer
          image: registry.k8s.io/sig-storage/csi-resizer:v1.14.0
          args: [--csi-address=/csi/csi.sock, --timeout=60s]
          resources: *small
          securityContext: *confined
          volumeMounts: [*socket]
      volumes:
        - { name: socket, emptyDir: {} }
        - name: aws-token
          projected:
            sources: [{ serviceAccountToken: { audience: sts.amazonaws.com, path: token } }]
---
apiVersion: v1
kind: ServiceAccount
metadata: { name: ebs-csi-node, namespace: kube-system }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: { name: ebs-csi-node }
rules:
  - { apiGroups: [''], resources: [nodes], verbs: [get, list, watch] }
  - { apiGroups: [storage.k8s.io], resources: [csinodes], verbs: [get] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: { name: ebs-csi-node }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: ebs-csi-node }
subjects: [{ kind: ServiceAccount, name: ebs-csi-node, namespace: kube-system }]
---
apiVersion: apps/v1
kind: DaemonSet
metadata: { name: ebs-csi-node, namespace: kube-system }
spec:
  selector:
    matchLabels: { app: ebs-csi-node }
  template:
    metadata:
      labels: { app: ebs-csi-node }
    spec:
      serviceAccountName: ebs-csi-node
      priorityClassName: system-node-critical
      tolerations: [{ operator: Exists }]
      securityContext: { runAsUser: 0 }
      containers:
        - name: driver
          image: public.ecr.aws/ebs-csi-driver/aws-ebs-csi-driver:v1.64.0
          args:
            - node
            - --endpoint=unix:///csi/csi.sock
            # Pods cannot reach the instance metadata. This reads the labels that the cloud controller gives the Node.
            - --metadata-sources=kubernetes
          env:
            - name: CSI_NODE_NAME
              valueFrom: { fieldRef: { fieldPath: spec.nodeName } }
          resources:
            requests: { cpu: 10m, memory: 48Mi }
          securityContext: { privileged: true }
          volumeMounts:
            - { name: socket, mountPath: /csi }
            - { name: devices, mountPath: /dev }
            - { name: kubelet, mountPath: /var/lib/kubelet, mountPropagation: Bidirectional }
        - name: registrar
          image: registry.k8s.io/sig-storage/csi-node-driver-registrar:v2.14.0
          args:
            - --csi-address=/csi/csi.sock
            - --kubelet-registration-path=/var/lib/kubelet/plugins/ebs.csi.aws.com/csi.sock
          resources:
            requests: { cpu: 10m, memory: 24Mi }
          securityContext: { allowPrivilegeEscalation: false }
          volumeMounts:
            - { name: socket, mountPath: /csi }
            - { name: registration, mountPath: /registration }
      volumes:
        - name: socket
          hostPath: { path: /var/lib/kubelet/plugins/ebs.csi.aws.com, type: DirectoryOrCreate }
        - name: registration
          hostPath: { path: /var/lib/kubelet/plugins_registry, type: Directory }
        - name: kubelet
          hostPath: { path: /var/lib/kubelet, type: Directory }
        - name: devices
          hostPath: { path: /dev, type: Directory }
