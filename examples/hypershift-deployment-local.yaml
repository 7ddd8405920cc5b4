# A control plane and one node in the sandbox. See docs/hypershift-deployment.md.
apiVersion: v1
kind: Namespace
metadata:
  name: clusters
---
apiVersion: v1
kind: Secret
metadata:
  name: no-registries
  namespace: clusters
stringData:
  .dockerconfigjson: '{"auths": {}}'
---
apiVersion: cluster.open-cluster-management.io/v1alpha1
kind: HypershiftDeployment
metadata:
  name: local
  namespace: clusters
spec:
  infrastructure:
    configure: false
  hostedClusterSpec:
    release:
      image: kubernetes:1.34.3
    platform:
      type: Local
    controllerAvailabilityPolicy: SingleReplica
    pullSecret:
      name: no-registries
    services:
      - service: APIServer
        servicePublishingStrategy: { type: LoadBalancer }
      - service: Konnectivity
        servicePublishingStrategy: { type: LoadBalancer }
      - service: Ignition
        servicePublishingStrategy: { type: LoadBalancer }
  nodePools:
    - name: local
      spec:
        replicas: 1
