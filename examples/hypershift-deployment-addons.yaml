# A cluster on AWS with EBS volumes, ingress and metrics. See docs/addons.md.
# It needs the provider Secret of hypershift-deployment-aws.yaml, and the manifests:
#
#   kubectl create configmap -n clusters aws-addons --from-file=examples/addons
apiVersion: cluster.open-cluster-management.io/v1alpha1
kind: HypershiftDeployment
metadata:
  name: with-addons
  namespace: clusters
  annotations:
    # Deleting the cluster deletes its volumes.
    hypershift.openshift.io/cleanup-cloud-resources: 'true'
spec:
  infrastructure:
    configure: true
    cloudProvider:
      name: aws
    platform:
      aws:
        region: us-east-1
  hostedClusterSpec:
    controllerAvailabilityPolicy: SingleReplica
    networking:
      networkType: Builtin
    addons:
      - name: aws-addons
