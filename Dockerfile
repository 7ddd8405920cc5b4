# The operator's image, for those who have a container engine. `make image` builds it without one.
# Any base will do that has Node.js on its PATH, and apt-get, dnf, microdnf or apk.
ARG BASE=docker.io/library/node:22-bookworm-slim

# The bundles are the same for every architecture.
FROM --platform=$BUILDPLATFORM docker.io/library/node:22-bookworm-slim AS build
WORKDIR /source
COPY package.json package-lock.json tsconfig.json ./
COPY scripts scripts
COPY src src
RUN npm ci --include=dev

FROM $BASE
USER 0
RUN set -e; \
    if command -v apt-get; then \
      apt-get update; apt-get install -y --no-install-recommends iproute2 nftables netbase util-linux; rm -rf /var/lib/apt/lists; \
    elif command -v apk; then \
      apk add --no-cache iproute2 nftables util-linux-misc; \
    else \
      "$(command -v microdnf || command -v dnf)" install -y iproute nftables util-linux; \
    fi
COPY --from=build /source/dist/image /source/dist/THIRD-PARTY-LICENSES /opt/hypershift/
CMD ["node", "/opt/hypershift/operator.mjs"]
