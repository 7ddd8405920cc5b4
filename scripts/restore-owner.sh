#!/bin/sh
# After `sudo make`, gives what it wrote back to the checkout's owner, whose next plain `make` must replace it.
set -eu

[ "$(id -u)" = 0 ] && [ "$(stat -c %u .)" = "${SUDO_UID:-}" ] || exit 0
for folder in node_modules dist bin test-results; do
  if [ -e "$folder" ]; then chown -R -h "$(stat -c %u:%g .)" "$folder"; fi
done
