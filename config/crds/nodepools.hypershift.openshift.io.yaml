# Made by scripts/generate.ts. Change the source, not this file.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: nodepools.hypershift.openshift.io
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    app.kubernetes.io/part-of: hypershift-ts
spec:
  group: hypershift.openshift.io
  scope: Namespaced
  names:
    kind: NodePool
    listKind: NodePoolList
    plural: nodepools
    singular: nodepool
    shortNames:
      - np
      - nps
  versions:
    - name: v1beta1
      served: true
      storage: true
      subresources:
        status: {}
        scale:
          specReplicasPath: .spec.replicas
          statusReplicasPath: .status.replicas
      additionalPrinterColumns:
        - name: Cluster
          type: string
          jsonPath: .spec.clusterName
        - name: Desired Nodes
          type: integer
          jsonPath: .spec.replicas
        - name: Current Nodes
          type: integer
          jsonPath: .status.replicas
        - name: Autoscaling
          type: string
          jsonPath: .status.conditions[?(@.type=="AutoscalingEnabled")].status
        - name: Autorepair
          type: string
          jsonPath: .status.conditions[?(@.type=="AutorepairEnabled")].status
        - name: Version
          type: string
          jsonPath: .status.version
        - name: UpdatingVersion
          type: string
          jsonPath: .status.conditions[?(@.type=="UpdatingVersion")].status
        - name: UpdatingConfig
          type: string
          jsonPath: .status.conditions[?(@.type=="UpdatingConfig")].status
        - name: Message
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].message
      schema:
        openAPIV3Schema:
          type: object
          description: A group of alike worker nodes in one HostedCluster.
          required:
            - spec
          properties:
            apiVersion:
              type: string
            kind:
              type: string
            metadata:
              type: object
            spec:
              type: object
              properties:
                clusterName:
                  type: string
                  minLength: 1
                  maxLength: 63
                  description: The HostedCluster in this namespace. Immutable.
                release:
                  type: object
                  properties:
                    image:
                      type: string
                      maxLength: 1024
                      description: A built-in release, such as kubernetes:1.34.3, or a release image.
                      x-kubernetes-validations:
                        - rule: self.matches(r'^\S+$')
                          message: "must be an image name: not empty, no white space"
                  required:
                    - image
                  description: The version to run. Changing it starts an upgrade.
                platform:
                  type: object
                  properties:
                    type:
                      type: string
                      enum:
                        - AWS
                        - Azure
                        - IBMCloud
                        - KubeVirt
                        - Agent
                        - PowerVS
                        - None
                        - Local
                      description: Where machines come from. Local is the sandbox; with None, you boot them yourself. Immutable.
                    aws:
                      type: object
                      properties:
                        instanceType:
                          type: string
                          minLength: 1
                          description: The EC2 instance type, such as m5.large.
                        subnet:
                          type: object
                          properties:
                            id:
                              type: string
                              description: The ID of the resource.
                            filters:
                              type: array
                              items:
                                type: object
                                properties:
                                  name:
                                    type: string
                                    description: The name of the filter.
                                  values:
                                    type: array
                                    items:
                                      type: string
                                    description: The values to match.
                                required:
                                  - name
                                  - values
                              description: EC2 filters that select it.
                          description: The subnet that instances start in.
                          x-kubernetes-validations:
                            - rule: (has(self.id) && self.id != '') != (has(self.filters) && size(self.filters) > 0)
                              message: needs either id or filters, not both
                        instanceProfile:
                          type: string
                          description: The IAM instance profile.
                        ami:
                          type: string
                          description: The ID of the machine image. The default is Flatcar stable, pinned in status.
                        imageType:
                          type: string
                          enum:
                            - Linux
                            - Windows
                            - ""
                          description: The operating system of the image.
                        securityGroups:
                          type: array
                          items:
                            type: object
                            properties:
                              id:
                                type: string
                                description: The ID of the resource.
                              filters:
                                type: array
                                items:
                                  type: object
                                  properties:
                                    name:
                                      type: string
                                      description: The name of the filter.
                                    values:
                                      type: array
                                      items:
                                        type: string
                                      description: The values to match.
                                  required:
                                    - name
                                    - values
                                description: EC2 filters that select it.
                            description: An AWS resource, by ID or by filters.
                          description: Groups to join besides the cluster's own.
                        rootVolume:
                          type: object
                          properties:
                            size:
                              type: integer
                              minimum: 8
                              description: Its size in GiB.
                            type:
                              type: string
                              description: The EBS volume type, such as gp3.
                            iops:
                              type: integer
                              minimum: 0
                              description: The I/O operations per second to provision.
                            encrypted:
                              type: boolean
                              description: Whether it is encrypted.
                            encryptionKey:
                              type: string
                              description: The ID or ARN of the KMS key that encrypts it.
                          required:
                            - size
                            - type
                          description: The boot volume.
                        resourceTags:
                          maxItems: 25
                          type: array
                          items:
                            type: object
                            properties:
                              key:
                                type: string
                                minLength: 1
                                maxLength: 128
                                description: The key of the tag.
                              value:
                                type: string
                                maxLength: 256
                                description: Its value.
                              overridePolicy:
                                type: string
                                enum:
                                  - Allow
                                  - Deny
                                  - ""
                                description: Whether a node pool may give the tag another value.
                            required:
                              - key
                              - value
                          description: Tags for the AWS resources that are made.
                        placement:
                          type: object
                          properties:
                            tenancy:
                              type: string
                              enum:
                                - default
                                - dedicated
                                - host
                                - ""
                              description: Whether hardware is shared with other accounts.
                            marketType:
                              type: string
                              enum:
                                - OnDemand
                                - Spot
                                - CapacityBlocks
                                - ""
                              description: How instances are bought.
                            spot:
                              type: object
                              properties:
                                maxPrice:
                                  type: string
                                  description: The highest hourly price, in dollars.
                              description: Settings for spot instances.
                            capacityReservation:
                              type: object
                              properties:
                                id:
                                  type: string
                                  description: The ID of the reservation.
                                marketType:
                                  type: string
                                  enum:
                                    - OnDemand
                                    - Spot
                                    - CapacityBlocks
                                    - ""
                                  description: How the reservation was bought.
                                preference:
                                  type: string
                                  description: "Whether reservations are used: Open, None or CapacityReservationsOnly."
                              description: Reserved capacity to draw on.
                          description: The hardware and the market that instances come from.
                      required:
                        - instanceType
                        - subnet
                      description: Settings for type AWS.
                    ibmcloud:
                      type: object
                      properties:
                        providerType:
                          type: string
                          description: "The kind of infrastructure: Classic, VPC or UPI."
                        image:
                          type: object
                          properties:
                            id:
                              type: string
                              description: Its ID.
                            name:
                              type: string
                              description: Its name.
                          description: The image that instances boot. It must run Ignition.
                          x-kubernetes-validations:
                            - rule: has(self.id) != has(self.name)
                              message: needs either id or name, not both
                        zone:
                          type: string
                          minLength: 1
                          description: The zone that instances start in, such as us-south-1.
                        profile:
                          type: string
                          minLength: 1
                          description: The instance profile, such as bx2-4x16.
                        subnet:
                          type: string
                          minLength: 1
                          description: The name or ID of the subnet.
                        securityGroups:
                          maxItems: 5
                          type: array
                          items:
                            type: object
                            properties:
                              id:
                                type: string
                                description: Its ID.
                              name:
                                type: string
                                description: Its name.
                            description: A security group.
                            x-kubernetes-validations:
                              - rule: has(self.id) != has(self.name)
                                message: needs either id or name, not both
                          description: Groups to join.
                      description: Settings for type IBMCloud.
                    agent:
                      type: object
                      properties:
                        agentLabelSelector:
                          type: object
                          properties:
                            matchLabels:
                              type: object
                              additionalProperties:
                                type: string
                              description: Labels that an Agent must have.
                            matchExpressions:
                              type: array
                              items:
                                type: object
                                properties:
                                  key:
                                    type: string
                                    description: The key of the label.
                                  operator:
                                    type: string
                                    description: In, NotIn, Exists or DoesNotExist.
                                  values:
                                    type: array
                                    items:
                                      type: string
                                    description: The values, for In and NotIn.
                                required:
                                  - key
                                  - operator
                              description: Requirements that its labels must meet.
                          description: Selects the Agents that the pool may use.
                      description: Settings for type Agent.
                    azure:
                      type: object
                      description: Settings for type Azure, stored unchecked.
                      x-kubernetes-preserve-unknown-fields: true
                    kubevirt:
                      type: object
                      description: Settings for type KubeVirt, stored unchecked.
                      x-kubernetes-preserve-unknown-fields: true
                    powervs:
                      type: object
                      description: Settings for type PowerVS, stored unchecked.
                      x-kubernetes-preserve-unknown-fields: true
                  required:
                    - type
                  description: The infrastructure that the machines run on. Its type must be the cluster's.
                  x-kubernetes-validations:
                    - rule: self.type != 'AWS' || has(self.aws)
                      message: aws is required when type is AWS
                replicas:
                  type: integer
                  minimum: 0
                  maximum: 2147483647
                  description: The number of nodes.
                autoScaling:
                  type: object
                  properties:
                    min:
                      type: integer
                      minimum: 0
                      maximum: 2147483647
                      description: The fewest nodes.
                    max:
                      type: integer
                      minimum: 1
                      maximum: 2147483647
                      description: The most nodes.
                  required:
                    - min
                    - max
                  description: Lets the autoscaler set the number of nodes, in place of replicas.
                  x-kubernetes-validations:
                    - rule: self.max >= self.min
                      message: max must not be less than min
                management:
                  type: object
                  properties:
                    upgradeType:
                      type: string
                      enum:
                        - Replace
                        - InPlace
                      description: Whether a change makes new machines or alters these. Immutable.
                    autoRepair:
                      default: false
                      type: boolean
                      description: Whether a machine whose node stays unhealthy is replaced.
                    repair:
                      type: object
                      properties:
                        unreadyTimeout:
                          type: string
                          maxLength: 64
                          description: How long a node may stay unready. The default is 8m.
                          x-kubernetes-validations:
                            - rule: self.matches(r'^(0|([0-9]+(\.[0-9]+)?(ns|us|µs|ms|s|m|h))*)$')
                              message: must be a duration, such as 90s or 1h30m
                        startupTimeout:
                          type: string
                          maxLength: 64
                          description: How long a new or updated machine may take to become Ready. The default is 20m.
                          x-kubernetes-validations:
                            - rule: self.matches(r'^(0|([0-9]+(\.[0-9]+)?(ns|us|µs|ms|s|m|h))*)$')
                              message: must be a duration, such as 90s or 1h30m
                        maxUnhealthy:
                          anyOf:
                            - type: integer
                            - type: string
                          description: "With more unhealthy machines than this, none is repaired: a number or a percentage. The default is 2."
                          x-kubernetes-int-or-string: true
                      description: When a machine counts as broken.
                    replace:
                      default:
                        strategy: RollingUpdate
                        rollingUpdate:
                          maxSurge: 1
                          maxUnavailable: 0
                      type: object
                      properties:
                        strategy:
                          type: string
                          enum:
                            - RollingUpdate
                            - OnDelete
                            - ""
                          description: OnDelete replaces a machine only when you delete it.
                        rollingUpdate:
                          type: object
                          properties:
                            maxSurge:
                              anyOf:
                                - type: integer
                                - type: string
                              description: "How many extra machines may exist: a number or a percentage."
                              x-kubernetes-int-or-string: true
                            maxUnavailable:
                              anyOf:
                                - type: integer
                                - type: string
                              description: "How many nodes may be out of service at once: a number or a percentage."
                              x-kubernetes-int-or-string: true
                          description: The pace of a rolling update.
                      description: Settings for upgradeType Replace.
                    inPlace:
                      type: object
                      properties:
                        maxUnavailable:
                          anyOf:
                            - type: integer
                            - type: string
                          description: "How many nodes may be out of service at once: a number or a percentage."
                          x-kubernetes-int-or-string: true
                      description: Settings for upgradeType InPlace.
                  required:
                    - upgradeType
                  description: How machines are updated and repaired.
                  x-kubernetes-validations:
                    - rule: self.upgradeType == 'InPlace' || !has(self.inPlace) || !has(self.inPlace.maxUnavailable)
                      message: inPlace is allowed only when upgradeType is InPlace
                arch:
                  default: amd64
                  type: string
                  enum:
                    - amd64
                    - arm64
                    - ppc64le
                    - s390x
                  description: The processor architecture of the machines. Immutable.
                config:
                  maxItems: 10
                  type: array
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                        minLength: 1
                        maxLength: 253
                        description: The name of an object in the same namespace.
                    required:
                      - name
                    description: A ConfigMap whose key config holds MachineConfig, KubeletConfig or like documents.
                  description: Configuration for the machines.
                tuningConfig:
                  maxItems: 10
                  type: array
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                        minLength: 1
                        maxLength: 253
                        description: The name of an object in the same namespace.
                    required:
                      - name
                    description: A ConfigMap whose key tuning holds Tuned or PerformanceProfile documents.
                  description: Kernel and performance tuning for the machines.
                nodeLabels:
                  type: object
                  additionalProperties:
                    type: string
                  description: Labels for every node.
                taints:
                  maxItems: 50
                  type: array
                  items:
                    type: object
                    properties:
                      key:
                        type: string
                        minLength: 1
                        description: The key of the taint.
                      value:
                        type: string
                        description: Its value.
                      effect:
                        type: string
                        enum:
                          - NoSchedule
                          - PreferNoSchedule
                          - NoExecute
                        description: What happens to pods that do not tolerate it.
                    required:
                      - key
                      - effect
                  description: Taints for every node.
                nodeDrainTimeout:
                  type: string
                  maxLength: 64
                  description: How long to wait for pods to leave a node. 0s has no limit.
                  x-kubernetes-validations:
                    - rule: self.matches(r'^(0|([0-9]+(\.[0-9]+)?(ns|us|µs|ms|s|m|h))*)$')
                      message: must be a duration, such as 90s or 1h30m
                nodeVolumeDetachTimeout:
                  type: string
                  maxLength: 64
                  description: How long to wait for volumes to detach. 0s has no limit.
                  x-kubernetes-validations:
                    - rule: self.matches(r'^(0|([0-9]+(\.[0-9]+)?(ns|us|µs|ms|s|m|h))*)$')
                      message: must be a duration, such as 90s or 1h30m
                tokenLifetime:
                  type: string
                  maxLength: 64
                  description: How long an Ignition token and its bootstrap token work. New ones come at half of it. The default is 11h.
                  x-kubernetes-validations:
                    - rule: self.matches(r'^(0|([0-9]+(\.[0-9]+)?(ns|us|µs|ms|s|m|h))*)$')
                      message: must be a duration, such as 90s or 1h30m
                pausedUntil:
                  type: string
                  maxLength: 64
                  description: Holds all changes until this time or, with "true", until it is removed.
                  x-kubernetes-validations:
                    - rule: self.matches(r'^([Tt]rue|[Ff]alse|\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[-+]\d\d:\d\d))?$')
                      message: must be "true", "false" or an RFC 3339 time, such as 2030-01-31T08:00:00Z
              required:
                - clusterName
                - release
                - platform
                - management
              description: The nodes that are wanted. Settings that are not acted on are listed by AllSettingsApplied.
              x-kubernetes-validations:
                - rule: "!has(self.replicas) || !has(self.autoScaling)"
                  message: replicas and autoScaling cannot both be set
                - rule: "!has(self.autoScaling) || self.autoScaling.min > 0 || self.platform.type in ['AWS', 'Azure', 'IBMCloud', 'Local']"
                  message: autoScaling.min can be 0 only on AWS, Azure, IBMCloud and Local
                - rule: "has(oldSelf.clusterName) && size(oldSelf.clusterName) > 0 ? has(self.clusterName) && size(self.clusterName) > 0 && self.clusterName == oldSelf.clusterName : !(has(self.clusterName) && size(self.clusterName) > 0)"
                  message: "is immutable: it cannot be changed, added or removed"
                  fieldPath: .clusterName
                - rule: "has(oldSelf.platform) && has(oldSelf.platform.type) && size(oldSelf.platform.type) > 0 ? has(self.platform) && has(self.platform.type) && size(self.platform.type) > 0 && self.platform.type == oldSelf.platform.type : !(has(self.platform) && has(self.platform.type) && size(self.platform.type) > 0)"
                  message: "is immutable: it cannot be changed, added or removed"
                  fieldPath: .platform.type
                - rule: "has(oldSelf.management) && has(oldSelf.management.upgradeType) && size(oldSelf.management.upgradeType) > 0 ? has(self.management) && has(self.management.upgradeType) && size(self.management.upgradeType) > 0 && self.management.upgradeType == oldSelf.management.upgradeType : !(has(self.management) && has(self.management.upgradeType) && size(self.management.upgradeType) > 0)"
                  message: "is immutable: it cannot be changed, added or removed"
                  fieldPath: .management.upgradeType
                - rule: "has(oldSelf.arch) && size(oldSelf.arch) > 0 ? has(self.arch) && size(self.arch) > 0 && self.arch == oldSelf.arch : !(has(self.arch) && size(self.arch) > 0)"
                  message: "is immutable: it cannot be changed, added or removed"
                  fieldPath: .arch
            status:
              type: object
              properties:
                replicas:
                  type: integer
                  minimum: 0
                  description: How many of its nodes are Ready.
                desiredReplicas:
                  type: integer
                  minimum: 0
                  description: "How many nodes it should have: spec.replicas, or the autoscaler's choice."
                updatedReplicas:
                  type: integer
                  minimum: 0
                  description: How many of its Ready nodes run the current revision.
                version:
                  type: string
                  description: The version that was last rolled out to all of them.
                revision:
                  type: string
                  description: "The revision that new machines boot with: the last one that was valid."
                releaseImage:
                  type: string
                  description: The release of that revision.
                rolloutHold:
                  type: string
                  description: Why its outdated nodes must stay as they are for now.
                nodesInfo:
                  type: object
                  properties:
                    nodeVersions:
                      type: array
                      items:
                        type: object
                        properties:
                          kubeletVersion:
                            type: string
                            description: The version of the kubelet.
                          readyNodeCount:
                            type: integer
                            minimum: 0
                            description: How many Ready nodes have it.
                          unreadyNodeCount:
                            type: integer
                            minimum: 0
                            description: How many other nodes have it.
                        required:
                          - kubeletVersion
                          - readyNodeCount
                          - unreadyNodeCount
                      description: An entry for each version.
                  description: What its nodes run.
                platform:
                  type: object
                  properties:
                    aws:
                      type: object
                      properties:
                        ami:
                          type: string
                          description: The image that instances boot while the spec names none.
                      description: What was looked up in AWS.
                  description: What was looked up on the platform.
                tokensRevoked:
                  type: string
                  description: The last value of the revoke-tokens annotation that has taken effect.
                inheritedRequest:
                  type: string
                  description: A hash of the settings with which the pool came from an operator that rolled nothing. Its nodes roll once they change.
                conditions:
                  type: array
                  items:
                    type: object
                    properties:
                      type:
                        type: string
                        description: What the condition is about, such as Available.
                      status:
                        type: string
                        enum:
                          - "True"
                          - "False"
                          - Unknown
                        description: Whether the condition holds.
                      reason:
                        type: string
                        description: The cause, as one word for programs to match.
                      message:
                        type: string
                        description: The cause and the fix, for people.
                      lastTransitionTime:
                        type: string
                        description: When the status last changed.
                        format: date-time
                      observedGeneration:
                        type: integer
                        minimum: 0
                        description: The metadata.generation that was judged.
                    required:
                      - type
                      - status
                      - reason
                      - message
                      - lastTransitionTime
                    description: One aspect of the current state.
                  description: The current state, by aspect.
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - type
              description: The state of the pool, as the operator last saw it.
          x-kubernetes-validations:
            - rule: size(self.metadata.name) <= 63
              message: metadata.name must have at most 63 characters
