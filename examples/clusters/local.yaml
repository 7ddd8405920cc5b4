# A control plane and one node in the sandbox, without the CLI.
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
apiVersion: hypershift.openshift.io/v1beta1
kind: HostedCluster
metadata:
  name: example
  namespace: clusters
spec:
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
---
apiVersion: hypershift.openshift.io/v1beta1
kind: NodePool
metadata:
  name: example
  namespace: clusters
spec:
  clusterName: example
  replicas: 1
  release:
    image: kubernetes:1.34.3
  platform:
    type: Local
  management:
    upgradeType: Replace
