# Made by scripts/generate.ts. Change the source, not this file.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: hypershiftdeployments.cluster.open-cluster-management.io
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    app.kubernetes.io/part-of: hypershift-ts
spec:
  group: cluster.open-cluster-management.io
  scope: Namespaced
  names:
    kind: HypershiftDeployment
    listKind: HypershiftDeploymentList
    plural: hypershiftdeployments
    singular: hypershiftdeployment
    shortNames:
      - hd
      - hds
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Infra
          type: string
          jsonPath: .status.conditions[?(@.type=="PlatformInfrastructureConfigured")].reason
        - name: Ready
          type: string
          jsonPath: .status.conditions[?(@.type=="PlatformInfrastructureConfigured")].status
        - name: IAM
          type: string
          jsonPath: .status.conditions[?(@.type=="PlatformIAMConfigured")].reason
        - name: Ready
          type: string
          jsonPath: .status.conditions[?(@.type=="PlatformIAMConfigured")].status
        - name: Provider Ref
          type: string
          jsonPath: .status.conditions[?(@.type=="ProviderSecretConfigured")].reason
        - name: Found
          type: string
          jsonPath: .status.conditions[?(@.type=="ProviderSecretConfigured")].status
        - name: Available
          type: string
          jsonPath: .status.conditions[?(@.type=="Available")].status
          priority: 1
        - name: Message
          type: string
          jsonPath: .status.conditions[?(@.type=="Available")].message
          priority: 1
      schema:
        openAPIV3Schema:
          type: object
          description: Cloud infrastructure, IAM, a HostedCluster and its NodePools, from one object.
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
                infrastructure:
                  type: object
                  properties:
                    configure:
                      type: boolean
                      description: Whether they are made. If not, the specs must be complete. Immutable.
                    cloudProvider:
                      type: object
                      properties:
                        name:
                          type: string
                          maxLength: 253
                          description: The name of an object in the same namespace. Empty means none.
                      description: "The provider Secret: aws_access_key_id, aws_secret_access_key, baseDomain and pullSecret, and optionally aws_session_token, ssh-publickey, endpoint and ca.crt."
                    platform:
                      type: object
                      properties:
                        aws:
                          type: object
                          properties:
                            region:
                              type: string
                              minLength: 1
                              maxLength: 64
                              description: The region. Immutable once set.
                            zones:
                              maxItems: 8
                              type: array
                              items:
                                type: string
                              description: The availability zones. The default is the region's first. Immutable.
                          required:
                            - region
                          description: Settings for AWS.
                        azure:
                          type: object
                          properties:
                            location:
                              type: string
                              description: The location.
                          required:
                            - location
                          description: Settings for Azure, which is refused.
                      description: Where they are made.
                    override:
                      type: string
                      enum:
                        - ORPHAN
                        - INFRA-ONLY
                        - DELETE-HOSTING-NAMESPACE
                        - ""
                      description: The older place of spec.override.
                  required:
                    - configure
                  description: The cloud resources, and the credentials that make them.
                infra-id:
                  type: string
                  maxLength: 253
                  description: The name that cloud resources are tagged with. Generated if unset.
                  x-kubernetes-validations:
                    - rule: self.matches(r'^([a-z0-9]([-a-z0-9]*[a-z0-9])?)?$')
                      message: must consist of lower-case letters, digits and "-", and start and end with a letter or digit
                hostedClusterSpec:
                  type: object
                  description: The spec of the HostedCluster, in its present or its v1alpha1 form. The operator checks it. With configure, it is generated if unset.
                  x-kubernetes-preserve-unknown-fields: true
                nodePools:
                  maxItems: 100
                  type: array
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                        minLength: 1
                        maxLength: 63
                        description: The name of the NodePool.
                      spec:
                        type: object
                        description: The spec of a NodePool, in its present or its v1alpha1 form. The operator checks it.
                        x-kubernetes-preserve-unknown-fields: true
                    required:
                      - name
                      - spec
                  description: The node pools. With configure, they are generated if this is unset at first; [] asks for none.
                  x-kubernetes-validations:
                    - rule: self.all(a, self.exists_one(b, a.name == b.name))
                      message: must not list a name twice
                override:
                  type: string
                  enum:
                    - ORPHAN
                    - INFRA-ONLY
                    - DELETE-HOSTING-NAMESPACE
                    - ""
                  description: ORPHAN leaves the cluster and the cloud resources when this is deleted. INFRA-ONLY makes no cluster. DELETE-HOSTING-NAMESPACE also deletes the namespace that was made on the hosting cluster.
                hostingCluster:
                  type: string
                  maxLength: 253
                  description: A Secret whose key kubeconfig leads to the management cluster that is to run the cluster. Unset or local-cluster means this one. Immutable.
                hostingNamespace:
                  type: string
                  maxLength: 253
                  description: The cluster's namespace on another management cluster. The default is this object's. Immutable.
                  x-kubernetes-validations:
                    - rule: self.matches(r'^([a-z0-9]([-a-z0-9]*[a-z0-9])?)?$')
                      message: must consist of lower-case letters, digits and "-", and start and end with a letter or digit
                credentials:
                  type: object
                  properties:
                    aws:
                      type: object
                      properties:
                        controlPlaneOperatorARN:
                          type: string
                          description: The role for VPC endpoints, security groups and private DNS.
                        kubeCloudControllerARN:
                          type: string
                          description: The role of the cloud controller manager.
                        nodePoolManagementARN:
                          type: string
                          description: The role for EC2 instances.
                      required:
                        - controlPlaneOperatorARN
                        - kubeCloudControllerARN
                        - nodePoolManagementARN
                      description: The older form of platform.aws.rolesRef.
                  description: Roles for a cluster whose cloud resources you made yourself.
                hostedClusterReference:
                  type: object
                  properties:
                    name:
                      type: string
                      maxLength: 253
                      description: The name of an object in the same namespace. Empty means none.
                  description: A HostedCluster to take the spec from. Not acted on.
                nodePoolReferences:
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
                    description: A NodePool.
                  description: NodePools to take specs from. Not acted on.
                hostedManagedClusterSet:
                  type: string
                  description: A cluster set of Open Cluster Management. Not acted on.
              required:
                - infrastructure
              description: What is wanted. Settings that are not acted on are listed by AllSettingsApplied.
              x-kubernetes-validations:
                - rule: "!has(oldSelf.infra__dash__id) || oldSelf.infra__dash__id == '' || has(self.infra__dash__id) && self.infra__dash__id == oldSelf.infra__dash__id"
                  message: infra-id cannot be changed or removed once set
                - rule: "!has(self.infra__dash__id) || size(self.infra__dash__id) <= 63"
                  message: infra-id must have at most 63 characters
                - rule: "!(has(self.override) && self.override == 'INFRA-ONLY' || has(self.infrastructure.override) && self.infrastructure.override == 'INFRA-ONLY') || has(oldSelf.override) && oldSelf.override == 'INFRA-ONLY' || has(oldSelf.infrastructure.override) && oldSelf.infrastructure.override == 'INFRA-ONLY'"
                  message: override INFRA-ONLY can be set only at creation
                - rule: "has(oldSelf.infrastructure) && has(oldSelf.infrastructure.configure) && oldSelf.infrastructure.configure ? has(self.infrastructure) && has(self.infrastructure.configure) && self.infrastructure.configure && self.infrastructure.configure == oldSelf.infrastructure.configure : !(has(self.infrastructure) && has(self.infrastructure.configure) && self.infrastructure.configure)"
                  message: "is immutable: it cannot be changed, added or removed"
                  fieldPath: .infrastructure.configure
                - rule: "!(has(oldSelf.infrastructure) && has(oldSelf.infrastructure.platform) && has(oldSelf.infrastructure.platform.aws) && has(oldSelf.infrastructure.platform.aws.region) && size(oldSelf.infrastructure.platform.aws.region) > 0) || has(self.infrastructure) && has(self.infrastructure.platform) && has(self.infrastructure.platform.aws) && has(self.infrastructure.platform.aws.region) && size(self.infrastructure.platform.aws.region) > 0 && self.infrastructure.platform.aws.region == oldSelf.infrastructure.platform.aws.region"
                  message: "is immutable once set: it cannot be changed or removed"
                  fieldPath: .infrastructure.platform.aws.region
                - rule: "has(oldSelf.infrastructure) && has(oldSelf.infrastructure.platform) && has(oldSelf.infrastructure.platform.aws) && has(oldSelf.infrastructure.platform.aws.zones) && size(oldSelf.infrastructure.platform.aws.zones) > 0 ? has(self.infrastructure) && has(self.infrastructure.platform) && has(self.infrastructure.platform.aws) && has(self.infrastructure.platform.aws.zones) && size(self.infrastructure.platform.aws.zones) > 0 && self.infrastructure.platform.aws.zones == oldSelf.infrastructure.platform.aws.zones : !(has(self.infrastructure) && has(self.infrastructure.platform) && has(self.infrastructure.platform.aws) && has(self.infrastructure.platform.aws.zones) && size(self.infrastructure.platform.aws.zones) > 0)"
                  message: "is immutable: it cannot be changed, added or removed"
                  fieldPath: .infrastructure.platform.aws.zones
                - rule: "has(oldSelf.hostingCluster) && size(oldSelf.hostingCluster) > 0 ? has(self.hostingCluster) && size(self.hostingCluster) > 0 && self.hostingCluster == oldSelf.hostingCluster : !(has(self.hostingCluster) && size(self.hostingCluster) > 0)"
                  message: "is immutable: it cannot be changed, added or removed"
                  fieldPath: .hostingCluster
                - rule: "has(oldSelf.hostingNamespace) && size(oldSelf.hostingNamespace) > 0 ? has(self.hostingNamespace) && size(self.hostingNamespace) > 0 && self.hostingNamespace == oldSelf.hostingNamespace : !(has(self.hostingNamespace) && size(self.hostingNamespace) > 0)"
                  message: "is immutable: it cannot be changed, added or removed"
                  fieldPath: .hostingNamespace
            status:
              type: object
              properties:
                phase:
                  type: string
                  enum:
                    - NotReady
                    - Ready
                    - Deleting
                  description: Ready while the condition Available holds.
                cloud:
                  type: object
                  properties:
                    account:
                      type: string
                      description: The AWS account.
                    infra:
                      type: object
                      description: What was made, as `create infra aws` prints it.
                      x-kubernetes-preserve-unknown-fields: true
                    iam:
                      type: object
                      description: What was made, as `create iam aws` prints it.
                      x-kubernetes-preserve-unknown-fields: true
                    infraDestroyed:
                      type: boolean
                      description: Whether deletion has only IAM left to do.
                  required:
                    - account
                  description: Present once the infra ID was found unused. All that then gets it belongs to this object.
                hosting:
                  type: object
                  properties:
                    namespace:
                      type: string
                      description: The namespace of the HostedCluster.
                    clusterUID:
                      type: string
                      description: The UID of the namespace kube-system on another management cluster.
                  required:
                    - namespace
                  description: Present from before the cluster is made until it is gone.
                infrastructureOnly:
                  type: boolean
                  description: Whether no cluster is wanted. A change from INFRA-ONLY to ORPHAN keeps this.
                kubeconfig:
                  type: object
                  properties:
                    name:
                      type: string
                      minLength: 1
                      maxLength: 253
                      description: The name of an object in the same namespace.
                  required:
                    - name
                  description: The Secret whose key kubeconfig gives administrator access.
                hostedCluster:
                  type: object
                  properties:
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
                    version:
                      type: object
                      properties:
                        desired:
                          type: object
                          properties:
                            image:
                              type: string
                              description: The release, as written in the spec.
                            version:
                              type: string
                              description: Its version.
                            url:
                              type: string
                              description: Where its notes are.
                            channels:
                              type: array
                              items:
                                type: string
                              description: The update channels that carry it.
                          required:
                            - image
                            - version
                          description: The release that is being rolled out, or is running.
                        history:
                          type: array
                          items:
                            type: object
                            properties:
                              state:
                                type: string
                                enum:
                                  - Partial
                                  - Completed
                                description: Completed once the release ran in full; Partial until then.
                              image:
                                type: string
                                description: The release, as written in the spec.
                              version:
                                type: string
                                description: Its version.
                              startedTime:
                                type: string
                                description: When the rollout began.
                                format: date-time
                              completionTime:
                                type: string
                                description: When the rollout ended. Absent while it is under way.
                                format: date-time
                              verified:
                                type: boolean
                                description: Whether the release's signature was checked.
                            required:
                              - state
                              - image
                              - startedTime
                              - verified
                            description: The rollout of one release.
                          description: Rollouts, newest first.
                        observedGeneration:
                          type: integer
                          minimum: 0
                          description: The metadata.generation that this describes.
                        availableUpdates:
                          type: array
                          items:
                            type: object
                            properties:
                              image:
                                type: string
                                description: The release, as written in the spec.
                              version:
                                type: string
                                description: Its version.
                              url:
                                type: string
                                description: Where its notes are.
                              channels:
                                type: array
                                items:
                                  type: string
                                description: The update channels that carry it.
                            required:
                              - image
                              - version
                            description: A release.
                          description: Releases that this one can be updated to.
                      required:
                        - desired
                        - observedGeneration
                      description: The release that is wanted, and those that have run.
                    controlPlaneEndpoint:
                      type: object
                      properties:
                        host:
                          type: string
                          description: A host name or an IP address.
                        port:
                          type: integer
                          minimum: 0
                          maximum: 65535
                          description: The published port.
                      required:
                        - host
                        - port
                      description: Where clients reach the API server.
                    ignitionEndpoint:
                      type: string
                      description: The host, and port if not 443, where machines fetch their configuration.
                    nodeCount:
                      type: integer
                      minimum: 0
                      description: How many nodes the hosted cluster has.
                  description: Part of the HostedCluster's status, as it was last seen.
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
              description: What has been made, and how it fares.
          x-kubernetes-validations:
            - rule: size(self.metadata.name) <= 63
              message: metadata.name must have at most 63 characters
