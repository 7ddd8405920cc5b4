# Made by scripts/generate.ts. Change the source, not this file.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: machines.hypershift.openshift.io
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    app.kubernetes.io/part-of: hypershift-ts
spec:
  group: hypershift.openshift.io
  scope: Namespaced
  names:
    kind: Machine
    listKind: MachineList
    plural: machines
    singular: machine
  versions:
    - name: v1beta1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: NodePool
          type: string
          jsonPath: .spec.nodePoolName
        - name: Node
          type: string
          jsonPath: .status.nodeName
        - name: Version
          type: string
          jsonPath: .status.version
        - name: Stage
          type: string
          jsonPath: .status.stage
        - name: Provisioned
          type: string
          jsonPath: .status.conditions[?(@.type=="Provisioned")].status
        - name: Ready
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].status
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          type: object
          description: One machine of a NodePool, in the control plane's namespace. The operator writes it, and the platform's provider fulfils it.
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
                  description: The HostedCluster that it joins.
                nodePoolName:
                  type: string
                  minLength: 1
                  description: The NodePool that it belongs to.
                revision:
                  type: string
                  minLength: 1
                  description: The revision of the pool's configuration that it boots with.
                version:
                  type: string
                  minLength: 1
                  description: The version of its kubelet, such as 1.34.3.
                arch:
                  type: string
                  enum:
                    - amd64
                    - arm64
                    - ppc64le
                    - s390x
                  description: Its processor architecture.
                userDataSecret:
                  type: object
                  properties:
                    name:
                      type: string
                      minLength: 1
                      maxLength: 253
                      description: The name of an object in the same namespace.
                  required:
                    - name
                  description: A Secret whose key value is the Ignition config to boot with.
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
                      description: Where machines come from. Local is the sandbox; with None, you boot them yourself.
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
              required:
                - clusterName
                - nodePoolName
                - revision
                - version
                - arch
                - userDataSecret
                - platform
              description: The machine that a provider is to make.
              x-kubernetes-validations:
                - rule: self == oldSelf
                  message: "is immutable: delete the Machine, and its pool makes another"
            status:
              type: object
              properties:
                providerID:
                  type: string
                  description: The provider's ID for it.
                addresses:
                  type: array
                  items:
                    type: object
                    properties:
                      type:
                        type: string
                        enum:
                          - Hostname
                          - InternalIP
                          - ExternalIP
                          - InternalDNS
                          - ExternalDNS
                        description: The kind of address.
                      address:
                        type: string
                        description: The name or address.
                    required:
                      - type
                      - address
                  description: Its names and addresses. Its node is the one with its Hostname, and gets certificates only for these.
                nodeName:
                  type: string
                  description: Its Node in the hosted cluster, once that has joined.
                stage:
                  type: string
                  enum:
                    - Pending
                    - Launched
                    - IgnitionFetched
                    - CertificateRequested
                    - Ready
                  description: The last stage of its first boot that it reached.
                version:
                  type: string
                  description: The version that its kubelet reports, which an update in place changes.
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
              description: The state of the machine, from its provider and the operator.
