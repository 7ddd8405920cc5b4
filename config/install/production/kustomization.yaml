# Made by scripts/generate.ts. Change the source, not this file.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../../crds
  - operator.yaml
