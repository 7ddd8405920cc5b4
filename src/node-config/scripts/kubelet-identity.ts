// Shell functions that change whom a running kubelet trusts, and what it shows. A restart of it disturbs no pod.
import { kubeletFiles } from '../paths.ts';

const { bootstrapKubeconfig, kubeconfig, certificates } = kubeletFiles;
const state = '/var/lib/hypershift';

export const kubeletIdentity = `# follow_trust: the kubelet copied its CA from the bootstrap kubeconfig once, and reads it only when it starts.
follow_trust() {
  trust=$(grep -o 'certificate-authority-data: .*' ${bootstrapKubeconfig})
  if [ "$(grep -o 'certificate-authority-data: .*' ${kubeconfig})" != "$trust" ]; then
    mkdir -p ${state} && touch ${state}/kubelet-is-stale
    sed -i "s|certificate-authority-data: .*|$trust|" ${kubeconfig}
  fi
  [ -e ${state}/kubelet-is-stale ] || return 0
  systemctl try-restart kubelet.service
  rm ${state}/kubelet-is-stale
}

# await FILE
await() {
  tries=120
  until [ -e "$1" ]; do
    tries=$((tries - 1))
    [ $tries -gt 0 ] || return 1
    sleep 0.5
  done
}

# renew ID: a kubelet that lacks its certificates joins again, and fetches every pod's token anew.
renew() {
  if grep -qsxF "$1" ${state}/renewal; then return 0; fi
  mkdir -p ${state}
  for role in client server; do
    link=${certificates}/kubelet-$role-current.pem
    [ ! -e "$link" ] || mv -f "$link" "$link.old"
  done
  systemctl try-restart kubelet.service
  for role in client server; do
    link=${certificates}/kubelet-$role-current.pem
    [ ! -e "$link.old" ] || await "$link" || {
      for old in ${certificates}/*.old; do [ -e "\${old%.old}" ] || mv -f "$old" "\${old%.old}"; done
      systemctl try-restart kubelet.service
      echo "the kubelet got no new $role certificate, and keeps its old one. See kubectl get csr" >&2
      return 1
    }
  done
  rm -f ${certificates}/*.old
  echo "$1" >${state}/renewal
}`;
