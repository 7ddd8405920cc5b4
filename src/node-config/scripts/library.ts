// Shell functions that every script starts with. They need only POSIX sh, coreutils, grep, sed, gzip and systemctl.
import { sshUser } from '../ignition.ts';
import { environmentFile } from '../paths.ts';

const originals = '/var/lib/hypershift/originals';

const files = `# put PATH MODE OWNER FILTER: writes its base64 input, all or nothing.
put() {
  mkdir -p "$(dirname "$1")"
  base64 -d >"$work/packed"
  (umask 077 && "$4" <"$work/packed" >"$1.hypershift-new")
  chown "$3" "$1.hypershift-new"
  chmod "$2" "$1.hypershift-new"
  mv -fT "$1.hypershift-new" "$1"
}

# without A B: the lines of the file A that the file B lacks.
without() {
  [ ! -e "$1" ] || grep -vxFf "$2" "$1" || [ $? = 1 ]
}

# keep_original PATH: for a file of the host's that a config is about to replace.
keep_original() {
  [ -e "$1" ] && [ ! -e "${originals}$1" ] || return 0
  (umask 077 && mkdir -p "${originals}$(dirname "$1")")
  cp -a "$1" "${originals}$1"
}

# restore PATH. Ignition keeps no original, but Fedora CoreOS and Flatcar have their own of /etc.
restore() {
  rm -f "$1"
  for original in "${originals}$1" "/usr$1" "/usr/share/flatcar$1"; do
    [ ! -e "$original" ] || { cp -a "$original" "$1" && rm -f "${originals}$1" && return; }
  done
}

install_containerd() {
  if command -v apt-get >/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qq -o DPkg::Lock::Timeout=300 -o Dpkg::Options::=--force-confold containerd
  elif command -v dnf >/dev/null; then
    dnf install -y containerd
  else
    echo 'containerd is not installed, and this host has neither apt-get nor dnf' >&2
    return 1
  fi
}

# The file is in systemd's format, which has no quoting, so it must not be sourced.
load_environment() {
  [ -e ${environmentFile} ] || return 0
  while IFS= read -r line; do export "$line"; done <${environmentFile}
}`;

const sshKeys = `# set_ssh_keys OLD NEW
set_ssh_keys() {
  [ -s "$1" ] || [ -s "$2" ] || return 0
  account=$(getent passwd ${sshUser} || getent passwd 1000 || getent passwd root)
  keys=$(echo "$account" | cut -d: -f6)/.ssh/authorized_keys
  owner=$(echo "$account" | cut -d: -f3,4)
  (umask 077 && mkdir -p "\${keys%/*}" && touch "$keys")
  chown -h "$owner" "\${keys%/*}" "$keys"
  for file in "$keys" "$keys.d/ignition" "$keys.d/flatcar-ignition" "$keys.d/coreos-ignition"; do
    [ -f "$file" ] && [ -s "$1" ] || continue
    without "$file" "$1" >"$work/keys"
    cat "$work/keys" >"$file"
  done
  without "$2" "$keys" >"$work/keys"
  [ -z "$(tail -c 1 "$keys")" ] || echo >>"$keys"
  cat "$work/keys" >>"$keys"
  # Flatcar makes the file again from this folder.
  [ ! -d "$keys.d" ] || { cp "$2" "$keys.d/hypershift" && chown -h "$owner" "$keys.d/hypershift"; }
}`;

// An argument holds no character that the shell or GRUB would act on: pool/machine-config.ts sees to that.
const kernelArguments = `# set_kernel_arguments OLD NEW
set_kernel_arguments() {
  # Their order matters, so all are set again.
  gone=$(without "$1" /dev/null)
  added=$(cat "$2")
  [ "$gone" != "$added" ] || return 0
  if command -v rpm-ostree >/dev/null; then
    [ -z "$gone" ] || rpm-ostree kargs $(printf ' --delete-if-present=%s' $gone)
    [ -z "$added" ] || rpm-ostree kargs $(printf ' --append-if-missing=%s' $added)
  elif grep -qs '^ID=flatcar' /etc/os-release; then
    grub=$([ -d /oem ] && echo /oem || echo /usr/share/oem)/grub.cfg
    touch "$grub"
    for each in $gone $added; do sed -i "s! $(echo "$each" | sed 's/[.]/[.]/g')\\([ \\"]\\)!\\1!" "$grub"; done
    for each in $added; do echo "set linux_append=\\"\\$linux_append $each\\"" >>"$grub"; done
  elif command -v grubby >/dev/null; then
    [ -z "$gone" ] || grubby --update-kernel=ALL "--remove-args=$(echo $gone)"
    [ -z "$added" ] || grubby --update-kernel=ALL "--args=$(echo $added)"
  elif command -v update-grub >/dev/null; then
    mkdir -p /etc/default/grub.d
    echo "GRUB_CMDLINE_LINUX=\\"\\$GRUB_CMDLINE_LINUX $(echo $added)\\"" >/etc/default/grub.d/90-hypershift.cfg
    update-grub
  else
    echo 'cannot set kernel arguments: this host has none of rpm-ostree, grubby and update-grub' >&2
    return 1
  fi
}`;

export const library = [files, sshKeys, kernelArguments].join('\n\n');
