# A VPC, DNS zones, IAM roles, a control plane and two nodes on AWS. See docs/hypershift-deployment.md.
# The provider Secret comes first:
#
#   kubectl create secret generic -n clusters aws \
#     --from-literal=aws_access_key_id=... --from-literal=aws_secret_access_key=... \
#     --from-literal=baseDomain=example.com --from-literal=pullSecret='{"auths": {}}'
apiVersion: cluster.open-cluster-management.io/v1alpha1
kind: HypershiftDeployment
metadata:
  name: example
  namespace: clusters
spec:
  infrastructure:
    configure: true
    cloudProvider:
      name: aws
    platform:
      aws:
        region: us-east-1
