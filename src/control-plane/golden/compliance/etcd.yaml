apiVersion: v1
kind: Service
metadata:
  name: etcd-discovery
  namespace: clusters-example
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    hypershift.openshift.io/cluster-id: 00000000-0000-4000-8000-000000000000
    hypershift.openshift.io/control-plane-component: etcd
  annotations:
    hypershift.openshift.io/cluster: clusters/example
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    hypershift.openshift.io/control-plane-component: etcd
  ports:
    - name: peer
      protocol: TCP
      port: 2380
---
apiVersion: v1
kind: Service
metadata:
  name: etcd-client
  namespace: clusters-example
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    hypershift.openshift.io/cluster-id: 00000000-0000-4000-8000-000000000000
    hypershift.openshift.io/control-plane-component: etcd
  annotations:
    hypershift.openshift.io/cluster: clusters/example
spec:
  selector:
    hypershift.openshift.io/control-plane-component: etcd
  ports:
    - name: client
      protocol: TCP
      port: 2379
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: etcd-bootstrap
  namespace: clusters-example
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    hypershift.openshift.io/cluster-id: 00000000-0000-4000-8000-000000000000
    hypershift.openshift.io/control-plane-component: etcd
  annotations:
    hypershift.openshift.io/cluster: clusters/example
data:
  ETCD_INITIAL_CLUSTER_STATE: new
  ETCD_INITIAL_CLUSTER: etcd-0=https://etcd-0.etcd-discovery.clusters-example.svc:2380
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: etcd
  namespace: clusters-example
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    hypershift.openshift.io/cluster-id: 00000000-0000-4000-8000-000000000000
    hypershift.openshift.io/control-plane-component: etcd
  annotations:
    hypershift.openshift.io/cluster: clusters/example
spec:
  replicas: 1
  revisionHistoryLimit: 2
  selector:
    matchLabels:
      hypershift.openshift.io/control-plane-component: etcd
  template:
    metadata:
      labels:
        app: etcd
        app.kubernetes.io/managed-by: hypershift-ts
        hypershift.openshift.io/control-plane-component: etcd
        hypershift.openshift.io/hosted-control-plane: clusters-example
      annotations:
        hypershift.openshift.io/cluster: clusters/example
        hypershift.openshift.io/release-image: kubernetes:1.34.3
        component.hypershift.openshift.io/config-hash: 7ab33a87547f438e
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
      priorityClassName: hypershift-etcd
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
        - name: etcd
          image: registry.k8s.io/etcd:3.6.5-0
          envFrom:
            - configMapRef:
                name: etcd-bootstrap
            - configMapRef:
                name: etcd-invitation
                optional: true
          command:
            - /usr/local/bin/etcd
            - --name=$(POD_NAME)
            - --advertise-client-urls=https://$(POD_NAME).etcd-discovery.clusters-example.svc:2379
            - --initial-advertise-peer-urls=https://$(POD_NAME).etcd-discovery.clusters-example.svc:2380
            - --data-dir=/var/lib/etcd/data
            - --initial-cluster-token=00000000-0000-4000-8000-000000000000
            - --listen-client-urls=https://0.0.0.0:2379
            - --listen-peer-urls=https://0.0.0.0:2380
            - --listen-metrics-urls=http://0.0.0.0:2381
            - --tls-min-version=TLS1.3
            - --client-cert-auth=true
            - --cert-file=/etc/secrets/etcd-server-tls/tls.crt
            - --key-file=/etc/secrets/etcd-server-tls/tls.key
            - --trusted-ca-file=/etc/secrets/etcd-server-tls/ca.crt
            - --peer-client-cert-auth=true
            - --peer-cert-file=/etc/secrets/etcd-peer-tls/tls.crt
            - --peer-key-file=/etc/secrets/etcd-peer-tls/tls.key
            - --peer-trusted-ca-file=/etc/secrets/etcd-peer-tls/ca.crt
            - --snapshot-count=10000
          env:
            - name: POD_NAME
              valueFrom:
                fieldRef:
                  apiVersion: v1
                  fieldPath: metadata.name
            - name: ETCD_EXPERIMENTAL_PEER_SKIP_CLIENT_SAN_VERIFICATION
              value: "true"
            - name: GODEBUG
              value: fips140=on
          ports:
            - name: client
              containerPort: 2379
              protocol: TCP
            - name: peer
              containerPort: 2380
              protocol: TCP
            - name: metrics
              containerPort: 2381
              protocol: TCP
          volumeMounts:
            - name: etcd-server-tls
              mountPath: /etc/secrets/etcd-server-tls
              readOnly: true
            - name: etcd-peer-tls
              mountPath: /etc/secrets/etcd-peer-tls
              readOnly: true
            - name: data
              mountPath: /var/lib/etcd
          resources:
            requests:
              cpu: 50m
              memory: 100Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop:
                - ALL
          terminationMessagePolicy: FallbackToLogsOnError
          startupProbe:
            httpGet:
              port: 2381
              path: /readyz
            periodSeconds: 1
            timeoutSeconds: 5
            failureThreshold: 300
          readinessProbe:
            httpGet:
              port: 2381
              path: /readyz
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 3
          livenessProbe:
            httpGet:
              port: 2381
              path: /livez
            periodSeconds: 20
            timeoutSeconds: 10
            failureThreshold: 5
      volumes:
        - name: etcd-server-tls
          secret:
            secretName: etcd-server-tls
            defaultMode: 288
        - name: etcd-peer-tls
          secret:
            secretName: etcd-peer-tls
            defaultMode: 288
  serviceName: etcd-discovery
  podManagementPolicy: Parallel
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes:
          - ReadWriteOnce
        resources:
          requests:
            storage: 8Gi
