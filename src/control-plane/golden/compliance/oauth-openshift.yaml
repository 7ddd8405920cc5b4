apiVersion: v1
kind: Service
metadata:
  name: oauth-openshift-review
  namespace: clusters-example
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    hypershift.openshift.io/cluster-id: 00000000-0000-4000-8000-000000000000
    hypershift.openshift.io/control-plane-component: oauth-openshift
  annotations:
    hypershift.openshift.io/cluster: clusters/example
spec:
  type: ClusterIP
  selector:
    hypershift.openshift.io/control-plane-component: oauth-openshift
  ports:
    - name: review
      protocol: TCP
      port: 8443
      targetPort: review
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: oauth-openshift
  namespace: clusters-example
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    hypershift.openshift.io/cluster-id: 00000000-0000-4000-8000-000000000000
    hypershift.openshift.io/control-plane-component: oauth-openshift
  annotations:
    hypershift.openshift.io/cluster: clusters/example
data:
  settings.json: |-
    {
      "issuer": "https://192.0.2.1:30004",
      "loginURL": "https://192.0.2.1:30001",
      "tokens": {
        "maxAgeSeconds": 86400
      },
      "providers": [
        {
          "type": "Kubeadmin",
          "name": "kube:admin",
          "mappingMethod": "claim",
          "file": "/etc/secrets/kubeadmin-password/password"
        }
      ]
    }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: oauth-openshift
  namespace: clusters-example
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    hypershift.openshift.io/cluster-id: 00000000-0000-4000-8000-000000000000
    hypershift.openshift.io/control-plane-component: oauth-openshift
  annotations:
    hypershift.openshift.io/cluster: clusters/example
spec:
  replicas: 1
  revisionHistoryLimit: 2
  selector:
    matchLabels:
      hypershift.openshift.io/control-plane-component: oauth-openshift
  template:
    metadata:
      labels:
        app: oauth-openshift
        app.kubernetes.io/managed-by: hypershift-ts
        hypershift.openshift.io/control-plane-component: oauth-openshift
        hypershift.openshift.io/hosted-control-plane: clusters-example
      annotations:
        hypershift.openshift.io/cluster: clusters/example
        hypershift.openshift.io/release-image: kubernetes:1.34.3
        component.hypershift.openshift.io/config-hash: 9107a5026674652a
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
      priorityClassName: hypershift-api-critical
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
        - name: oauth-openshift
          image: hypershift:test
          command:
            - node
            - --optimize-for-size
            - --v8-pool-size=1
            - /opt/hypershift/oauth-server.mjs
            - --config=/etc/config/oauth-openshift/settings.json
            - --port=6443
            - --review-port=8443
            - --health-port=8080
            - --reviewer=system:hypershift-token-reviewer
            - --api-server=https://kube-apiserver:6443
            - --client-dir=/etc/secrets/oauth-openshift-client
            - --tls-dir=/etc/secrets/oauth-server-crt
            - --tls-min-version=VersionTLS12
            - --tls-ciphers=ECDHE-ECDSA-AES128-GCM-SHA256:ECDHE-RSA-AES128-GCM-SHA256:ECDHE-ECDSA-AES256-GCM-SHA384:ECDHE-RSA-AES256-GCM-SHA384
          env:
            - name: HYPERSHIFT_FIPS
              value: "1"
          ports:
            - name: https
              containerPort: 6443
              protocol: TCP
            - name: review
              containerPort: 8443
              protocol: TCP
            - name: metrics
              containerPort: 8080
              protocol: TCP
          volumeMounts:
            - name: oauth-openshift
              mountPath: /etc/config/oauth-openshift
              readOnly: true
            - name: oauth-server-crt
              mountPath: /etc/secrets/oauth-server-crt
              readOnly: true
            - name: oauth-openshift-client
              mountPath: /etc/secrets/oauth-openshift-client
              readOnly: true
            - name: kubeadmin-password
              mountPath: /etc/secrets/kubeadmin-password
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
              port: 8080
              path: /readyz
            periodSeconds: 1
            timeoutSeconds: 5
            failureThreshold: 300
          readinessProbe:
            httpGet:
              port: 8080
              path: /readyz
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 3
          livenessProbe:
            httpGet:
              port: 8080
              path: /healthz
            periodSeconds: 20
            timeoutSeconds: 10
            failureThreshold: 5
          lifecycle:
            preStop:
              sleep:
                seconds: 2
      volumes:
        - name: oauth-openshift
          configMap:
            name: oauth-openshift
        - name: oauth-server-crt
          secret:
            secretName: oauth-server-crt
            defaultMode: 288
        - name: oauth-openshift-client
          secret:
            secretName: oauth-openshift-client
            defaultMode: 288
        - name: kubeadmin-password
          secret:
            secretName: kubeadmin-password
            defaultMode: 288
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
