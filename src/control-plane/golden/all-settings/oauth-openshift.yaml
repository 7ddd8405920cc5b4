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
      "loginURL": "https://api.example.com:443",
      "tokens": {
        "maxAgeSeconds": 86400
      },
      "providers": []
    }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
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
  selector:
    matchLabels:
      hypershift.openshift.io/control-plane-component: oauth-openshift
  minAvailable: 2
  unhealthyPodEvictionPolicy: AlwaysAllow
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
  replicas: 3
  revisionHistoryLimit: 2
  selector:
    matchLabels:
      hypershift.openshift.io/control-plane-component: oauth-openshift
  template:
    metadata:
      labels:
        app: oauth-openshift
        team: red
        tier: silver
        app.kubernetes.io/managed-by: hypershift-ts
        hypershift.openshift.io/control-plane-component: oauth-openshift
        hypershift.openshift.io/hosted-control-plane: clusters-example
      annotations:
        hypershift.openshift.io/cluster: clusters/example
        hypershift.openshift.io/release-image: kubernetes:1.34.3
        component.hypershift.openshift.io/config-hash: 6186b4ee7a9443ff
        hypershift.openshift.io/restart-date: "2030-01-31T08:00:00Z"
    spec:
      nodeSelector:
        example.com/pool: hosted
      tolerations:
        - key: hypershift.openshift.io/control-plane
          operator: Equal
          value: "true"
          effect: NoSchedule
        - key: hypershift.openshift.io/cluster
          operator: Equal
          value: clusters-example
          effect: NoSchedule
        - key: example.com/pool
          value: hosted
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
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: topology.kubernetes.io/zone
              labelSelector:
                matchLabels:
                  hypershift.openshift.io/control-plane-component: oauth-openshift
            - topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels:
                  hypershift.openshift.io/control-plane-component: oauth-openshift
      priorityClassName: silver
      automountServiceAccountToken: false
      enableServiceLinks: false
      imagePullSecrets:
        - name: pull-secret
      securityContext:
        runAsNonRoot: true
        runAsUser: 2000
        runAsGroup: 2000
        fsGroup: 2000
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
            - --tls-min-version=VersionTLS13
          env:
            - name: NODE_OPTIONS
              value: --max-old-space-size=179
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
          resources:
            requests:
              cpu: 10m
              memory: 32Mi
            limits:
              memory: 256Mi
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
            failureThreshold: 8
          lifecycle:
            preStop:
              sleep:
                seconds: 5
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
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxSurge: 0
      maxUnavailable: 1
