apiVersion: apps/v1
kind: Deployment
metadata:
  name: kube-scheduler
  namespace: clusters-example
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    hypershift.openshift.io/cluster-id: 00000000-0000-4000-8000-000000000000
    hypershift.openshift.io/control-plane-component: kube-scheduler
  annotations:
    hypershift.openshift.io/cluster: clusters/example
spec:
  replicas: 1
  revisionHistoryLimit: 2
  selector:
    matchLabels:
      hypershift.openshift.io/control-plane-component: kube-scheduler
  template:
    metadata:
      labels:
        app: kube-scheduler
        app.kubernetes.io/managed-by: hypershift-ts
        hypershift.openshift.io/control-plane-component: kube-scheduler
        hypershift.openshift.io/hosted-control-plane: clusters-example
      annotations:
        hypershift.openshift.io/cluster: clusters/example
        hypershift.openshift.io/release-image: kubernetes:1.34.3
        component.hypershift.openshift.io/config-hash: d827049039f82a8b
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
        - name: kube-scheduler
          image: registry.k8s.io/kube-scheduler:v1.34.3
          command:
            - /usr/local/bin/kube-scheduler
            - --kubeconfig=/etc/secrets/kube-scheduler-kubeconfig/kubeconfig
            - --authentication-kubeconfig=/etc/secrets/kube-scheduler-kubeconfig/kubeconfig
            - --authorization-kubeconfig=/etc/secrets/kube-scheduler-kubeconfig/kubeconfig
            - --authentication-skip-lookup=true
            - --authorization-always-allow-paths=/healthz,/readyz,/livez,/metrics
            - --client-ca-file=/etc/secrets/scheduler-server/ca.crt
            - --secure-port=10259
            - --tls-cert-file=/etc/secrets/scheduler-server/tls.crt
            - --tls-private-key-file=/etc/secrets/scheduler-server/tls.key
            - --leader-elect-lease-duration=30s
            - --leader-elect-renew-deadline=20s
            - --leader-elect-retry-period=4s
            - --profiling=false
            - --tls-min-version=VersionTLS12
            - --tls-cipher-suites=TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256,TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256,TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384,TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384,TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256,TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256
          ports:
            - name: https-metrics
              containerPort: 10259
              protocol: TCP
          volumeMounts:
            - name: kube-scheduler-kubeconfig
              mountPath: /etc/secrets/kube-scheduler-kubeconfig
              readOnly: true
            - name: scheduler-server
              mountPath: /etc/secrets/scheduler-server
              readOnly: true
          resources:
            requests:
              cpu: 10m
              memory: 40Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop:
                - ALL
          terminationMessagePolicy: FallbackToLogsOnError
          startupProbe:
            httpGet:
              port: 10259
              scheme: HTTPS
              path: /readyz
            periodSeconds: 1
            timeoutSeconds: 5
            failureThreshold: 300
          readinessProbe:
            httpGet:
              port: 10259
              scheme: HTTPS
              path: /readyz
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 3
          livenessProbe:
            httpGet:
              port: 10259
              scheme: HTTPS
              path: /livez
            periodSeconds: 20
            timeoutSeconds: 10
            failureThreshold: 5
      volumes:
        - name: kube-scheduler-kubeconfig
          secret:
            secretName: kube-scheduler-kubeconfig
            defaultMode: 288
        - name: scheduler-server
          secret:
            secretName: scheduler-server
            defaultMode: 288
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
