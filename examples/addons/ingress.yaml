# Traefik as the default ingress controller, behind a load balancer that is open to the internet. See docs/addons.md.
# Point your names, such as *.apps.NAME.BASE_DOMAIN, at the address of the Service.
apiVersion: v1
kind: Namespace
metadata:
  name: ingress
  labels: { pod-security.kubernetes.io/enforce: restricted }
---
apiVersion: v1
kind: ServiceAccount
metadata: { name: traefik, namespace: ingress }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: { name: traefik }
rules:
  - { apiGroups: [networking.k8s.io], resources: [ingressclasses, ingresses], verbs: [get, list, watch] }
  - { apiGroups: [networking.k8s.io], resources: [ingresses/status], verbs: [update] }
  - { apiGroups: [discovery.k8s.io], resources: [endpointslices], verbs: [list, watch] }
  # Every Secret, since an Ingress in any namespace may name a certificate.
  - apiGroups: ['']
    resources: [configmaps, namespaces, nodes, secrets, services]
    verbs: [get, list, watch]
  - { apiGroups: [''], resources: [pods], verbs: [get] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: { name: traefik }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: traefik }
subjects: [{ kind: ServiceAccount, name: traefik, namespace: ingress }]
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata:
  name: traefik
  annotations: { ingressclass.kubernetes.io/is-default-class: 'true' }
spec: { controller: traefik.io/ingress-controller }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: traefik, namespace: ingress }
spec:
  replicas: 2
  selector:
    matchLabels: { app: traefik }
  template:
    metadata:
      labels: { app: traefik }
    spec:
      serviceAccountName: traefik
      securityContext: { runAsNonRoot: true, runAsUser: 65532, seccompProfile: { type: RuntimeDefault } }
      containers:
        - name: traefik
          image: docker.io/library/traefik:v3.7.11
          args:
            - --providers.kubernetesingress
            - --providers.kubernetesingress.ingressendpoint.publishedservice=ingress/traefik
            - --entrypoints.web.address=:8000
            - --entrypoints.websecure.address=:8443
            - --entrypoints.websecure.http.tls=true
            - --entrypoints.traefik.address=:8080
            - --ping=true
            - --global.checknewversion=false
          ports:
            - { name: http, containerPort: 8000 }
            - { name: https, containerPort: 8443 }
            - { name: health, containerPort: 8080 }
          readinessProbe:
            httpGet: { port: health, path: /ping }
          resources:
            requests: { cpu: 50m, memory: 64Mi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: traefik, namespace: ingress }
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app: traefik }
---
apiVersion: v1
kind: Service
metadata:
  name: traefik
  namespace: ingress
  # Other clouds ignore this.
  annotations: { service.beta.kubernetes.io/aws-load-balancer-type: nlb }
spec:
  type: LoadBalancer
  selector: { app: traefik }
  ports:
    - { name: http, port: 80, targetPort: http }
    - { name: https, port: 443, targetPort: https }
