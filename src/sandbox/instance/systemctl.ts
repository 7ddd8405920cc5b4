import { unitFolder } from '../../node-config/paths.ts';
import { pidFolder } from '../init/boot-plan.ts';

/** What a node's scripts ask of systemctl, for the sandbox's init. A service that is killed restarts as its unit says. */
export const systemctl = `#!/bin/sh
set -eu
verb=$1
for unit; do :; done
cd ${unitFolder}
case $verb in
enable) mkdir -p multi-user.target.wants && ln -sf "../$unit" multi-user.target.wants/ ;;
disable)
  rm -f "multi-user.target.wants/$unit"
  for preset in ../system-preset/*.preset; do
    [ ! -e "$preset" ] || { grep -vxF "enable $unit" "$preset" >"$preset.new" || true; mv "$preset.new" "$preset"; }
  done
  ;;
mask) ln -sf /dev/null "$unit" ;;
unmask) [ "$(readlink "$unit")" != /dev/null ] || rm "$unit" ;;
try-restart) kill "$(cat "${pidFolder}/$unit")" ;;
reboot) kill "$(cat ${pidFolder}/init)" ;;
*) echo "the sandbox has no systemctl $verb" >&2 && exit 1 ;;
esac
`;
