#!/usr/bin/env bash
# From nothing to a workload on a hosted cluster. Running it again picks up whatever is already there.
set -euo pipefail

cli="$(cd "$(dirname "$0")/.." && pwd)/bin/hypershift"

step() {
  printf '\n==> %s\n' "$1"
}

step 'Starting a management cluster on this machine'
"$cli" dev up
settings="$("$cli" dev env)"
eval "$settings"
hosted_kubeconfig="$HYPERSHIFT_HOME/kubeconfigs/demo"

step 'Installing the operator'
hypershift install --wait-until-available

step 'Creating the hosted cluster "demo" with two nodes'
existing="$(kubectl get hostedcluster demo --namespace clusters --ignore-not-found --output name)"
if [ -z "$existing" ]; then
  hypershift create cluster local --name demo --node-pool-replicas 2 --wait
else
  kubectl wait hostedcluster demo --namespace clusters --for condition=Available --timeout 10m
fi
(umask 077 && hypershift create kubeconfig --name demo > "$hosted_kubeconfig")

hosted() {
  kubectl --kubeconfig "$hosted_kubeconfig" "$@"
}

# After a reboot, a cluster's status is stale until its pods are back.
patiently() {
  for _ in $(seq 90); do
    if output="$("$@" 2> /dev/null)"; then
      printf '%s\n' "$output"
      return
    fi
    sleep 2
  done
  "$@"
}

step 'Running a workload there'
patiently hosted get nodes
hosted delete job hello --ignore-not-found --cascade foreground
hosted create --filename - << 'MANIFEST'
apiVersion: batch/v1
kind: Job
metadata:
  name: hello
spec:
  template:
    spec:
      restartPolicy: OnFailure
      containers:
        - name: hello
          image: busybox
          command: [echo, 'Hello from a hosted cluster, on node $(NODE)']
          env:
            - name: NODE
              valueFrom: { fieldRef: { fieldPath: spec.nodeName } }
MANIFEST
hosted wait job hello --for condition=Complete --timeout 5m

step 'What next'
home_setting=''
if [ "$HYPERSHIFT_HOME" != "${HOME:-}/.local/state/hypershift" ]; then
  home_setting="HYPERSHIFT_HOME=$(printf %q "$HYPERSHIFT_HOME") "
fi
if [ "${SUDO_UID:-0}" != 0 ]; then
  cat << NEXT
Use it, as yourself:
  eval "\$($(printf %q "$cli") dev env)"
  hypershift status --name demo
  hypershift console

NEXT
fi
cat << NEXT
Use it, as root:
  eval "\$($home_setting$(printf %q "$cli") dev env)"
  hypershift status --name demo
  kubectl get pods --namespace clusters-demo    # its control plane
  kubectl --kubeconfig $(printf %q "$hosted_kubeconfig") get nodes

Remove it:
  hypershift destroy cluster --name demo        # the hosted cluster
  hypershift dev down                           # everything
NEXT

step "The workload's log"
patiently hosted logs job/hello
