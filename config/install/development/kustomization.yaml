# Made by scripts/generate.ts. Change the source, not this file.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../production
replicas:
  - name: operator
    count: 0
