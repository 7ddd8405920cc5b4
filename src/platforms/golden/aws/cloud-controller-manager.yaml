apiVersion: v1
kind: ConfigMap
metadata:
  name: cloud-config
  namespace: clusters-example
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    hypershift.openshift.io/cluster-id: 00000000-0000-4000-8000-000000000000
    hypershift.openshift.io/control-plane-component: cloud-controller-manager
  annotations:
    hypershift.openshift.io/cluster: clusters/example
data:
  cloud.conf: |
    [Global]
    Region = "ca-central-1"
    VPC = "vpc-1"
    KubernetesClusterID = "example-abcde"
    SubnetID = "subnet-1"
    Zone = "ca-central-1a"

    [ServiceOverride "0"]
    Service = "ec2"
    Region = "ca-central-1"
    URL = "https://ec2.example.com"
    SigningRegion = "ca-central-1"
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: cloud-controller-manager-to-outside
  namespace: clusters-example
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    hypershift.openshift.io/cluster-id: 00000000-0000-4000-8000-000000000000
    hypershift.openshift.io/control-plane-component: cloud-controller-manager
  annotations:
    hypershift.openshift.io/cluster: clusters/example
spec:
  podSelector:
    matchLabels:
      hypershift.openshift.io/control-plane-component: cloud-controller-manager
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
  name: cloud-controller-manager
  namespace: clusters-example
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    hypershift.openshift.io/cluster-id: 00000000-0000-4000-8000-000000000000
    hypershift.openshift.io/control-plane-component: cloud-controller-manager
  annotations:
    hypershift.openshift.io/cluster: clusters/example
spec:
  replicas: 1
  revisionHistoryLimit: 2
  selector:
    matchLabels:
      hypershift.openshift.io/control-plane-component: cloud-controller-manager
  template:
    metadata:
      labels:
        app: cloud-controller-manager
        app.kubernetes.io/managed-by: hypershift-ts
        hypershift.openshift.io/control-plane-component: cloud-controller-manager
        hypershift.openshift.io/hosted-control-plane: clusters-example
      annotations:
        hypershift.openshift.io/cluster: clusters/example
        hypershift.openshift.io/release-image: kubernetes:1.34.3
        component.hypershift.openshift.io/config-hash: ad8f237671f762b9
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
        - name: cloud-controller-manager
          image: registry.k8s.io/provider-aws/cloud-controller-manager:v1.34.0
          command:
            - /bin/aws-cloud-controller-manager
            - --cloud-provider=aws
            - --cloud-config=/etc/config/cloud-config/cloud.conf
            - --kubeconfig=/etc/secrets/cloud-controller-manager-kubeconfig/kubeconfig
            - --authentication-kubeconfig=/etc/secrets/cloud-controller-manager-kubeconfig/kubeconfig
            - --authorization-kubeconfig=/etc/secrets/cloud-controller-manager-kubeconfig/kubeconfig
            - --authentication-skip-lookup=true
            - --authorization-always-allow-paths=/healthz,/readyz,/livez,/metrics
            - --client-ca-file=/etc/secrets/ccm-server/ca.crt
            - --secure-port=10258
            - --tls-cert-file=/etc/secrets/ccm-server/tls.crt
            - --tls-private-key-file=/etc/secrets/ccm-server/tls.key
            - --leader-elect-lease-duration=30s
            - --leader-elect-renew-deadline=20s
            - --leader-elect-retry-period=4s
            - --profiling=false
            - --tls-min-version=VersionTLS12
            - --tls-cipher-suites=TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256,TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256,TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384,TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384,TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256,TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256
            - --cluster-name=example-abcde
            - --configure-cloud-routes=false
            - --use-service-account-credentials=false
            - --leader-elect-resource-name=cloud-controller-manager
          env:
            - name: AWS_REGION
              value: ca-central-1
            - name: AWS_EC2_METADATA_DISABLED
              value: "true"
            - name: AWS_STS_REGIONAL_ENDPOINTS
              value: regional
            - name: AWS_ENDPOINT_URL_EC2
              value: https://ec2.example.com
            - name: AWS_ENDPOINT_URL_STS
              value: https://sts.example.com
            - name: AWS_ROLE_ARN
              value: arn:aws:iam::123456789012:role/cloud-controller
            - name: AWS_ROLE_SESSION_NAME
              value: cloud-controller
            - name: AWS_WEB_IDENTITY_TOKEN_FILE
              value: /etc/secrets/cloud-controller-token/token
          ports:
            - name: https-metrics
              containerPort: 10258
              protocol: TCP
          volumeMounts:
            - name: cloud-controller-manager-kubeconfig
              mountPath: /etc/secrets/cloud-controller-manager-kubeconfig
              readOnly: true
            - name: ccm-server
              mountPath: /etc/secrets/ccm-server
              readOnly: true
            - name: cloud-config
              mountPath: /etc/config/cloud-config
              readOnly: true
            - name: cloud-controller-token
              mountPath: /etc/secrets/cloud-controller-token
              readOnly: true
          resources:
            requests:
              cpu: 20m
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
              port: 10258
              scheme: HTTPS
              path: /healthz
            periodSeconds: 1
            timeoutSeconds: 5
            failureThreshold: 300
          readinessProbe:
            httpGet:
              port: 10258
              scheme: HTTPS
              path: /healthz
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 3
          livenessProbe:
            httpGet:
              port: 10258
              scheme: HTTPS
              path: /healthz
            periodSeconds: 20
            timeoutSeconds: 10
            failureThreshold: 5
      volumes:
        - name: cloud-controller-manager-kubeconfig
          secret:
            secretName: cloud-controller-manager-kubeconfig
            defaultMode: 288
        - name: ccm-server
          secret:
            secretName: ccm-server
            defaultMode: 288
        - name: cloud-config
          configMap:
            name: cloud-config
        - name: cloud-controller-token
          secret:
            secretName: cloud-controller-token
            defaultMode: 288
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
