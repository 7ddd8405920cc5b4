apiVersion: config.openshift.io/v1
kind: Infrastructure
metadata:
  name: cluster
spec:
  platformSpec:
    type: AWS
    aws:
      serviceEndpoints:
        - name: ec2
          url: https://ec2.example.com
        - name: sts
          url: https://sts.example.com
status:
  infrastructureName: example-abcde
  platform: AWS
  platformStatus:
    type: AWS
    aws:
      region: ca-central-1
      serviceEndpoints:
        - name: ec2
          url: https://ec2.example.com
        - name: sts
          url: https://sts.example.com
      resourceTags:
        - key: team
          value: red
  apiServerURL: https://192.0.2.1:30001
  apiServerInternalURI: https://192.0.2.1:30001
  etcdDiscoveryDomain: example.hypershift.local
  controlPlaneTopology: External
  infrastructureTopology: SingleReplica
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: aws-cluster
  namespace: kube-system
data:
  infraID: example-abcde
  region: ca-central-1
  vpc: vpc-1
  storageARN: arn:aws:iam::123456789012:role/storage
