apiVersion: config.openshift.io/v1
kind: Infrastructure
metadata:
  name: cluster
spec:
  platformSpec:
    type: IBMCloud
    ibmcloud: {}
status:
  infrastructureName: example-abcde
  platform: IBMCloud
  platformStatus:
    type: IBMCloud
    ibmcloud:
      providerType: VPC
      location: us-south
      resourceGroupName: Default
  apiServerURL: https://192.0.2.1:30001
  apiServerInternalURI: https://192.0.2.1:30001
  etcdDiscoveryDomain: example.hypershift.local
  controlPlaneTopology: External
  infrastructureTopology: SingleReplica
