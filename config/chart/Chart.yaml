# Made by scripts/generate.ts. Change the source, not this file.
apiVersion: v2
name: hypershift
description: Hosted Kubernetes control planes
type: application
version: 0.1.0
appVersion: 0.1.0
