# Made by scripts/generate.ts. Change the source, not this file.
# The operator's image, such as registry.example.com/hypershift:1. Required. "make image" builds it.
image: ''
imagePullPolicy: IfNotPresent
# The name of a Secret in the release's namespace with which to pull it.
imagePullSecret: ''
# One leads, and the others wait to take over.
replicas: 2
# Leave the user IDs of pods to the management cluster. OpenShift is detected.
assignedUserIDs: false
# Further flags of the operator, such as --shared-router or --deny-cidr=10.0.0.0/8.
extraArgs: []
nodeSelector: {}
tolerations: []
# Replaces the default requests.
resources: {}
# PodMonitors and alerts, where the Prometheus operator is installed.
podMonitors: true
# Where you publish this page. Until then, the links in alerts lead nowhere.
runbookURL: docs/runbooks.md
