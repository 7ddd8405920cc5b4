apiVersion: apps/v1
kind: Deployment
metadata:
  name: kube-controller-manager
  namespace: clusters-example
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    hypershift.openshift.io/cluster-id: 00000000-0000-4000-8000-000000000000
    hypershift.openshift.io/control-plane-component: kube-controller-manager
  annotations:
    hypershift.openshift.io/cluster: clusters/example
spec:
  replicas: 1
  revisionHistoryLimit: 2
  selector:
    matchLabels:
      hypershift.openshift.io/control-plane-component: kube-controller-manager
  template:
    metadata:
      labels:
        app: kube-controller-manager
        app.kubernetes.io/managed-by: hypershift-ts
        hypershift.openshift.io/control-plane-component: kube-controller-manager
        hypershift.openshift.io/hosted-control-plane: clusters-example
      annotations:
        hypershift.openshift.io/cluster: clusters/example
        hypershift.openshift.io/release-image: kubernetes:1.34.3
        component.hypershift.openshift.io/config-hash: 41c59fa49883d81a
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
        - name: kube-controller-manager
          image: registry.k8s.io/kube-controller-manager:v1.34.3
          command:
            - /usr/local/bin/kube-controller-manager
            - --kubeconfig=/etc/secrets/kube-controller-manager-kubeconfig/kubeconfig
            - --authentication-kubeconfig=/etc/secrets/kube-controller-manager-kubeconfig/kubeconfig
            - --authorization-kubeconfig=/etc/secrets/kube-controller-manager-kubeconfig/kubeconfig
            - --authentication-skip-lookup=true
            - --authorization-always-allow-paths=/healthz,/readyz,/livez,/metrics
            - --client-ca-file=/etc/secrets/kcm-server/ca.crt
            - --secure-port=10257
            - --tls-cert-file=/etc/secrets/kcm-server/tls.crt
            - --tls-private-key-file=/etc/secrets/kcm-server/tls.key
            - --leader-elect-lease-duration=30s
            - --leader-elect-renew-deadline=20s
            - --leader-elect-retry-period=4s
            - --profiling=false
            - --tls-min-version=VersionTLS12
            - --tls-cipher-suites=TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256,TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256,TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384,TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384
            - --cluster-name=example-abcde
            - --controllers=*,bootstrapsigner,tokencleaner
            - --use-service-account-credentials=true
            - --kube-api-burst=300
            - --root-ca-file=/etc/secrets/kube-controller-manager/ca.crt
            - --service-account-private-key-file=/etc/secrets/sa-signing-key/service-account.key
            - --cluster-signing-cert-file=/etc/secrets/cluster-signer-ca/ca.crt
            - --cluster-signing-key-file=/etc/secrets/cluster-signer-ca/ca.key
            - --cluster-signing-duration=24h
            - --service-cluster-ip-range=172.31.0.0/16
            - --allocate-node-cidrs=true
            - --cluster-cidr=10.132.0.0/14
            - --node-cidr-mask-size-ipv4=24
            - --flex-volume-plugin-dir=/etc
          env:
            - name: GODEBUG
              value: fips140=on
          ports:
            - name: https-metrics
              containerPort: 10257
              protocol: TCP
          volumeMounts:
            - name: kube-controller-manager-kubeconfig
              mountPath: /etc/secrets/kube-controller-manager-kubeconfig
              readOnly: true
            - name: kcm-server
              mountPath: /etc/secrets/kcm-server
              readOnly: true
            - name: kube-controller-manager
              mountPath: /etc/secrets/kube-controller-manager
              readOnly: true
            - name: cluster-signer-ca
              mountPath: /etc/secrets/cluster-signer-ca
              readOnly: true
            - name: sa-signing-key
              mountPath: /etc/secrets/sa-signing-key
              readOnly: true
          resources:
            requests:
              cpu: 20m
              memory: 80Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop:
                - ALL
          terminationMessagePolicy: FallbackToLogsOnError
          startupProbe:
            httpGet:
              port: 10257
              scheme: HTTPS
              path: /healthz
            periodSeconds: 1
            timeoutSeconds: 5
            failureThreshold: 300
          readinessProbe:
            httpGet:
              port: 10257
              scheme: HTTPS
              path: /healthz
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 3
          livenessProbe:
            httpGet:
              port: 10257
              scheme: HTTPS
              path: /healthz
            periodSeconds: 20
            timeoutSeconds: 10
            failureThreshold: 5
      volumes:
        - name: kube-controller-manager-kubeconfig
          secret:
            secretName: kube-controller-manager-kubeconfig
            defaultMode: 288
        - name: kcm-server
          secret:
            secretName: kcm-server
            defaultMode: 288
        - name: kube-controller-manager
          secret:
            secretName: kube-controller-manager
            defaultMode: 288
        - name: cluster-signer-ca
          secret:
            secretName: cluster-signer-ca
            defaultMode: 288
        - name: sa-signing-key
          secret:
            secretName: sa-signing-key
            defaultMode: 288
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
