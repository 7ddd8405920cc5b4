apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: hostedclusters.hypershift.openshift.io
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    app.kubernetes.io/part-of: hypershift-ts
  annotations:
    helm.sh/resource-policy: keep
spec:
  group: hypershift.openshift.io
  scope: Namespaced
  names:
    kind: HostedCluster
    listKind: HostedClusterList
    plural: hostedclusters
    singular: hostedcluster
    shortNames:
      - hc
      - hcs
  versions:
    - name: v1beta1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Version
          type: string
          jsonPath: .status.version.history[?(@.state=="Completed")].version
        - name: CP Version
          type: string
          jsonPath: .status.controlPlaneVersion.history[?(@.state=="Completed")].version
        - name: KubeConfig
          type: string
          jsonPath: .status.kubeconfig.name
        - name: Progress
          type: string
          jsonPath: .status.version.history[?(@.state!="")].state
        - name: Available
          type: string
          jsonPath: .status.conditions[?(@.type=="Available")].status
        - name: Progressing
          type: string
          jsonPath: .status.conditions[?(@.type=="Progressing")].status
        - name: Message
          type: string
          jsonPath: .status.conditions[?(@.type=="Available")].message
        - name: CP Progress
          type: string
          jsonPath: .status.controlPlaneVersion.history[0].state
          priority: 1
        - name: DP Progress
          type: string
          jsonPath: .status.version.history[0].state
          priority: 1
      schema:
        openAPIV3Schema:
          type: object
          description: A Kubernetes cluster whose control plane runs as pods in this one. NodePools give it nodes.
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
                controlPlaneRelease:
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
                  description: A release for the control plane alone.
                clusterID:
                  type: string
                  maxLength: 36
                  description: The cluster's identity, in backups too. Generated if unset. Immutable once set.
                  x-kubernetes-validations:
                    - rule: self.matches(r'^([0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12})?$')
                      message: must be a UUID, such as 6f1c2b1e-58f4-4d0c-9d5b-0a4f6c1d7e21
                infraID:
                  type: string
                  maxLength: 253
                  description: The name that cloud resources are tagged with. Generated if unset. Immutable once set.
                  x-kubernetes-validations:
                    - rule: self.matches(r'^([a-z0-9]([-a-z0-9]*[a-z0-9])?)?$')
                      message: must consist of lower-case letters, digits and "-", and start and end with a letter or digit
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
                        region:
                          type: string
                          minLength: 1
                          description: The region that the cluster is in.
                        endpointAccess:
                          default: Public
                          type: string
                          enum:
                            - Public
                            - PublicAndPrivate
                            - Private
                          description: Whether the control plane is reached over the internet, PrivateLink or both.
                        multiArch:
                          default: false
                          type: boolean
                          description: Whether node pools may differ in architecture.
                        cloudProviderConfig:
                          type: object
                          properties:
                            vpc:
                              type: string
                              description: The ID of the VPC.
                            zone:
                              type: string
                              description: The availability zone.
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
                              description: The subnet.
                          required:
                            - vpc
                          description: Where the cloud controller manager puts load balancers.
                        rolesRef:
                          type: object
                          properties:
                            ingressARN:
                              type: string
                              description: The role for ingress DNS records and load balancers. Only add-ons use it.
                            imageRegistryARN:
                              type: string
                              description: The role for the image registry's bucket. Only add-ons use it.
                            storageARN:
                              type: string
                              description: The role for EBS volumes. Only add-ons use it.
                            networkARN:
                              type: string
                              description: The role for network interfaces and their addresses. Only add-ons use it.
                            kubeCloudControllerARN:
                              type: string
                              description: The role of the cloud controller manager.
                            nodePoolManagementARN:
                              type: string
                              description: The role for EC2 instances.
                            controlPlaneOperatorARN:
                              type: string
                              description: The role for VPC endpoints, security groups and private DNS.
                          description: The IAM role that each consumer assumes with a token of the cluster.
                        kubeCloudControllerCreds:
                          type: object
                          properties:
                            name:
                              type: string
                              maxLength: 253
                              description: The name of an object in the same namespace. Empty means none.
                          description: A Secret whose key credentials is an AWS credentials file, in place of kubeCloudControllerARN.
                        nodePoolManagementCreds:
                          type: object
                          properties:
                            name:
                              type: string
                              maxLength: 253
                              description: The name of an object in the same namespace. Empty means none.
                          description: A Secret whose key credentials is an AWS credentials file, in place of nodePoolManagementARN.
                        controlPlaneOperatorCreds:
                          type: object
                          properties:
                            name:
                              type: string
                              maxLength: 253
                              description: The name of an object in the same namespace. Empty means none.
                          description: A Secret whose key credentials is an AWS credentials file, in place of controlPlaneOperatorARN.
                        machineBackEnd:
                          type: string
                          enum:
                            - Builtin
                            - ClusterAPI
                          description: "What makes the instances: the operator, which is the default, or Cluster API. Immutable."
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
                        serviceEndpoints:
                          maxItems: 50
                          type: array
                          items:
                            type: object
                            properties:
                              name:
                                type: string
                                description: The AWS service, such as ec2.
                              url:
                                type: string
                                maxLength: 2048
                                description: Its endpoint.
                                x-kubernetes-validations:
                                  - rule: self.matches(r'^https:\/\/[^\s/]\S*$')
                                    message: must be a URL that starts with https://
                            required:
                              - name
                              - url
                          description: Endpoints to use in place of the default ones.
                        additionalAllowedPrincipals:
                          maxItems: 25
                          type: array
                          items:
                            type: string
                          description: More ARNs that may connect to the endpoint service.
                        terminationHandlerQueueURL:
                          type: string
                          description: The SQS queue that receives spot interruption notices.
                        sharedVPC:
                          type: object
                          properties:
                            localZoneID:
                              type: string
                              description: The ID of the private zone for hypershift.local.
                            rolesRef:
                              type: object
                              properties:
                                ingressARN:
                                  type: string
                                  description: The role for ingress DNS records.
                                controlPlaneARN:
                                  type: string
                                  description: The role for VPC endpoints and their DNS records.
                              required:
                                - ingressARN
                                - controlPlaneARN
                              description: Roles in the account that owns the VPC.
                          required:
                            - localZoneID
                            - rolesRef
                          description: Settings for a VPC that another account owns.
                      required:
                        - region
                      description: Settings for type AWS.
                    ibmcloud:
                      type: object
                      properties:
                        providerType:
                          type: string
                          description: "The kind of infrastructure: Classic, VPC or UPI."
                        region:
                          type: string
                          minLength: 1
                          description: The region that the cluster is in, such as us-south.
                        resourceGroup:
                          type: string
                          minLength: 1
                          description: The resource group that instances and load balancers go in.
                        resourceGroupID:
                          type: string
                          minLength: 1
                          description: The ID of that group, which instances are made with.
                        vpc:
                          type: string
                          minLength: 1
                          description: The name of the VPC. Immutable.
                        accountID:
                          type: string
                          description: The account, for IBM's cloud controller.
                        loadBalancerSubnets:
                          maxItems: 15
                          type: array
                          items:
                            type: string
                          description: The names of the subnets that IBM's cloud controller puts load balancers in.
                        credentials:
                          type: object
                          properties:
                            name:
                              type: string
                              maxLength: 253
                              description: The name of an object in the same namespace. Empty means none.
                          description: A Secret whose key ibmcloud_api_key is an API key.
                      description: Settings for type IBMCloud. With vpc, pools get VPC Gen 2 instances; without, you boot the hosts.
                      x-kubernetes-validations:
                        - rule: "!has(self.vpc) || (has(self.region) && has(self.resourceGroup) && has(self.credentials))"
                          message: vpc needs region, resourceGroup and credentials
                    agent:
                      type: object
                      properties:
                        agentNamespace:
                          type: string
                          description: The namespace that holds the Agents.
                      required:
                        - agentNamespace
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
                  description: The infrastructure that the nodes run on.
                  x-kubernetes-validations:
                    - rule: self.type != 'AWS' || has(self.aws)
                      message: aws is required when type is AWS
                pullSecret:
                  type: object
                  properties:
                    name:
                      type: string
                      minLength: 1
                      maxLength: 253
                      description: The name of an object in the same namespace.
                  required:
                    - name
                  description: A Secret whose key .dockerconfigjson holds credentials for image registries.
                services:
                  maxItems: 6
                  type: array
                  items:
                    type: object
                    properties:
                      service:
                        type: string
                        enum:
                          - APIServer
                          - Konnectivity
                          - Ignition
                          - OAuthServer
                          - OIDC
                          - OVNSbDb
                        description: The service. OIDC and OVNSbDb are accepted for the sake of old manifests.
                      servicePublishingStrategy:
                        type: object
                        properties:
                          type:
                            type: string
                            enum:
                              - LoadBalancer
                              - NodePort
                              - Route
                              - None
                              - S3
                            description: The way to publish it.
                          nodePort:
                            type: object
                            properties:
                              address:
                                type: string
                                minLength: 1
                                maxLength: 253
                                description: The host name or IP address at which clients reach those nodes.
                              port:
                                type: integer
                                minimum: 0
                                maximum: 65535
                                description: The node port. If unset or 0, a free one is chosen and kept.
                            required:
                              - address
                            description: A port on the management cluster's nodes.
                          loadBalancer:
                            type: object
                            properties:
                              hostname:
                                type: string
                                maxLength: 253
                                description: The name that clients use. Unset means the load balancer's own address.
                                x-kubernetes-validations:
                                  - rule: self.matches(r'^([a-zA-Z0-9]([-a-zA-Z0-9]*[a-zA-Z0-9])?(\.[a-zA-Z0-9]([-a-zA-Z0-9]*[a-zA-Z0-9])?)*)?$')
                                    message: must be a DNS name, such as example.com
                            description: A Service of type LoadBalancer.
                          route:
                            type: object
                            properties:
                              hostname:
                                type: string
                                maxLength: 253
                                description: The name that clients use.
                                x-kubernetes-validations:
                                  - rule: self.matches(r'^([a-zA-Z0-9]([-a-zA-Z0-9]*[a-zA-Z0-9])?(\.[a-zA-Z0-9]([-a-zA-Z0-9]*[a-zA-Z0-9])?)*)?$')
                                    message: must be a DNS name, such as example.com
                            description: A host name on a router that picks its back end by SNI.
                        required:
                          - type
                        description: How the service is reached from outside the management cluster.
                        x-kubernetes-validations:
                          - rule: (self.type == 'NodePort') == has(self.nodePort)
                            message: nodePort is required when type is NodePort, and not allowed otherwise
                          - rule: self.type == 'LoadBalancer' || !(has(self.loadBalancer) && has(self.loadBalancer.hostname)) || self.loadBalancer.hostname == ''
                            message: loadBalancer is allowed only when type is LoadBalancer
                          - rule: self.type == 'Route' || !(has(self.route) && has(self.route.hostname)) || self.route.hostname == ''
                            message: route is allowed only when type is Route
                    required:
                      - service
                      - servicePublishingStrategy
                  description: How each service of the control plane is published.
                  x-kubernetes-validations:
                    - rule: self.exists(s, s.service == 'APIServer') && self.exists(s, s.service == 'Konnectivity') && self.exists(s, s.service == 'Ignition')
                      message: must have an entry for each of APIServer, Konnectivity, Ignition
                    - rule: self.all(a, self.exists_one(b, a.service == b.service))
                      message: must not list a service twice
                networking:
                  default: {}
                  type: object
                  properties:
                    clusterNetwork:
                      default:
                        - cidr: 10.132.0.0/14
                      minItems: 1
                      maxItems: 2
                      type: array
                      items:
                        type: object
                        properties:
                          cidr:
                            type: string
                            maxLength: 64
                            description: An address range, such as 10.0.0.0/16.
                          hostPrefix:
                            type: integer
                            minimum: 0
                            maximum: 128
                            description: The prefix length of each node's share of the range. In effect 24, or 64 for IPv6.
                        required:
                          - cidr
                      description: The ranges for pods. The first is of the same IP family as the first for Services. With Builtin or allocateNodeCIDRs, a second is of the other family. Immutable.
                    serviceNetwork:
                      default:
                        - cidr: 172.31.0.0/16
                      minItems: 1
                      maxItems: 2
                      type: array
                      items:
                        type: object
                        properties:
                          cidr:
                            type: string
                            maxLength: 64
                            description: An address range, such as 10.0.0.0/16.
                        required:
                          - cidr
                      description: The ranges for Services, one per IP family. The first is their default. Immutable.
                    machineNetwork:
                      maxItems: 2
                      type: array
                      items:
                        type: object
                        properties:
                          cidr:
                            type: string
                            maxLength: 64
                            description: An address range, such as 10.0.0.0/16.
                        required:
                          - cidr
                      description: The ranges that nodes have their addresses in. Immutable once set.
                    networkType:
                      default: Builtin
                      type: string
                      enum:
                        - Builtin
                        - OpenShiftSDN
                        - Calico
                        - OVNKubernetes
                        - Other
                      description: The pod network. Builtin is a bridge on each node with VXLAN between them. Any other comes from the release or from addons.
                    apiServer:
                      type: object
                      properties:
                        advertiseAddress:
                          type: string
                          maxLength: 64
                          description: The address behind the kubernetes Service, on which every node runs a proxy. In effect 172.20.0.1, or fd00::1 if the first range for Services is IPv6. Immutable.
                        port:
                          type: integer
                          minimum: 1
                          maximum: 65535
                          description: The port on the advertised address. In effect 6443. Immutable.
                        allowedCIDRBlocks:
                          maxItems: 500
                          type: array
                          items:
                            type: string
                            maxLength: 64
                            description: An address range, such as 10.0.0.0/16.
                          description: The only ranges that may connect to a LoadBalancer or a Route. Empty allows all.
                      description: How the API server is reached.
                    endpointAccess:
                      type: string
                      enum:
                        - Public
                        - PublicAndPrivate
                        - Private
                        - ""
                      description: Whether the control plane is reached from anywhere, through an internal load balancer, or both. In effect spec.platform.aws.endpointAccess, or Public. Immutable.
                    allocateNodeCIDRs:
                      type: string
                      enum:
                        - Enabled
                        - Disabled
                        - ""
                      description: Whether the controller manager gives each node a pod range, for networkType Other. Immutable.
                  description: The address ranges of the hosted cluster, which must not overlap, and its pod network.
                  x-kubernetes-validations:
                    - rule: "!has(self.allocateNodeCIDRs) || self.allocateNodeCIDRs != 'Enabled' || self.networkType == 'Other'"
                      message: allocateNodeCIDRs can be Enabled only when networkType is Other
                etcd:
                  default:
                    managementType: Managed
                    managed:
                      storage:
                        type: PersistentVolume
                  type: object
                  properties:
                    managementType:
                      type: string
                      enum:
                        - Managed
                        - Unmanaged
                      description: "Who runs etcd: the operator, or you. Immutable."
                    managed:
                      type: object
                      properties:
                        storage:
                          type: object
                          properties:
                            type:
                              type: string
                              enum:
                                - PersistentVolume
                              description: The kind of storage.
                            persistentVolume:
                              default: {}
                              type: object
                              properties:
                                size:
                                  default: 8Gi
                                  type: string
                                  maxLength: 32
                                  description: The size of the volume. Immutable.
                                  x-kubernetes-validations:
                                    - rule: self.matches(r'^([1-9][0-9]*(\.[0-9]+)?|0\.[0-9]*[1-9][0-9]*)([KMGTPE]i|[kMGTPE])?$')
                                      message: must be a size above zero, such as 8Gi
                                storageClassName:
                                  type: string
                                  maxLength: 253
                                  description: The volume's storage class. Unset means the management cluster's default. Immutable.
                              description: The volume that each member claims.
                            restoreSnapshotURL:
                              maxItems: 1
                              type: array
                              items:
                                type: string
                                maxLength: 4096
                                description: An https or s3 URL.
                                x-kubernetes-validations:
                                  - rule: self.matches(r'^(https|s3):\/\/\S+$')
                                    message: must be an https:// or s3:// URL
                              description: A snapshot to start from, when the cluster is created. Immutable.
                          required:
                            - type
                          description: Where its data is kept.
                      required:
                        - storage
                      description: An etcd that runs in the control plane.
                    unmanaged:
                      type: object
                      properties:
                        endpoint:
                          type: string
                          maxLength: 2048
                          description: The client URL, or those of several members with commas between them.
                          x-kubernetes-validations:
                            - rule: self.matches(r'^https:\/\/[^\s/]\S*$')
                              message: must be a URL that starts with https://
                        tls:
                          type: object
                          properties:
                            clientSecret:
                              type: object
                              properties:
                                name:
                                  type: string
                                  minLength: 1
                                  maxLength: 253
                                  description: The name of an object in the same namespace.
                              required:
                                - name
                              description: A Secret with the keys etcd-client-ca.crt, etcd-client.crt and etcd-client.key.
                          required:
                            - clientSecret
                          description: How the API server authenticates to it.
                        prefix:
                          type: string
                          maxLength: 255
                          description: The prefix of this cluster's keys. Unset means /<clusterID>. Prefixes on one endpoint must not overlap. Immutable.
                      required:
                        - endpoint
                        - tls
                      description: An etcd that you run. It is never snapshotted, restored or erased.
                  required:
                    - managementType
                  description: The store of the hosted cluster's objects.
                  x-kubernetes-validations:
                    - rule: (self.managementType == 'Managed') == has(self.managed)
                      message: managed is required when managementType is Managed, and not allowed otherwise
                    - rule: (self.managementType == 'Unmanaged') == has(self.unmanaged)
                      message: unmanaged is required when managementType is Unmanaged, and not allowed otherwise
                dns:
                  type: object
                  properties:
                    baseDomain:
                      type: string
                      maxLength: 253
                      description: The domain that the cluster is under. Immutable.
                      x-kubernetes-validations:
                        - rule: self.matches(r'^([a-zA-Z0-9]([-a-zA-Z0-9]*[a-zA-Z0-9])?(\.[a-zA-Z0-9]([-a-zA-Z0-9]*[a-zA-Z0-9])?)*)?$')
                          message: must be a DNS name, such as example.com
                    baseDomainPrefix:
                      type: string
                      maxLength: 253
                      description: Unset means the cluster's name; empty means no prefix. Immutable.
                      x-kubernetes-validations:
                        - rule: self.matches(r'^([a-zA-Z0-9]([-a-zA-Z0-9]*[a-zA-Z0-9])?(\.[a-zA-Z0-9]([-a-zA-Z0-9]*[a-zA-Z0-9])?)*)?$')
                          message: must be a DNS name, such as example.com
                    publicZoneID:
                      type: string
                      maxLength: 253
                      description: The ID of the public DNS zone. Immutable.
                    privateZoneID:
                      type: string
                      maxLength: 253
                      description: The ID of the private DNS zone. Immutable.
                  required:
                    - baseDomain
                  description: The cluster's domain, <baseDomainPrefix>.<baseDomain>, and the zones that hold it.
                kubeAPIServerDNSName:
                  type: string
                  maxLength: 253
                  description: Another name for the API server, with a kubeconfig of its own.
                  x-kubernetes-validations:
                    - rule: self.matches(r'^([a-zA-Z0-9]([-a-zA-Z0-9]*[a-zA-Z0-9])?(\.[a-zA-Z0-9]([-a-zA-Z0-9]*[a-zA-Z0-9])?)*)?$')
                      message: must be a DNS name, such as example.com
                controllerAvailabilityPolicy:
                  default: HighlyAvailable
                  type: string
                  enum:
                    - HighlyAvailable
                    - SingleReplica
                  description: Whether the control plane is replicated. Immutable.
                infrastructureAvailabilityPolicy:
                  default: SingleReplica
                  type: string
                  enum:
                    - HighlyAvailable
                    - SingleReplica
                  description: Whether the cluster's own services on its nodes are replicated.
                channel:
                  type: string
                  description: The channel that updates are looked for in.
                updateService:
                  type: string
                  maxLength: 2048
                  description: The service that publishes the graph of updates.
                  x-kubernetes-validations:
                    - rule: self.matches(r'^([a-zA-Z][-+.a-zA-Z0-9]*:\/\/[^\s/]\S*)?$')
                      message: must be an absolute URL
                sshKey:
                  type: object
                  properties:
                    name:
                      type: string
                      maxLength: 253
                      description: The name of an object in the same namespace. Empty means none.
                  description: A Secret whose key id_rsa.pub may log in to every node.
                issuerURL:
                  default: https://kubernetes.default.svc
                  type: string
                  maxLength: 2048
                  description: The issuer of service account tokens. Immutable.
                  x-kubernetes-validations:
                    - rule: self.matches(r'^([a-zA-Z][-+.a-zA-Z0-9]*:\/\/[^\s/]\S*)?$')
                      message: must be an absolute URL
                serviceAccountSigningKey:
                  type: object
                  properties:
                    name:
                      type: string
                      maxLength: 253
                      description: The name of an object in the same namespace. Empty means none.
                  description: A Secret whose entry "key" signs service account tokens. Its entry old-key.pub, if any, also verifies them.
                configuration:
                  type: object
                  properties:
                    apiServer:
                      type: object
                      properties:
                        servingCerts:
                          type: object
                          properties:
                            namedCertificates:
                              maxItems: 32
                              type: array
                              items:
                                type: object
                                properties:
                                  names:
                                    maxItems: 64
                                    type: array
                                    items:
                                      type: string
                                      maxLength: 253
                                    description: The host names to serve it for. Empty means those in it.
                                  servingCertificate:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                        maxLength: 253
                                        description: The name of an object in the same namespace. Empty means none.
                                    description: A Secret with the keys tls.crt and tls.key.
                              description: Certificates that are chosen by the name a client asks for.
                          description: Certificates of your own.
                        clientCA:
                          type: object
                          properties:
                            name:
                              type: string
                              maxLength: 253
                              description: The name of an object in the same namespace. Empty means none.
                          description: A ConfigMap whose key ca-bundle.crt holds more signers of client certificates.
                        additionalCORSAllowedOrigins:
                          type: array
                          items:
                            type: string
                          description: Regular expressions for origins whose scripts may call the API.
                        encryption:
                          type: object
                          properties:
                            type:
                              type: string
                              enum:
                                - identity
                                - aescbc
                                - aesgcm
                                - ""
                              description: The cipher; identity is none.
                          description: Encryption of stored objects. See also spec.secretEncryption.
                        audit:
                          type: object
                          properties:
                            profile:
                              default: Default
                              type: string
                              enum:
                                - Default
                                - WriteRequestBodies
                                - AllRequestBodies
                                - None
                              description: The level of detail. Default is metadata only.
                            customRules:
                              type: array
                              items:
                                type: object
                                properties:
                                  group:
                                    type: string
                                    minLength: 1
                                    description: The group.
                                  profile:
                                    type: string
                                    enum:
                                      - Default
                                      - WriteRequestBodies
                                      - AllRequestBodies
                                      - None
                                    description: The level of detail for its members.
                                required:
                                  - group
                                  - profile
                              description: Other levels for some groups of users. The first match wins.
                          description: What the audit log records.
                        tlsSecurityProfile:
                          type: object
                          properties:
                            type:
                              type: string
                              enum:
                                - Old
                                - Intermediate
                                - Modern
                                - Custom
                                - ""
                              description: One of Mozilla's profiles, or Custom.
                            old:
                              type: object
                              description: Has no settings.
                            intermediate:
                              type: object
                              description: Has no settings.
                            modern:
                              type: object
                              description: Has no settings.
                            custom:
                              type: object
                              properties:
                                ciphers:
                                  type: array
                                  items:
                                    type: string
                                  description: Cipher suites, by their OpenSSL names.
                                minTLSVersion:
                                  type: string
                                  enum:
                                    - VersionTLS10
                                    - VersionTLS11
                                    - VersionTLS12
                                    - VersionTLS13
                                    - ""
                                  description: The oldest protocol version.
                              description: Settings for type Custom.
                          description: The TLS versions and ciphers that are accepted.
                      description: Certificates, auditing and TLS settings of the API server.
                    authentication:
                      type: object
                      properties:
                        type:
                          type: string
                          enum:
                            - None
                            - IntegratedOAuth
                            - OIDC
                            - ""
                          description: The built-in OAuth server, an outside OIDC issuer, or neither.
                        oidcProviders:
                          maxItems: 1
                          type: array
                          items:
                            type: object
                            description: An issuer with its clients and claims.
                            x-kubernetes-preserve-unknown-fields: true
                          description: The issuer, for type OIDC.
                        serviceAccountIssuer:
                          type: string
                          description: The issuer of service account tokens. See also spec.issuerURL.
                        oauthMetadata:
                          type: object
                          properties:
                            name:
                              type: string
                              maxLength: 253
                              description: The name of an object in the same namespace. Empty means none.
                          description: A ConfigMap whose key oauthMetadata describes an outside OAuth server.
                        webhookTokenAuthenticator:
                          type: object
                          properties:
                            kubeConfig:
                              type: object
                              properties:
                                name:
                                  type: string
                                  maxLength: 253
                                  description: The name of an object in the same namespace. Empty means none.
                              description: A Secret whose key kubeConfig says how to reach it.
                          description: A webhook that reviews bearer tokens.
                      description: Who vouches for users.
                    featureGate:
                      type: object
                      properties:
                        featureSet:
                          type: string
                          enum:
                            - TechPreviewNoUpgrade
                            - DevPreviewNoUpgrade
                            - CustomNoUpgrade
                            - OKD
                            - ""
                          description: A named set of features, or CustomNoUpgrade to list your own.
                        customNoUpgrade:
                          type: object
                          properties:
                            enabled:
                              type: array
                              items:
                                type: string
                              description: The gates to turn on.
                            disabled:
                              type: array
                              items:
                                type: string
                              description: The gates to turn off.
                          description: Your own list.
                      description: Features that are not on by default.
                    image:
                      type: object
                      properties:
                        additionalTrustedCA:
                          type: object
                          properties:
                            name:
                              type: string
                              maxLength: 253
                              description: The name of an object in the same namespace. Empty means none.
                          description: A ConfigMap with a CA bundle under the host name of each registry.
                        allowedRegistriesForImport:
                          type: array
                          items:
                            type: object
                            properties:
                              domainName:
                                type: string
                                description: The host of the registry, with its port if it has one.
                              insecure:
                                type: boolean
                                description: Whether it is reached without verified TLS.
                          description: The registries that users may import images from.
                        externalRegistryHostnames:
                          type: array
                          items:
                            type: string
                          description: The public names of the cluster's own registry.
                        registrySources:
                          type: object
                          properties:
                            allowedRegistries:
                              type: array
                              items:
                                type: string
                              description: The only registries that are allowed.
                            blockedRegistries:
                              type: array
                              items:
                                type: string
                              description: Registries that are refused.
                            insecureRegistries:
                              type: array
                              items:
                                type: string
                              description: Registries that are reached without verified TLS.
                            containerRuntimeSearchRegistries:
                              type: array
                              items:
                                type: string
                              description: Registries to try for an image name without a host.
                          description: What the nodes' container runtime may pull.
                      description: The registries that images may come from.
                    ingress:
                      type: object
                      properties:
                        domain:
                          type: string
                          description: The domain of generated host names. In effect apps, followed by the cluster's domain.
                        appsDomain:
                          type: string
                          description: A domain for users' routes, in place of that one.
                        componentRoutes:
                          type: array
                          items:
                            type: object
                            description: One route.
                            x-kubernetes-preserve-unknown-fields: true
                          description: Other host names for the cluster's own routes.
                        requiredHSTSPolicies:
                          type: array
                          items:
                            type: object
                            description: One policy.
                            x-kubernetes-preserve-unknown-fields: true
                          description: The HSTS settings that routes must have.
                        loadBalancer:
                          type: object
                          description: The load balancer in front of the ingress controller, stored unchecked.
                          x-kubernetes-preserve-unknown-fields: true
                      description: How applications are published.
                    network:
                      type: object
                      description: Settings such as the range of node ports, stored unchecked. See also spec.networking.
                      x-kubernetes-preserve-unknown-fields: true
                    oauth:
                      type: object
                      properties:
                        identityProviders:
                          type: array
                          items:
                            type: object
                            properties:
                              name:
                                type: string
                                description: The name that users see, and the prefix of their identities.
                              mappingMethod:
                                type: string
                                enum:
                                  - claim
                                  - lookup
                                  - add
                                  - ""
                                description: How an identity is tied to a user. In effect claim.
                              type:
                                type: string
                                enum:
                                  - OpenID
                                  - HTPasswd
                                  - GitHub
                                  - GitLab
                                  - Google
                                  - LDAP
                                  - BasicAuth
                                  - Keystone
                                  - RequestHeader
                                  - ""
                                description: The kind of provider, which says which of the blocks is read.
                              openID:
                                type: object
                                properties:
                                  clientID:
                                    type: string
                                    description: The ID of the OAuth client.
                                  clientSecret:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                        maxLength: 253
                                        description: The name of an object in the same namespace. Empty means none.
                                    description: A Secret with the key clientSecret.
                                  issuer:
                                    type: string
                                    description: The issuer URL, under which discovery is served.
                                  ca:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                        maxLength: 253
                                        description: The name of an object in the same namespace. Empty means none.
                                    description: A ConfigMap whose key ca.crt verifies the provider's certificate.
                                  extraScopes:
                                    type: array
                                    items:
                                      type: string
                                    description: Scopes to ask for besides openid.
                                  extraAuthorizeParameters:
                                    type: object
                                    additionalProperties:
                                      type: string
                                    description: Parameters to add to the authorisation request.
                                  claims:
                                    type: object
                                    properties:
                                      preferredUsername:
                                        type: array
                                        items:
                                          type: string
                                        description: Where to find the user name. The first that has a value wins.
                                      name:
                                        type: array
                                        items:
                                          type: string
                                        description: Where to find the display name. The first that has a value wins.
                                      email:
                                        type: array
                                        items:
                                          type: string
                                        description: Where to find the email address. The first that has a value wins.
                                      groups:
                                        type: array
                                        items:
                                          type: string
                                        description: The claims that list the user's groups.
                                      id:
                                        type: array
                                        items:
                                          type: string
                                        description: Where to find the ID that never changes. The first that has a value wins. In effect sub.
                                    description: The claims that describe a user.
                                  urls:
                                    type: object
                                    properties:
                                      authorize:
                                        type: string
                                        description: Where browsers are sent.
                                      token:
                                        type: string
                                        description: Where codes and passwords are exchanged for tokens.
                                      userInfo:
                                        type: string
                                        description: Where further claims are read, if anywhere.
                                    description: The provider's endpoints, in place of discovery.
                                  challenge:
                                    type: boolean
                                    description: Lets command lines log in with a password, which is passed on to the provider.
                                description: An OpenID Connect provider.
                              htpasswd:
                                type: object
                                properties:
                                  fileData:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                        maxLength: 253
                                        description: The name of an object in the same namespace. Empty means none.
                                    description: A Secret with the key htpasswd.
                                description: A file of users and password hashes.
                              github:
                                type: object
                                properties:
                                  clientID:
                                    type: string
                                    description: The ID of the OAuth client.
                                  clientSecret:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                        maxLength: 253
                                        description: The name of an object in the same namespace. Empty means none.
                                    description: A Secret with the key clientSecret.
                                  hostname:
                                    type: string
                                    description: The host of GitHub Enterprise.
                                  organizations:
                                    type: array
                                    items:
                                      type: string
                                    description: Only members of these organisations may log in.
                                  teams:
                                    type: array
                                    items:
                                      type: string
                                    description: Only members of these teams, written org/team, may log in.
                                  ca:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                        maxLength: 253
                                        description: The name of an object in the same namespace. Empty means none.
                                    description: A ConfigMap whose key ca.crt verifies the provider's certificate.
                                description: GitHub or GitHub Enterprise.
                              gitlab:
                                type: object
                                properties:
                                  clientID:
                                    type: string
                                    description: The ID of the OAuth client.
                                  clientSecret:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                        maxLength: 253
                                        description: The name of an object in the same namespace. Empty means none.
                                    description: A Secret with the key clientSecret.
                                  url:
                                    type: string
                                    description: The base URL of the instance.
                                  ca:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                        maxLength: 253
                                        description: The name of an object in the same namespace. Empty means none.
                                    description: A ConfigMap whose key ca.crt verifies the provider's certificate.
                                description: GitLab.
                              google:
                                type: object
                                properties:
                                  clientID:
                                    type: string
                                    description: The ID of the OAuth client.
                                  clientSecret:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                        maxLength: 253
                                        description: The name of an object in the same namespace. Empty means none.
                                    description: A Secret with the key clientSecret.
                                  hostedDomain:
                                    type: string
                                    description: Only accounts of this domain may log in.
                                description: Google.
                              ldap:
                                type: object
                                properties:
                                  url:
                                    type: string
                                    description: An RFC 2255 URL with the server, base DN, attribute, scope and filter.
                                  bindDN:
                                    type: string
                                    description: The DN to search as.
                                  bindPassword:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                        maxLength: 253
                                        description: The name of an object in the same namespace. Empty means none.
                                    description: A Secret with the key bindPassword.
                                  insecure:
                                    type: boolean
                                    description: Connect without TLS.
                                  ca:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                        maxLength: 253
                                        description: The name of an object in the same namespace. Empty means none.
                                    description: A ConfigMap whose key ca.crt verifies the provider's certificate.
                                  attributes:
                                    type: object
                                    properties:
                                      id:
                                        type: array
                                        items:
                                          type: string
                                        description: Where to find the ID. The first that has a value wins.
                                      preferredUsername:
                                        type: array
                                        items:
                                          type: string
                                        description: Where to find the user name. The first that has a value wins.
                                      name:
                                        type: array
                                        items:
                                          type: string
                                        description: Where to find the display name. The first that has a value wins.
                                      email:
                                        type: array
                                        items:
                                          type: string
                                        description: Where to find the email address. The first that has a value wins.
                                    description: The attributes that describe a user.
                                description: An LDAP directory.
                              basicAuth:
                                type: object
                                properties:
                                  url:
                                    type: string
                                    description: The URL that credentials are checked against.
                                  ca:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                        maxLength: 253
                                        description: The name of an object in the same namespace. Empty means none.
                                    description: A ConfigMap whose key ca.crt verifies the provider's certificate.
                                  tlsClientCert:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                        maxLength: 253
                                        description: The name of an object in the same namespace. Empty means none.
                                    description: A Secret whose key tls.crt is presented to the provider.
                                  tlsClientKey:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                        maxLength: 253
                                        description: The name of an object in the same namespace. Empty means none.
                                    description: A Secret whose key tls.key belongs to that certificate.
                                description: A server that checks HTTP basic credentials.
                              keystone:
                                type: object
                                properties:
                                  url:
                                    type: string
                                    description: The URL that credentials are checked against.
                                  ca:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                        maxLength: 253
                                        description: The name of an object in the same namespace. Empty means none.
                                    description: A ConfigMap whose key ca.crt verifies the provider's certificate.
                                  tlsClientCert:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                        maxLength: 253
                                        description: The name of an object in the same namespace. Empty means none.
                                    description: A Secret whose key tls.crt is presented to the provider.
                                  tlsClientKey:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                        maxLength: 253
                                        description: The name of an object in the same namespace. Empty means none.
                                    description: A Secret whose key tls.key belongs to that certificate.
                                  domainName:
                                    type: string
                                    description: The Keystone domain.
                                description: OpenStack Keystone.
                              requestHeader:
                                type: object
                                properties:
                                  loginURL:
                                    type: string
                                    description: Where browsers without an identity are sent.
                                  challengeURL:
                                    type: string
                                    description: Where other clients without an identity are sent.
                                  ca:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                        maxLength: 253
                                        description: The name of an object in the same namespace. Empty means none.
                                    description: A ConfigMap whose key ca.crt verifies the proxy's client certificate.
                                  clientCommonNames:
                                    type: array
                                    items:
                                      type: string
                                    description: The common names that this certificate may have.
                                  headers:
                                    type: array
                                    items:
                                      type: string
                                    description: The headers with the ID.
                                  preferredUsernameHeaders:
                                    type: array
                                    items:
                                      type: string
                                    description: The headers with the user name.
                                  nameHeaders:
                                    type: array
                                    items:
                                      type: string
                                    description: The headers with the display name.
                                  emailHeaders:
                                    type: array
                                    items:
                                      type: string
                                    description: The headers with the email address.
                                description: A proxy that authenticates users and names them in headers.
                          description: The ways to log in.
                        loginURL:
                          type: string
                          description: The API server URL that the token page tells users to use. In effect the published one.
                        tokenConfig:
                          type: object
                          properties:
                            accessTokenMaxAgeSeconds:
                              type: integer
                              minimum: 0
                              description: The lifetime of a token. In effect a day.
                            accessTokenInactivityTimeout:
                              type: string
                              maxLength: 64
                              description: How long a token may go unused.
                              x-kubernetes-validations:
                                - rule: self.matches(r'^(0|([0-9]+(\.[0-9]+)?(ns|us|µs|ms|s|m|h))*)$')
                                  message: must be a duration, such as 90s or 1h30m
                          description: How long access tokens last.
                        templates:
                          type: object
                          properties:
                            login:
                              type: object
                              properties:
                                name:
                                  type: string
                                  maxLength: 253
                                  description: The name of an object in the same namespace. Empty means none.
                              description: A Secret with the key login.html.
                            providerSelection:
                              type: object
                              properties:
                                name:
                                  type: string
                                  maxLength: 253
                                  description: The name of an object in the same namespace. Empty means none.
                              description: A Secret with the key providers.html.
                            error:
                              type: object
                              properties:
                                name:
                                  type: string
                                  maxLength: 253
                                  description: The name of an object in the same namespace. Empty means none.
                              description: A Secret with the key errors.html.
                          description: Pages to show in place of the built-in ones.
                      description: The cluster's OAuth server.
                    operatorhub:
                      type: object
                      properties:
                        disableAllDefaultSources:
                          type: boolean
                          description: Turns off every one that sources does not turn on.
                        sources:
                          type: array
                          items:
                            type: object
                            properties:
                              name:
                                type: string
                                description: The name of the catalogue.
                              disabled:
                                type: boolean
                                description: Whether it is off.
                          description: Settings for single catalogues.
                      description: The default catalogues of operators.
                    proxy:
                      type: object
                      properties:
                        httpProxy:
                          type: string
                          description: The proxy for http URLs.
                        httpsProxy:
                          type: string
                          description: The proxy for https URLs.
                        noProxy:
                          type: string
                          description: Hosts, domains and ranges to reach directly, separated by commas.
                        readinessEndpoints:
                          type: array
                          items:
                            type: string
                          description: URLs that show whether the proxy works.
                        trustedCA:
                          type: object
                          properties:
                            name:
                              type: string
                              maxLength: 253
                              description: The name of an object in the same namespace. Empty means none.
                          description: A ConfigMap whose key ca-bundle.crt verifies the proxy's certificate.
                      description: A proxy for traffic that leaves the cluster.
                    scheduler:
                      type: object
                      properties:
                        profile:
                          type: string
                          enum:
                            - LowNodeUtilization
                            - HighNodeUtilization
                            - NoScoring
                            - ""
                          description: Whether to spread pods, pack them, or skip scoring.
                        defaultNodeSelector:
                          type: string
                          description: A selector for the pods of every namespace that has none of its own.
                        mastersSchedulable:
                          type: boolean
                          description: Whether control-plane nodes run workloads. A hosted cluster has no such nodes.
                        policy:
                          type: object
                          properties:
                            name:
                              type: string
                              maxLength: 253
                              description: The name of an object in the same namespace. Empty means none.
                          description: A ConfigMap whose key policy.cfg holds a legacy scheduler policy.
                      description: How the hosted cluster's pods are placed.
                  description: Cluster-wide settings. Each key holds the spec of the config.openshift.io/v1 kind of that name.
                operatorConfiguration:
                  type: object
                  description: Settings for the operators in an OpenShift release, stored unchecked.
                  x-kubernetes-preserve-unknown-fields: true
                auditWebhook:
                  type: object
                  properties:
                    name:
                      type: string
                      maxLength: 253
                      description: The name of an object in the same namespace. Empty means none.
                  description: A Secret whose key webhook-kubeconfig says where to send audit events.
                imageContentSources:
                  maxItems: 255
                  type: array
                  items:
                    type: object
                    properties:
                      source:
                        type: string
                        minLength: 1
                        description: The repository that image names refer to.
                      mirrors:
                        type: array
                        items:
                          type: string
                        description: Repositories to use in its place. Our pods name the first; the release and other pods try each in order.
                    required:
                      - source
                  description: Mirrors that the release, the control plane and the nodes pull images from.
                additionalTrustBundle:
                  type: object
                  properties:
                    name:
                      type: string
                      maxLength: 253
                      description: The name of an object in the same namespace. Empty means none.
                  description: A ConfigMap whose key ca-bundle.crt holds more CAs to trust.
                secretEncryption:
                  type: object
                  properties:
                    type:
                      type: string
                      enum:
                        - aescbc
                        - kms
                      description: "Where the keys are: in Secrets, or in a key management service."
                    aescbc:
                      type: object
                      properties:
                        activeKey:
                          type: object
                          properties:
                            name:
                              type: string
                              minLength: 1
                              maxLength: 253
                              description: The name of an object in the same namespace.
                          required:
                            - name
                          description: The Secret that encrypts. Its entry "key" holds 32 raw bytes.
                        generateActiveKey:
                          type: boolean
                          description: Has the operator make that Secret for a cluster that has no key yet, so that no manifest holds it.
                        backupKey:
                          type: object
                          properties:
                            name:
                              type: string
                              maxLength: 253
                              description: The name of an object in the same namespace. Empty means none.
                          description: An earlier Secret of the same form, which only decrypts.
                      required:
                        - activeKey
                      description: AES-CBC with keys that you supply.
                    kms:
                      type: object
                      properties:
                        provider:
                          type: string
                          enum:
                            - IBMCloud
                            - AWS
                            - Azure
                          description: The service.
                        aws:
                          type: object
                          properties:
                            region:
                              type: string
                              description: The region that the keys are in.
                            activeKey:
                              type: object
                              properties:
                                arn:
                                  type: string
                                  maxLength: 2048
                                  description: The ARN of the key.
                                  x-kubernetes-validations:
                                    - rule: self.matches(r'^arn:\S+$')
                                      message: must be an ARN, which starts with "arn:"
                              required:
                                - arn
                              description: The key that encrypts.
                            backupKey:
                              type: object
                              properties:
                                arn:
                                  type: string
                                  maxLength: 2048
                                  description: The ARN of the key.
                                  x-kubernetes-validations:
                                    - rule: self.matches(r'^arn:\S+$')
                                      message: must be an ARN, which starts with "arn:"
                              required:
                                - arn
                              description: An earlier key, which only decrypts.
                            endpoint:
                              type: string
                              maxLength: 2048
                              description: Where KMS is, if not at the region's public endpoint.
                              x-kubernetes-validations:
                                - rule: self.matches(r'^https:\/\/[^\s/]\S*$')
                                  message: must be a URL that starts with https://
                            stsEndpoint:
                              type: string
                              maxLength: 2048
                              description: Where STS is, if not at the region's public endpoint.
                              x-kubernetes-validations:
                                - rule: self.matches(r'^https:\/\/[^\s/]\S*$')
                                  message: must be a URL that starts with https://
                            auth:
                              type: object
                              properties:
                                awsKms:
                                  type: string
                                  description: The ARN of a role that may use the keys.
                                credentials:
                                  type: object
                                  properties:
                                    name:
                                      type: string
                                      minLength: 1
                                      maxLength: 253
                                      description: The name of an object in the same namespace.
                                  required:
                                    - name
                                  description: A Secret whose key credentials is an AWS credentials file, in place of awsKms.
                              description: How the plug-in authenticates.
                              x-kubernetes-validations:
                                - rule: (has(self.awsKms) && self.awsKms != '') != has(self.credentials)
                                  message: needs either awsKms or credentials, not both
                          required:
                            - region
                            - activeKey
                            - auth
                          description: Settings for AWS KMS.
                        ibmcloud:
                          type: object
                          properties:
                            region:
                              type: string
                              description: The region that the keys are in.
                            keyList:
                              maxItems: 100
                              type: array
                              items:
                                type: object
                                properties:
                                  crkID:
                                    type: string
                                    description: The ID of the root key.
                                  instanceID:
                                    type: string
                                    description: The ID of the Key Protect instance.
                                  correlationID:
                                    type: string
                                    description: An ID that ties calls to this cluster in audit records.
                                  url:
                                    type: string
                                    maxLength: 2048
                                    description: The Key Protect endpoint.
                                    x-kubernetes-validations:
                                      - rule: self.matches(r'^https:\/\/[^\s/]\S*$')
                                        message: must be a URL that starts with https://
                                  keyVersion:
                                    type: integer
                                    minimum: 0
                                    description: A number that rises with each new key.
                                required:
                                  - crkID
                                  - instanceID
                                  - correlationID
                                  - url
                                  - keyVersion
                              description: The root keys.
                            iamURL:
                              type: string
                              maxLength: 2048
                              description: Where IAM is, if not at https://iam.cloud.ibm.com.
                              x-kubernetes-validations:
                                - rule: self.matches(r'^https:\/\/[^\s/]\S*$')
                                  message: must be a URL that starts with https://
                            auth:
                              type: object
                              properties:
                                type:
                                  type: string
                                  enum:
                                    - Managed
                                    - Unmanaged
                                  description: Managed uses IBM's service-to-service authorisation; Unmanaged, your API key.
                                managed:
                                  type: object
                                  description: Has no settings.
                                unmanaged:
                                  type: object
                                  properties:
                                    credentials:
                                      type: object
                                      properties:
                                        name:
                                          type: string
                                          minLength: 1
                                          maxLength: 253
                                          description: The name of an object in the same namespace.
                                      required:
                                        - name
                                      description: A Secret with the key iam_apikey.
                                  required:
                                    - credentials
                                  description: Your own credentials.
                              required:
                                - type
                              description: How the plug-in authenticates.
                          required:
                            - region
                            - keyList
                            - auth
                          description: Settings for IBM Key Protect.
                        azure:
                          type: object
                          description: Settings for Azure Key Vault, stored unchecked.
                          x-kubernetes-preserve-unknown-fields: true
                      required:
                        - provider
                      description: Envelope encryption by a key management service.
                      x-kubernetes-validations:
                        - rule: (self.provider == 'AWS') == has(self.aws)
                          message: aws is required when provider is AWS, and not allowed otherwise
                        - rule: (self.provider == 'IBMCloud') == has(self.ibmcloud)
                          message: ibmcloud is required when provider is IBMCloud, and not allowed otherwise
                  required:
                    - type
                  description: How the hosted cluster's Secrets are encrypted in etcd.
                  x-kubernetes-validations:
                    - rule: (self.type == 'aescbc') == has(self.aescbc)
                      message: aescbc is required when type is aescbc, and not allowed otherwise
                    - rule: (self.type == 'kms') == has(self.kms)
                      message: kms is required when type is kms, and not allowed otherwise
                fips:
                  type: boolean
                  description: Runs the control plane and the nodes in FIPS 140 mode. The condition FIPSMode says how far that goes. Immutable.
                pausedUntil:
                  type: string
                  maxLength: 64
                  description: Holds all changes until this time or, with "true", until it is removed.
                  x-kubernetes-validations:
                    - rule: self.matches(r'^([Tt]rue|[Ff]alse|\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[-+]\d\d:\d\d))?$')
                      message: must be "true", "false" or an RFC 3339 time, such as 2030-01-31T08:00:00Z
                olmCatalogPlacement:
                  default: management
                  type: string
                  enum:
                    - management
                    - guest
                  description: The cluster that runs the catalogues of operators. Immutable.
                nodeSelector:
                  type: object
                  additionalProperties:
                    type: string
                  description: Labels that a management node needs in order to run control-plane pods.
                  maxProperties: 20
                tolerations:
                  maxItems: 25
                  type: array
                  items:
                    type: object
                    properties:
                      key:
                        type: string
                        description: The key of the taint. Empty, with operator Exists, matches all.
                      operator:
                        type: string
                        enum:
                          - Exists
                          - Equal
                          - ""
                        description: Whether the value must match. In effect Equal.
                      value:
                        type: string
                        description: The value of the taint.
                      effect:
                        type: string
                        enum:
                          - NoSchedule
                          - PreferNoSchedule
                          - NoExecute
                          - ""
                        description: The effect of the taint. Empty matches all.
                      tolerationSeconds:
                        type: integer
                        description: How long a pod stays after a NoExecute taint appears.
                  description: Taints of management nodes that control-plane pods tolerate.
                labels:
                  type: object
                  additionalProperties:
                    type: string
                  description: Labels to add to control-plane pods.
                autoscaling:
                  type: object
                  properties:
                    scaling:
                      default: ScaleUpAndScaleDown
                      type: string
                      enum:
                        - ScaleUpOnly
                        - ScaleUpAndScaleDown
                      description: Whether nodes are also removed.
                    maxNodesTotal:
                      type: integer
                      minimum: 0
                      description: The most nodes that it grows the cluster to.
                    maxPodGracePeriod:
                      type: integer
                      minimum: 0
                      description: How many seconds pods get to end when their node is removed.
                    maxNodeProvisionTime:
                      type: string
                      maxLength: 64
                      description: How long it waits for a new node.
                      x-kubernetes-validations:
                        - rule: self.matches(r'^(0|([0-9]+(\.[0-9]+)?(ns|us|µs|ms|s|m|h))*)$')
                          message: must be a duration, such as 90s or 1h30m
                    podPriorityThreshold:
                      type: integer
                      description: Pods of a lower priority never cause a new node.
                    expanders:
                      minItems: 1
                      maxItems: 3
                      type: array
                      items:
                        type: string
                        enum:
                          - LeastWaste
                          - Priority
                          - Random
                      description: How it chooses the pool to grow. Each breaks the ties of the one before.
                    balancingIgnoredLabels:
                      type: array
                      items:
                        type: string
                      description: Node labels to disregard when judging whether two pools are alike.
                    maxFreeDifferenceRatioPercent:
                      type: integer
                      minimum: 0
                      maximum: 100
                      description: How far the free resources of alike pools may differ.
                    scaleDown:
                      type: object
                      properties:
                        delayAfterAddSeconds:
                          type: integer
                          minimum: 0
                          maximum: 86400
                          description: The pause after a node was added.
                        delayAfterDeleteSeconds:
                          type: integer
                          minimum: 0
                          maximum: 86400
                          description: The pause after a node was removed.
                        delayAfterFailureSeconds:
                          type: integer
                          minimum: 0
                          maximum: 86400
                          description: The pause after a machine failed to join.
                        unneededDurationSeconds:
                          type: integer
                          minimum: 0
                          maximum: 86400
                          description: How long a node must have been unneeded.
                        utilizationThresholdPercent:
                          type: integer
                          minimum: 0
                          maximum: 100
                          description: The share of requested resources below which it is.
                      description: When nodes are removed.
                  description: How the autoscaler treats all node pools that have autoScaling.
                  x-kubernetes-validations:
                    - rule: self.scaling != 'ScaleUpOnly' || !has(self.scaleDown)
                      message: scaleDown is not allowed when scaling is ScaleUpOnly
                autoNode:
                  type: object
                  description: Settings for provisioning nodes with Karpenter, stored unchecked.
                  x-kubernetes-preserve-unknown-fields: true
                capabilities:
                  default: {}
                  type: object
                  properties:
                    enabled:
                      maxItems: 25
                      type: array
                      items:
                        type: string
                        enum:
                          - ImageRegistry
                          - openshift-samples
                          - Insights
                          - baremetal
                          - Console
                          - NodeTuning
                          - Ingress
                      description: The parts to add to the default set. Immutable.
                    disabled:
                      maxItems: 25
                      type: array
                      items:
                        type: string
                        enum:
                          - ImageRegistry
                          - openshift-samples
                          - Insights
                          - baremetal
                          - Console
                          - NodeTuning
                          - Ingress
                      description: The parts to leave out. Immutable.
                  description: Optional parts of an OpenShift release.
                  x-kubernetes-validations:
                    - rule: "!has(self.enabled) || !has(self.disabled) || self.enabled.all(name, !(name in self.disabled))"
                      message: a capability cannot be both enabled and disabled
                    - rule: "!has(self.disabled) || !('Ingress' in self.disabled) || 'Console' in self.disabled"
                      message: Ingress can be disabled only together with Console
                monitoring:
                  type: object
                  properties:
                    metricsSet:
                      type: string
                      enum:
                        - Telemetry
                        - SRE
                        - All
                        - ""
                      description: Which metrics are collected.
                    metricsForwarding:
                      type: object
                      properties:
                        mode:
                          type: string
                          enum:
                            - Forward
                            - None
                          description: Forward serves them there.
                        metricsSet:
                          type: string
                          enum:
                            - Telemetry
                            - SRE
                            - All
                            - ""
                          description: Which metrics are collected.
                      required:
                        - mode
                      description: Whether they are also served inside the hosted cluster.
                  description: The control plane's metrics.
                controlPlane:
                  type: object
                  properties:
                    defaults:
                      type: object
                      properties:
                        resources:
                          type: object
                          properties:
                            requests:
                              type: object
                              additionalProperties:
                                anyOf:
                                  - type: integer
                                  - type: string
                                description: An amount, such as 500m or 2Gi.
                                x-kubernetes-int-or-string: true
                              description: What is set aside for it, by resource name.
                            limits:
                              type: object
                              additionalProperties:
                                anyOf:
                                  - type: integer
                                  - type: string
                                description: An amount, such as 500m or 2Gi.
                                x-kubernetes-int-or-string: true
                              description: The most that it may use, by resource name.
                          description: The resources of the main container.
                        sidecarResources:
                          type: object
                          additionalProperties:
                            type: object
                            properties:
                              requests:
                                type: object
                                additionalProperties:
                                  anyOf:
                                    - type: integer
                                    - type: string
                                  description: An amount, such as 500m or 2Gi.
                                  x-kubernetes-int-or-string: true
                                description: What is set aside for it, by resource name.
                              limits:
                                type: object
                                additionalProperties:
                                  anyOf:
                                    - type: integer
                                    - type: string
                                  description: An amount, such as 500m or 2Gi.
                                  x-kubernetes-int-or-string: true
                                description: The most that it may use, by resource name.
                            description: What a container asks for, and may use.
                          description: The resources of other containers, by name, such as konnectivity-server.
                        goRuntime:
                          type: object
                          properties:
                            memoryLimit:
                              type: string
                              description: GOMEMLIMIT, such as 3GiB. In effect 90% of the memory limit.
                            gcPercent:
                              type: integer
                              minimum: -1
                              description: GOGC. -1 collects only at the memory limit.
                          description: The garbage collector of the main container's program, if that is written in Go.
                        priorityClassName:
                          type: string
                          description: The priority class of the pods.
                        nodeSelector:
                          type: object
                          additionalProperties:
                            type: string
                          description: Labels that a management node needs, besides those of spec.nodeSelector.
                        tolerations:
                          maxItems: 25
                          type: array
                          items:
                            type: object
                            properties:
                              key:
                                type: string
                                description: The key of the taint. Empty, with operator Exists, matches all.
                              operator:
                                type: string
                                enum:
                                  - Exists
                                  - Equal
                                  - ""
                                description: Whether the value must match. In effect Equal.
                              value:
                                type: string
                                description: The value of the taint.
                              effect:
                                type: string
                                enum:
                                  - NoSchedule
                                  - PreferNoSchedule
                                  - NoExecute
                                  - ""
                                description: The effect of the taint. Empty matches all.
                              tolerationSeconds:
                                type: integer
                                description: How long a pod stays after a NoExecute taint appears.
                          description: Taints of management nodes that control-plane pods tolerate.
                        labels:
                          type: object
                          additionalProperties:
                            type: string
                          description: Labels to add to the pods, besides spec.labels.
                        affinity:
                          type: object
                          description: A pod's affinity, as Kubernetes defines it.
                          x-kubernetes-preserve-unknown-fields: true
                        securityContext:
                          type: object
                          description: A pod's security context, as Kubernetes defines it. It must stay restricted.
                          x-kubernetes-preserve-unknown-fields: true
                        probes:
                          type: object
                          properties:
                            startup:
                              type: object
                              properties:
                                initialDelaySeconds:
                                  type: integer
                                  minimum: 0
                                  description: The wait before the first check.
                                periodSeconds:
                                  type: integer
                                  minimum: 1
                                  description: The time between checks.
                                timeoutSeconds:
                                  type: integer
                                  minimum: 1
                                  description: How long one check may take.
                                failureThreshold:
                                  type: integer
                                  minimum: 1
                                  description: How many checks in a row must fail.
                              description: The check that holds back the other two while the container starts.
                            liveness:
                              type: object
                              properties:
                                initialDelaySeconds:
                                  type: integer
                                  minimum: 0
                                  description: The wait before the first check.
                                periodSeconds:
                                  type: integer
                                  minimum: 1
                                  description: The time between checks.
                                timeoutSeconds:
                                  type: integer
                                  minimum: 1
                                  description: How long one check may take.
                                failureThreshold:
                                  type: integer
                                  minimum: 1
                                  description: How many checks in a row must fail.
                              description: The check that restarts the container.
                            readiness:
                              type: object
                              properties:
                                initialDelaySeconds:
                                  type: integer
                                  minimum: 0
                                  description: The wait before the first check.
                                periodSeconds:
                                  type: integer
                                  minimum: 1
                                  description: The time between checks.
                                timeoutSeconds:
                                  type: integer
                                  minimum: 1
                                  description: How long one check may take.
                                failureThreshold:
                                  type: integer
                                  minimum: 1
                                  description: How many checks in a row must fail.
                              description: The check that takes the pod out of service.
                          description: The timing of health checks.
                        extraArgs:
                          type: array
                          items:
                            type: string
                          description: Flags to add to the command, each written --name=value.
                      description: Settings for every component.
                    components:
                      type: object
                      additionalProperties:
                        type: object
                        properties:
                          resources:
                            type: object
                            properties:
                              requests:
                                type: object
                                additionalProperties:
                                  anyOf:
                                    - type: integer
                                    - type: string
                                  description: An amount, such as 500m or 2Gi.
                                  x-kubernetes-int-or-string: true
                                description: What is set aside for it, by resource name.
                              limits:
                                type: object
                                additionalProperties:
                                  anyOf:
                                    - type: integer
                                    - type: string
                                  description: An amount, such as 500m or 2Gi.
                                  x-kubernetes-int-or-string: true
                                description: The most that it may use, by resource name.
                            description: The resources of the main container.
                          sidecarResources:
                            type: object
                            additionalProperties:
                              type: object
                              properties:
                                requests:
                                  type: object
                                  additionalProperties:
                                    anyOf:
                                      - type: integer
                                      - type: string
                                    description: An amount, such as 500m or 2Gi.
                                    x-kubernetes-int-or-string: true
                                  description: What is set aside for it, by resource name.
                                limits:
                                  type: object
                                  additionalProperties:
                                    anyOf:
                                      - type: integer
                                      - type: string
                                    description: An amount, such as 500m or 2Gi.
                                    x-kubernetes-int-or-string: true
                                  description: The most that it may use, by resource name.
                              description: What a container asks for, and may use.
                            description: The resources of other containers, by name, such as konnectivity-server.
                          goRuntime:
                            type: object
                            properties:
                              memoryLimit:
                                type: string
                                description: GOMEMLIMIT, such as 3GiB. In effect 90% of the memory limit.
                              gcPercent:
                                type: integer
                                minimum: -1
                                description: GOGC. -1 collects only at the memory limit.
                            description: The garbage collector of the main container's program, if that is written in Go.
                          priorityClassName:
                            type: string
                            description: The priority class of the pods.
                          nodeSelector:
                            type: object
                            additionalProperties:
                              type: string
                            description: Labels that a management node needs, besides those of spec.nodeSelector.
                          tolerations:
                            maxItems: 25
                            type: array
                            items:
                              type: object
                              properties:
                                key:
                                  type: string
                                  description: The key of the taint. Empty, with operator Exists, matches all.
                                operator:
                                  type: string
                                  enum:
                                    - Exists
                                    - Equal
                                    - ""
                                  description: Whether the value must match. In effect Equal.
                                value:
                                  type: string
                                  description: The value of the taint.
                                effect:
                                  type: string
                                  enum:
                                    - NoSchedule
                                    - PreferNoSchedule
                                    - NoExecute
                                    - ""
                                  description: The effect of the taint. Empty matches all.
                                tolerationSeconds:
                                  type: integer
                                  description: How long a pod stays after a NoExecute taint appears.
                            description: Taints of management nodes that control-plane pods tolerate.
                          labels:
                            type: object
                            additionalProperties:
                              type: string
                            description: Labels to add to the pods, besides spec.labels.
                          affinity:
                            type: object
                            description: A pod's affinity, as Kubernetes defines it.
                            x-kubernetes-preserve-unknown-fields: true
                          securityContext:
                            type: object
                            description: A pod's security context, as Kubernetes defines it. It must stay restricted.
                            x-kubernetes-preserve-unknown-fields: true
                          probes:
                            type: object
                            properties:
                              startup:
                                type: object
                                properties:
                                  initialDelaySeconds:
                                    type: integer
                                    minimum: 0
                                    description: The wait before the first check.
                                  periodSeconds:
                                    type: integer
                                    minimum: 1
                                    description: The time between checks.
                                  timeoutSeconds:
                                    type: integer
                                    minimum: 1
                                    description: How long one check may take.
                                  failureThreshold:
                                    type: integer
                                    minimum: 1
                                    description: How many checks in a row must fail.
                                description: The check that holds back the other two while the container starts.
                              liveness:
                                type: object
                                properties:
                                  initialDelaySeconds:
                                    type: integer
                                    minimum: 0
                                    description: The wait before the first check.
                                  periodSeconds:
                                    type: integer
                                    minimum: 1
                                    description: The time between checks.
                                  timeoutSeconds:
                                    type: integer
                                    minimum: 1
                                    description: How long one check may take.
                                  failureThreshold:
                                    type: integer
                                    minimum: 1
                                    description: How many checks in a row must fail.
                                description: The check that restarts the container.
                              readiness:
                                type: object
                                properties:
                                  initialDelaySeconds:
                                    type: integer
                                    minimum: 0
                                    description: The wait before the first check.
                                  periodSeconds:
                                    type: integer
                                    minimum: 1
                                    description: The time between checks.
                                  timeoutSeconds:
                                    type: integer
                                    minimum: 1
                                    description: How long one check may take.
                                  failureThreshold:
                                    type: integer
                                    minimum: 1
                                    description: How many checks in a row must fail.
                                description: The check that takes the pod out of service.
                            description: The timing of health checks.
                          extraArgs:
                            type: array
                            items:
                              type: string
                            description: Flags to add to the command, each written --name=value.
                        description: Settings for the pods of one component.
                      description: Settings by component name, such as kube-apiserver. They win over the defaults.
                    restartDate:
                      type: string
                      description: Any text. Changing it restarts every component.
                    images:
                      type: object
                      additionalProperties:
                        type: string
                      description: Images to run in place of the release's, by component name.
                  description: Placement, resources and flags of the control plane's pods.
                pki:
                  type: object
                  properties:
                    signingDuration:
                      type: string
                      maxLength: 64
                      description: How long the certificates that the controller manager signs last, kubelets' among them. At least 10m; in effect a year.
                      x-kubernetes-validations:
                        - rule: self.matches(r'^(0|([0-9]+(\.[0-9]+)?(ns|us|µs|ms|s|m|h))*)$')
                          message: must be a duration, such as 90s or 1h30m
                    certificateLifetime:
                      type: string
                      maxLength: 64
                      description: The longest that a certificate issued by the operator lasts. At least 10m; in effect a year.
                      x-kubernetes-validations:
                        - rule: self.matches(r'^(0|([0-9]+(\.[0-9]+)?(ns|us|µs|ms|s|m|h))*)$')
                          message: must be a duration, such as 90s or 1h30m
                    rootCA:
                      type: object
                      properties:
                        name:
                          type: string
                          maxLength: 253
                          description: The name of an object in the same namespace. Empty means none.
                      description: A Secret with the keys tls.crt and tls.key of a CA that issues the serving certificates.
                    disableReconciliation:
                      type: boolean
                      description: You supply every certificate, as Secrets in the control-plane namespace. It cannot be turned off again.
                    rotate:
                      type: object
                      properties:
                        ca:
                          type: string
                          description: Replaces every CA that the operator made.
                        serviceAccountKey:
                          type: string
                          description: Replaces the key that signs service account tokens.
                      description: A new value, such as the time, starts a rotation.
                    rotationGracePeriod:
                      type: string
                      maxLength: 64
                      description: How long a rotation gives clients to follow, before it reissues and again before it drops the old. In effect 5m.
                      x-kubernetes-validations:
                        - rule: self.matches(r'^(0|([0-9]+(\.[0-9]+)?(ns|us|µs|ms|s|m|h))*)$')
                          message: must be a duration, such as 90s or 1h30m
                  description: The cluster's certificates.
                adoption:
                  type: object
                  properties:
                    certificateAuthority:
                      type: object
                      properties:
                        name:
                          type: string
                          minLength: 1
                          maxLength: 253
                          description: The name of an object in the same namespace.
                      required:
                        - name
                      description: A Secret with the keys tls.crt and tls.key of its CA. Immutable.
                    encryptionConfiguration:
                      type: object
                      properties:
                        name:
                          type: string
                          minLength: 1
                          maxLength: 253
                          description: The name of an object in the same namespace.
                      required:
                        - name
                      description: A Secret whose key encryption-config.yaml is its EncryptionConfiguration, if it has one. Immutable.
                    retiredEncryptionKeys:
                      maxItems: 64
                      type: array
                      items:
                        type: string
                      description: Keys that nothing is stored with any more, by name, or identity. Only these may leave the configuration.
                    apiServerNames:
                      maxItems: 64
                      type: array
                      items:
                        type: string
                      description: The DNS names and IP addresses by which its nodes and clients know the API server.
                    serviceAccountIssuers:
                      default:
                        - https://kubernetes.default.svc.cluster.local
                      maxItems: 8
                      type: array
                      items:
                        type: string
                        minLength: 1
                        maxLength: 2048
                        description: An issuer.
                      description: The issuers of its tokens, which are accepted beside spec.issuerURL. The default is kubeadm's.
                    verifyKubelets:
                      type: boolean
                      description: Whether kubelets' serving certificates must come from the CA. Under kubeadm they are self-signed.
                  required:
                    - certificateAuthority
                  description: An existing control plane that this one takes over, with spec.etcd.unmanaged and spec.serviceAccountSigningKey.
                addons:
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
                    description: A ConfigMap whose values are YAML manifests.
                  description: Manifests to keep applied in the hosted cluster, such as a CNI or a CSI driver.
                imagePolicy:
                  type: object
                  properties:
                    enabled:
                      type: boolean
                      description: Turns admission on, with the ImagePolicy and ClusterImagePolicy objects of Portieris. If unset, either of the other fields turns it on.
                    repositories:
                      type: array
                      items:
                        type: object
                        properties:
                          name:
                            type: string
                            minLength: 1
                            description: The repositories that the rule is for. * matches anything.
                          policy:
                            type: object
                            description: What their images must meet, as in an ImagePolicy.
                            x-kubernetes-preserve-unknown-fields: true
                        required:
                          - name
                      description: Rules that the hosted cluster's administrator cannot remove. If there are any, an image that matches none is denied.
                    portierisImage:
                      type: string
                      description: An image of Portieris, to run in place of the built-in verifier.
                  description: Signature checks on the images that the hosted cluster runs.
                backup:
                  type: object
                  properties:
                    schedule:
                      type: string
                      minLength: 1
                      description: When to back up, as a cron expression.
                    timeZone:
                      type: string
                      description: The IANA time zone of the schedule. In effect UTC.
                    retention:
                      type: integer
                      minimum: 1
                      description: How many scheduled backups to keep. Unset keeps all.
                    encryptionKey:
                      type: object
                      properties:
                        name:
                          type: string
                          minLength: 1
                          maxLength: 253
                          description: The name of an object in the same namespace.
                      required:
                        - name
                      description: A Secret whose entry "key" encrypts the backups. Keep a copy elsewhere.
                    s3:
                      type: object
                      properties:
                        bucket:
                          type: string
                          minLength: 1
                          description: The name of the bucket.
                        prefix:
                          type: string
                          description: The prefix of the object names.
                        region:
                          type: string
                          description: The region of the bucket.
                        endpoint:
                          type: string
                          maxLength: 2048
                          description: The endpoint, for storage other than AWS.
                          x-kubernetes-validations:
                            - rule: self.matches(r'^([a-zA-Z][-+.a-zA-Z0-9]*:\/\/[^\s/]\S*)?$')
                              message: must be an absolute URL
                        credentials:
                          type: object
                          properties:
                            name:
                              type: string
                              minLength: 1
                              maxLength: 253
                              description: The name of an object in the same namespace.
                          required:
                            - name
                          description: A Secret whose key credentials is an AWS credentials file.
                      required:
                        - bucket
                        - credentials
                      description: The S3-compatible storage to write to.
                  required:
                    - schedule
                    - encryptionKey
                    - s3
                  description: Scheduled, encrypted backups of etcd, the keys and the specs.
                sleep:
                  type: object
                  properties:
                    asleep:
                      type: boolean
                      description: Puts the cluster to sleep now, and again after each use.
                    afterIdle:
                      type: string
                      maxLength: 64
                      description: Sleep once nobody has used the API for this long.
                      x-kubernetes-validations:
                        - rule: self.matches(r'^(0|([0-9]+(\.[0-9]+)?(ns|us|µs|ms|s|m|h))*)$')
                          message: must be a duration, such as 90s or 1h30m
                    evictWorkloads:
                      type: boolean
                      description: Lets idle sleep remove machines that are running users' pods.
                    schedules:
                      type: array
                      items:
                        type: object
                        properties:
                          sleep:
                            type: string
                            minLength: 1
                            description: When to fall asleep, as a cron expression.
                          wake:
                            type: string
                            minLength: 1
                            description: When to wake, as a cron expression.
                          timeZone:
                            type: string
                            description: The IANA time zone of the schedule. In effect UTC.
                        required:
                          - sleep
                          - wake
                      description: Times at which to sleep and wake.
                  description: When the cluster gives up its pods and machines. Data and addresses stay.
              required:
                - release
                - platform
                - pullSecret
                - services
              description: The cluster that is wanted. Settings that are not acted on are listed by AllSettingsApplied.
              x-kubernetes-validations:
                - rule: self.platform.type == 'IBMCloud' || oldSelf.services.all(before, self.services.exists(s, s == before))
                  message: entries may be added, but not changed or removed, except on IBMCloud
                  fieldPath: .services
                - rule: "!has(oldSelf.secretEncryption) || has(self.secretEncryption)"
                  message: cannot be removed, because stored Secrets could no longer be read
                  fieldPath: .secretEncryption
                - rule: "!(has(self.configuration) && has(self.configuration.apiServer) && has(self.configuration.apiServer.servingCerts) && has(self.configuration.apiServer.servingCerts.namedCertificates)) || !self.services.exists(s, s.service == 'APIServer' && has(s.servicePublishingStrategy) && has(s.servicePublishingStrategy.loadBalancer) && has(s.servicePublishingStrategy.loadBalancer.hostname) && self.configuration.apiServer.servingCerts.namedCertificates.exists(c, has(c.names) && s.servicePublishingStrategy.loadBalancer.hostname in c.names))"
                  message: the APIServer's loadBalancer.hostname must not be among the names of namedCertificates
                  fieldPath: .services
                - rule: "!(has(oldSelf.clusterID) && size(oldSelf.clusterID) > 0) || has(self.clusterID) && size(self.clusterID) > 0 && self.clusterID == oldSelf.clusterID"
                  message: "is immutable once set: it cannot be changed or removed"
                  fieldPath: .clusterID
                - rule: "!(has(oldSelf.infraID) && size(oldSelf.infraID) > 0) || has(self.infraID) && size(self.infraID) > 0 && self.infraID == oldSelf.infraID"
                  message: "is immutable once set: it cannot be changed or removed"
                  fieldPath: .infraID
                - rule: "has(oldSelf.platform) && has(oldSelf.platform.type) && size(oldSelf.platform.type) > 0 ? has(self.platform) && has(self.platform.type) && size(self.platform.type) > 0 && self.platform.type == oldSelf.platform.type : !(has(self.platform) && has(self.platform.type) && size(self.platform.type) > 0)"
                  message: "is immutable: it cannot be changed, added or removed"
                  fieldPath: .platform.type
                - rule: "has(oldSelf.platform) && has(oldSelf.platform.aws) && has(oldSelf.platform.aws.machineBackEnd) && size(oldSelf.platform.aws.machineBackEnd) > 0 ? has(self.platform) && has(self.platform.aws) && has(self.platform.aws.machineBackEnd) && size(self.platform.aws.machineBackEnd) > 0 && self.platform.aws.machineBackEnd == oldSelf.platform.aws.machineBackEnd : !(has(self.platform) && has(self.platform.aws) && has(self.platform.aws.machineBackEnd) && size(self.platform.aws.machineBackEnd) > 0)"
                  message: "is immutable: it cannot be changed, added or removed"
                  fieldPath: .platform.aws.machineBackEnd
                - rule: "has(oldSelf.platform) && has(oldSelf.platform.ibmcloud) && has(oldSelf.platform.ibmcloud.vpc) && size(oldSelf.platform.ibmcloud.vpc) > 0 ? has(self.platform) && has(self.platform.ibmcloud) && has(self.platform.ibmcloud.vpc) && size(self.platform.ibmcloud.vpc) > 0 && self.platform.ibmcloud.vpc == oldSelf.platform.ibmcloud.vpc : !(has(self.platform) && has(self.platform.ibmcloud) && has(self.platform.ibmcloud.vpc) && size(self.platform.ibmcloud.vpc) > 0)"
                  message: "is immutable: it cannot be changed, added or removed"
                  fieldPath: .platform.ibmcloud.vpc
                - rule: "has(oldSelf.networking) && has(oldSelf.networking.clusterNetwork) && size(oldSelf.networking.clusterNetwork) > 0 ? has(self.networking) && has(self.networking.clusterNetwork) && size(self.networking.clusterNetwork) > 0 && self.networking.clusterNetwork == oldSelf.networking.clusterNetwork : !(has(self.networking) && has(self.networking.clusterNetwork) && size(self.networking.clusterNetwork) > 0)"
                  message: "is immutable: it cannot be changed, added or removed"
                  fieldPath: .networking.clusterNetwork
                - rule: "has(oldSelf.networking) && has(oldSelf.networking.serviceNetwork) && size(oldSelf.networking.serviceNetwork) > 0 ? has(self.networking) && has(self.networking.serviceNetwork) && size(self.networking.serviceNetwork) > 0 && self.networking.serviceNetwork == oldSelf.networking.serviceNetwork : !(has(self.networking) && has(self.networking.serviceNetwork) && size(self.networking.serviceNetwork) > 0)"
                  message: "is immutable: it cannot be changed, added or removed"
                  fieldPath: .networking.serviceNetwork
                - rule: "!(has(oldSelf.networking) && has(oldSelf.networking.machineNetwork) && size(oldSelf.networking.machineNetwork) > 0) || has(self.networking) && has(self.networking.machineNetwork) && size(self.networking.machineNetwork) > 0 && self.networking.machineNetwork == oldSelf.networking.machineNetwork"
                  message: "is immutable once set: it cannot be changed or removed"
                  fieldPath: .networking.machineNetwork
                - rule: "has(oldSelf.networking) && has(oldSelf.networking.apiServer) && has(oldSelf.networking.apiServer.advertiseAddress) && size(oldSelf.networking.apiServer.advertiseAddress) > 0 ? has(self.networking) && has(self.networking.apiServer) && has(self.networking.apiServer.advertiseAddress) && size(self.networking.apiServer.advertiseAddress) > 0 && self.networking.apiServer.advertiseAddress == oldSelf.networking.apiServer.advertiseAddress : !(has(self.networking) && has(self.networking.apiServer) && has(self.networking.apiServer.advertiseAddress) && size(self.networking.apiServer.advertiseAddress) > 0)"
                  message: "is immutable: it cannot be changed, added or removed"
                  fieldPath: .networking.apiServer.advertiseAddress
                - rule: "has(oldSelf.networking) && has(oldSelf.networking.apiServer) && has(oldSelf.networking.apiServer.port) ? has(self.networking) && has(self.networking.apiServer) && has(self.networking.apiServer.port) && self.networking.apiServer.port == oldSelf.networking.apiServer.port : !(has(self.networking) && has(self.networking.apiServer) && has(self.networking.apiServer.port))"
                  message: "is immutable: it cannot be changed, added or removed"
                  fieldPath: .networking.apiServer.port
                - rule: "has(oldSelf.networking) && has(oldSelf.networking.endpointAccess) && size(oldSelf.networking.endpointAccess) > 0 ? has(self.networking) && has(self.networking.endpointAccess) && size(self.networking.endpointAccess) > 0 && self.networking.endpointAccess == oldSelf.networking.endpointAccess : !(has(self.networking) && has(self.networking.endpointAccess) && size(self.networking.endpointAccess) > 0)"
                  message: "is immutable: it cannot be changed, added or removed"
                  fieldPath: .networking.endpointAccess
                - rule: "has(oldSelf.networking) && has(oldSelf.networking.allocateNodeCIDRs) && size(oldSelf.networking.allocateNodeCIDRs) > 0 ? has(self.networking) && has(self.networking.allocateNodeCIDRs) && size(self.networking.allocateNodeCIDRs) > 0 && self.networking.allocateNodeCIDRs == oldSelf.networking.allocateNodeCIDRs : !(has(self.networking) && has(self.networking.allocateNodeCIDRs) && size(self.networking.allocateNodeCIDRs) > 0)"
                  message: "is immutable: it cannot be changed, added or removed"
                  fieldPath: .networking.allocateNodeCIDRs
                - rule: "has(oldSelf.etcd) && has(oldSelf.etcd.managementType) && size(oldSelf.etcd.managementType) > 0 ? has(self.etcd) && has(self.etcd.managementType) && size(self.etcd.managementType) > 0 && self.etcd.managementType == oldSelf.etcd.managementType : !(has(self.etcd) && has(self.etcd.managementType) && size(self.etcd.managementType) > 0)"
                  message: "is immutable: it cannot be changed, added or removed"
                  fieldPath: .etcd.managementType
                - rule: "has(oldSelf.etcd) && has(oldSelf.etcd.managed) && has(oldSelf.etcd.managed.storage) && has(oldSelf.etcd.managed.storage.persistentVolume) && has(oldSelf.etcd.managed.storage.persistentVolume.size) && size(oldSelf.etcd.managed.storage.persistentVolume.size) > 0 ? has(self.etcd) && has(self.etcd.managed) && has(self.etcd.managed.storage) && has(self.etcd.managed.storage.persistentVolume) && has(self.etcd.managed.storage.persistentVolume.size) && size(self.etcd.managed.storage.persistentVolume.size) > 0 && self.etcd.managed.storage.persistentVolume.size == oldSelf.etcd.managed.storage.persistentVolume.size : !(has(self.etcd) && has(self.etcd.managed) && has(self.etcd.managed.storage) && has(self.etcd.managed.storage.persistentVolume) && has(self.etcd.managed.storage.persistentVolume.size) && size(self.etcd.managed.storage.persistentVolume.size) > 0)"
                  message: "is immutable: it cannot be changed, added or removed"
                  fieldPath: .etcd.managed.storage.persistentVolume.size
                - rule: "has(oldSelf.etcd) && has(oldSelf.etcd.managed) && has(oldSelf.etcd.managed.storage) && has(oldSelf.etcd.managed.storage.persistentVolume) && has(oldSelf.etcd.managed.storage.persistentVolume.storageClassName) && size(oldSelf.etcd.managed.storage.persistentVolume.storageClassName) > 0 ? has(self.etcd) && has(self.etcd.managed) && has(self.etcd.managed.storage) && has(self.etcd.managed.storage.persistentVolume) && has(self.etcd.managed.storage.persistentVolume.storageClassName) && size(self.etcd.managed.storage.persistentVolume.storageClassName) > 0 && self.etcd.managed.storage.persistentVolume.storageClassName == oldSelf.etcd.managed.storage.persistentVolume.storageClassName : !(has(self.etcd) && has(self.etcd.managed) && has(self.etcd.managed.storage) && has(self.etcd.managed.storage.persistentVolume) && has(self.etcd.managed.storage.persistentVolume.storageClassName) && size(self.etcd.managed.storage.persistentVolume.storageClassName) > 0)"
                  message: "is immutable: it cannot be changed, added or removed"
                  fieldPath: .etcd.managed.storage.persistentVolume.storageClassName
                - rule: "has(oldSelf.etcd) && has(oldSelf.etcd.managed) && has(oldSelf.etcd.managed.storage) && has(oldSelf.etcd.managed.storage.restoreSnapshotURL) && size(oldSelf.etcd.managed.storage.restoreSnapshotURL) > 0 ? has(self.etcd) && has(self.etcd.managed) && has(self.etcd.managed.storage) && has(self.etcd.managed.storage.restoreSnapshotURL) && size(self.etcd.managed.storage.restoreSnapshotURL) > 0 && self.etcd.managed.storage.restoreSnapshotURL == oldSelf.etcd.managed.storage.restoreSnapshotURL : !(has(self.etcd) && has(self.etcd.managed) && has(self.etcd.managed.storage) && has(self.etcd.managed.storage.restoreSnapshotURL) && size(self.etcd.managed.storage.restoreSnapshotURL) > 0)"
                  message: "is immutable: it cannot be changed, added or removed"
                  fieldPath: .etcd.managed.storage.restoreSnapshotURL
                - rule: "has(oldSelf.etcd) && has(oldSelf.etcd.unmanaged) && has(oldSelf.etcd.unmanaged.prefix) && size(oldSelf.etcd.unmanaged.prefix) > 0 ? has(self.etcd) && has(self.etcd.unmanaged) && has(self.etcd.unmanaged.prefix) && size(self.etcd.unmanaged.prefix) > 0 && self.etcd.unmanaged.prefix == oldSelf.etcd.unmanaged.prefix : !(has(self.etcd) && has(self.etcd.unmanaged) && has(self.etcd.unmanaged.prefix) && size(self.etcd.unmanaged.prefix) > 0)"
                  message: "is immutable: it cannot be changed, added or removed"
                  fieldPath: .etcd.unmanaged.prefix
                - rule: "has(oldSelf.dns) && has(oldSelf.dns.baseDomain) && size(oldSelf.dns.baseDomain) > 0 ? has(self.dns) && has(self.dns.baseDomain) && size(self.dns.baseDomain) > 0 && self.dns.baseDomain == oldSelf.dns.baseDomain : !(has(self.dns) && has(self.dns.baseDomain) && size(self.dns.baseDomain) > 0)"
                  message: "is immutable: it cannot be changed, added or removed"
                  fieldPath: .dns.baseDomain
                - rule: "has(oldSelf.dns) && has(oldSelf.dns.baseDomainPrefix) && size(oldSelf.dns.baseDomainPrefix) > 0 ? has(self.dns) && has(self.dns.baseDomainPrefix) && size(self.dns.baseDomainPrefix) > 0 && self.dns.baseDomainPrefix == oldSelf.dns.baseDomainPrefix : !(has(self.dns) && has(self.dns.baseDomainPrefix) && size(self.dns.baseDomainPrefix) > 0)"
                  message: "is immutable: it cannot be changed, added or removed"
                  fieldPath: .dns.baseDomainPrefix
                - rule: "has(oldSelf.dns) && has(oldSelf.dns.publicZoneID) && size(oldSelf.dns.publicZoneID) > 0 ? has(self.dns) && has(self.dns.publicZoneID) && size(self.dns.publicZoneID) > 0 && self.dns.publicZoneID == oldSelf.dns.publicZoneID : !(has(self.dns) && has(self.dns.publicZoneID) && size(self.dns.publicZoneID) > 0)"
                  message: "is immutable: it cannot be changed, added or removed"
                  fieldPath: .dns.publicZoneID
                - rule: "has(oldSelf.dns) && has(oldSelf.dns.privateZoneID) && size(oldSelf.dns.privateZoneID) > 0 ? has(self.dns) && has(self.dns.privateZoneID) && size(self.dns.privateZoneID) > 0 && self.dns.privateZoneID == oldSelf.dns.privateZoneID : !(has(self.dns) && has(self.dns.privateZoneID) && size(self.dns.privateZoneID) > 0)"
                  message: "is immutable: it cannot be changed, added or removed"
                  fieldPath: .dns.privateZoneID
                - rule: "has(oldSelf.controllerAvailabilityPolicy) && size(oldSelf.controllerAvailabilityPolicy) > 0 ? has(self.controllerAvailabilityPolicy) && size(self.controllerAvailabilityPolicy) > 0 && self.controllerAvailabilityPolicy == oldSelf.controllerAvailabilityPolicy : !(has(self.controllerAvailabilityPolicy) && size(self.controllerAvailabilityPolicy) > 0)"
                  message: "is immutable: it cannot be changed, added or removed"
                  fieldPath: .controllerAvailabilityPolicy
                - rule: "has(oldSelf.issuerURL) && size(oldSelf.issuerURL) > 0 ? has(self.issuerURL) && size(self.issuerURL) > 0 && self.issuerURL == oldSelf.issuerURL : !(has(self.issuerURL) && size(self.issuerURL) > 0)"
                  message: "is immutable: it cannot be changed, added or removed"
                  fieldPath: .issuerURL
                - rule: "has(oldSelf.fips) && oldSelf.fips ? has(self.fips) && self.fips && self.fips == oldSelf.fips : !(has(self.fips) && self.fips)"
                  message: "is immutable: it cannot be changed, added or removed"
                  fieldPath: .fips
                - rule: "has(oldSelf.olmCatalogPlacement) && size(oldSelf.olmCatalogPlacement) > 0 ? has(self.olmCatalogPlacement) && size(self.olmCatalogPlacement) > 0 && self.olmCatalogPlacement == oldSelf.olmCatalogPlacement : !(has(self.olmCatalogPlacement) && size(self.olmCatalogPlacement) > 0)"
                  message: "is immutable: it cannot be changed, added or removed"
                  fieldPath: .olmCatalogPlacement
                - rule: "has(oldSelf.capabilities) && has(oldSelf.capabilities.enabled) && size(oldSelf.capabilities.enabled) > 0 ? has(self.capabilities) && has(self.capabilities.enabled) && size(self.capabilities.enabled) > 0 && self.capabilities.enabled == oldSelf.capabilities.enabled : !(has(self.capabilities) && has(self.capabilities.enabled) && size(self.capabilities.enabled) > 0)"
                  message: "is immutable: it cannot be changed, added or removed"
                  fieldPath: .capabilities.enabled
                - rule: "has(oldSelf.capabilities) && has(oldSelf.capabilities.disabled) && size(oldSelf.capabilities.disabled) > 0 ? has(self.capabilities) && has(self.capabilities.disabled) && size(self.capabilities.disabled) > 0 && self.capabilities.disabled == oldSelf.capabilities.disabled : !(has(self.capabilities) && has(self.capabilities.disabled) && size(self.capabilities.disabled) > 0)"
                  message: "is immutable: it cannot be changed, added or removed"
                  fieldPath: .capabilities.disabled
                - rule: "has(oldSelf.adoption) && has(oldSelf.adoption.certificateAuthority) ? has(self.adoption) && has(self.adoption.certificateAuthority) && self.adoption.certificateAuthority == oldSelf.adoption.certificateAuthority : !(has(self.adoption) && has(self.adoption.certificateAuthority))"
                  message: "is immutable: it cannot be changed, added or removed"
                  fieldPath: .adoption.certificateAuthority
                - rule: "has(oldSelf.adoption) && has(oldSelf.adoption.encryptionConfiguration) ? has(self.adoption) && has(self.adoption.encryptionConfiguration) && self.adoption.encryptionConfiguration == oldSelf.adoption.encryptionConfiguration : !(has(self.adoption) && has(self.adoption.encryptionConfiguration))"
                  message: "is immutable: it cannot be changed, added or removed"
                  fieldPath: .adoption.encryptionConfiguration
            status:
              type: object
              properties:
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
                customKubeconfig:
                  type: object
                  properties:
                    name:
                      type: string
                      minLength: 1
                      maxLength: 253
                      description: The name of an object in the same namespace.
                  required:
                    - name
                  description: The like Secret for spec.kubeAPIServerDNSName.
                payloadArch:
                  type: string
                  enum:
                    - Multi
                    - AMD64
                    - ARM64
                    - PPC64LE
                    - S390X
                  description: The architecture of the release.
                shard:
                  type: string
                  description: The shard whose operator runs the cluster. Absent for the first operator.
                componentsNotRun:
                  type: array
                  items:
                    type: string
                  description: The components of a release of OpenShift that no part of this cluster runs.
                backup:
                  type: object
                  properties:
                    lastSuccess:
                      type: object
                      properties:
                        time:
                          type: string
                          description: The moment whose data it holds.
                          format: date-time
                        location:
                          type: string
                          description: Its s3:// URL, or the name of its file.
                        bytes:
                          type: integer
                          minimum: 0
                          description: Its size.
                      required:
                        - time
                        - location
                        - bytes
                      description: The newest backup that was written whole, by the schedule or by the CLI.
                    lastScheduleTime:
                      type: string
                      description: When the schedule was last served.
                      format: date-time
                  description: Its backups.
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
                components:
                  type: array
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                        description: The name of the component, such as etcd.
                      ready:
                        type: boolean
                        description: Whether it is rolled out and serving.
                      message:
                        type: string
                        description: What it is waiting for.
                    required:
                      - name
                      - ready
                  description: The parts of the control plane, in the order in which they start.
                controlPlaneVersion:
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
                  description: The releases of the control plane alone, without its nodes.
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
                oauthCallbackURLTemplate:
                  type: string
                  description: The redirect URL to register with identity providers.
                kubeadminPassword:
                  type: object
                  properties:
                    name:
                      type: string
                      minLength: 1
                      maxLength: 253
                      description: The name of an object in the same namespace.
                  required:
                    - name
                  description: The Secret with the password of the first administrator.
                nodeCount:
                  type: integer
                  minimum: 0
                  description: How many nodes the hosted cluster has.
                platform:
                  type: object
                  properties:
                    aws:
                      type: object
                      properties:
                        defaultWorkerSecurityGroupID:
                          type: string
                          description: The security group that every worker is given.
                      description: What was made in AWS.
                  description: What was made on the platform.
                secretEncryption:
                  type: object
                  properties:
                    stage:
                      type: string
                      enum:
                        - ReadOnlyDeploy
                        - WritePromote
                        - Migrating
                        - Completed
                      description: How far a change of key has come.
                    activeKey:
                      type: string
                      description: The key that encrypts.
                    targetKey:
                      type: string
                      description: The key that is about to.
                    workingKeys:
                      type: array
                      items:
                        type: string
                      description: The KMS keys that every API server has lately used with success.
                    rewrite:
                      type: object
                      properties:
                        epoch:
                          type: integer
                          minimum: 0
                          description: The change of key that this is for.
                        objects:
                          type: integer
                          minimum: 0
                          description: How many objects so far.
                        complete:
                          type: boolean
                          description: Whether that is all of them.
                      required:
                        - epoch
                        - objects
                        - complete
                      description: How much has been written again with the active key.
                  description: The encryption of Secrets and ConfigMaps in etcd.
                sleep:
                  type: object
                  properties:
                    asleep:
                      type: boolean
                      description: What is wanted. The condition Asleep says how far that has come.
                    cause:
                      type: string
                      enum:
                        - Spec
                        - Command
                        - Schedule
                        - Idle
                        - Connection
                      description: What last decided it.
                    since:
                      type: string
                      description: When it was decided.
                      format: date-time
                    returnsTo:
                      type: string
                      enum:
                        - Spec
                        - Schedule
                      description: What puts it back to sleep once the use that woke it ends.
                    obstacle:
                      type: string
                      description: What keeps an idle cluster awake.
                    answered:
                      type: object
                      properties:
                        asleep:
                          type: boolean
                          description: The value of spec.sleep.asleep.
                        request:
                          type: string
                          description: The value of the annotation sleep-request.
                        schedules:
                          type: string
                          description: A hash of the schedules.
                        scheduledUntil:
                          type: string
                          description: The time up to which they were followed.
                          format: date-time
                      description: What has been acted on, so that nothing is acted on twice.
                  required:
                    - asleep
                    - since
                    - answered
                  description: Whether the cluster is meant to be asleep, and why.
                  x-kubernetes-map-type: atomic
                startUp:
                  type: array
                  items:
                    type: object
                    properties:
                      step:
                        type: string
                        description: The name of the step.
                      time:
                        type: string
                        description: When it was first seen done.
                        format: date-time
                    required:
                      - step
                      - time
                  description: "When each step of the first start was done: Published, each component, and Available."
                state:
                  type: object
                  properties:
                    image:
                      type: string
                      description: The HyperShift image that this cluster is pinned to.
                    imageGeneration:
                      type: integer
                      minimum: 0
                      description: The generation of the spec at which the image was pinned.
                    release:
                      type: string
                      description: The release that is being run.
                    keys:
                      type: object
                      additionalProperties:
                        type: string
                      description: A fingerprint of each key that was made, by Secret. A lost one is reported, never made again.
                    rotation:
                      type: object
                      properties:
                        kind:
                          type: string
                          enum:
                            - ca
                            - serviceAccountKey
                          description: What is being replaced.
                        request:
                          type: string
                          description: The value in spec.pki.rotate that it answers.
                        keys:
                          type: array
                          items:
                            type: string
                          description: The Secrets whose keys are replaced.
                        successors:
                          type: object
                          additionalProperties:
                            type: string
                          description: A fingerprint of each new key.
                        stage:
                          type: string
                          enum:
                            - TrustBoth
                            - Reissue
                            - UpdateNodes
                            - DropOld
                          description: How far it has come.
                        rolledOutAt:
                          type: string
                          description: When every pod of the control plane had reached this stage.
                          format: date-time
                        proceedAt:
                          type: string
                          description: When the grace period ends. Set once the nodes have reached this stage too.
                          format: date-time
                      required:
                        - kind
                        - keys
                        - stage
                      description: The rotation that is under way.
                    rotated:
                      type: object
                      additionalProperties:
                        type: string
                      description: The last value in spec.pki.rotate that was answered, for each kind.
                    nodeRenewal:
                      type: string
                      description: A new value makes every kubelet ask for new certificates and tokens.
                    suppliedCertificates:
                      type: boolean
                      description: Whether the certificates are the user's, so that the operator may lack the keys to issue any.
                    encryption:
                      type: object
                      properties:
                        stage:
                          type: string
                          enum:
                            - ReadOnlyDeploy
                            - WritePromote
                            - Migrating
                            - Completed
                          description: How far a change of key has come.
                        writer:
                          type: string
                          description: The key that encrypts.
                        readers:
                          type: array
                          items:
                            type: string
                          description: Earlier keys that stored data may still be under.
                        staged:
                          type: string
                          description: The next key. Nothing is written with it until every API server can read it.
                        epoch:
                          type: integer
                          minimum: 0
                          description: Rises with each change of the key that encrypts.
                      required:
                        - stage
                        - writer
                        - readers
                        - epoch
                      description: The keys that the API server runs with.
                    volumes:
                      type: array
                      items:
                        type: string
                      description: The volume claim of each member of etcd. They are never made again if a quorum of them is lost.
                    etcdFounders:
                      type: integer
                      minimum: 1
                      description: How many members a new etcd starts with. Kept until their volumes are on record.
                    run:
                      type: object
                      properties:
                        mode:
                          type: string
                          enum:
                            - Stopped
                            - EtcdOnly
                            - Starting
                          description: EtcdOnly is for the backup of a sleeping cluster.
                        since:
                          type: string
                          description: When the mode began.
                          format: date-time
                        keepsNodes:
                          type: boolean
                          description: Whether nodes were left running, whose connections must not wake it.
                      required:
                        - mode
                        - since
                      description: Present while the control plane is stopped, or is starting after that.
                    restore:
                      type: object
                      properties:
                        id:
                          type: string
                          description: Tells one restore from another.
                        revisionBump:
                          type: string
                          description: How far etcd's revision is moved forward.
                        fromURL:
                          type: boolean
                          description: Whether the snapshot comes from restoreSnapshotURL, and not from the CLI.
                        completedAt:
                          type: string
                          description: When etcd first ran on the restored data.
                          format: date-time
                      required:
                        - id
                        - revisionBump
                      description: The restore that its etcd came from, or is waiting for.
                    awaitsZones:
                      type: boolean
                      description: Whether a highly available control plane still runs single replicas, for lack of zones.
                    nodePorts:
                      type: object
                      additionalProperties:
                        type: integer
                      description: The node port that each service was given.
                    router:
                      type: string
                      enum:
                        - Own
                        - Shared
                        - OpenShift
                      description: Which router carries the services that are published by Route.
                    addresses:
                      type: object
                      additionalProperties:
                        type: string
                      description: The address or host name that each load balancer or OpenShift Route last reported.
                  description: What the operator has decided and made so far. With the spec, it determines what runs.
                  x-kubernetes-map-type: atomic
              description: The state of the cluster, as the operator last saw it.
          x-kubernetes-validations:
            - rule: size(self.metadata.name) <= 63
              message: metadata.name must have at most 63 characters
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: nodepools.hypershift.openshift.io
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    app.kubernetes.io/part-of: hypershift-ts
  annotations:
    helm.sh/resource-policy: keep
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
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: hypershiftdeployments.cluster.open-cluster-management.io
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    app.kubernetes.io/part-of: hypershift-ts
  annotations:
    helm.sh/resource-policy: keep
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
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: hostedcontrolplanes.hypershift.openshift.io
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    app.kubernetes.io/part-of: hypershift-ts
    cluster.x-k8s.io/v1beta1: v1beta1
  annotations:
    helm.sh/resource-policy: keep
spec:
  group: hypershift.openshift.io
  scope: Namespaced
  names:
    kind: HostedControlPlane
    listKind: HostedControlPlaneList
    plural: hostedcontrolplanes
    singular: hostedcontrolplane
    shortNames:
      - hcp
      - hcps
    categories:
      - cluster-api
  versions:
    - name: v1beta1
      served: true
      storage: true
      subresources:
        status: {}
      schema:
        openAPIV3Schema:
          type: object
          description: "The control plane of a HostedCluster, in the namespace of its pods. The operator writes it: edit the HostedCluster."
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
                releaseImage:
                  type: string
                  maxLength: 1024
                  description: The release to run.
                  x-kubernetes-validations:
                    - rule: self.matches(r'^\S+$')
                      message: "must be an image name: not empty, no white space"
                controlPlaneReleaseImage:
                  type: string
                  maxLength: 1024
                  description: A release for the control plane alone.
                  x-kubernetes-validations:
                    - rule: self.matches(r'^\S+$')
                      message: "must be an image name: not empty, no white space"
                clusterID:
                  type: string
                  minLength: 1
                  maxLength: 36
                  description: The cluster's identity.
                  x-kubernetes-validations:
                    - rule: self.matches(r'^([0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12})?$')
                      message: must be a UUID, such as 6f1c2b1e-58f4-4d0c-9d5b-0a4f6c1d7e21
                infraID:
                  type: string
                  minLength: 1
                  maxLength: 253
                  description: The name that cloud resources are tagged with.
                  x-kubernetes-validations:
                    - rule: self.matches(r'^([a-z0-9]([-a-z0-9]*[a-z0-9])?)?$')
                      message: must consist of lower-case letters, digits and "-", and start and end with a letter or digit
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
                        region:
                          type: string
                          minLength: 1
                          description: The region that the cluster is in.
                        endpointAccess:
                          default: Public
                          type: string
                          enum:
                            - Public
                            - PublicAndPrivate
                            - Private
                          description: Whether the control plane is reached over the internet, PrivateLink or both.
                        multiArch:
                          default: false
                          type: boolean
                          description: Whether node pools may differ in architecture.
                        cloudProviderConfig:
                          type: object
                          properties:
                            vpc:
                              type: string
                              description: The ID of the VPC.
                            zone:
                              type: string
                              description: The availability zone.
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
                              description: The subnet.
                          required:
                            - vpc
                          description: Where the cloud controller manager puts load balancers.
                        rolesRef:
                          type: object
                          properties:
                            ingressARN:
                              type: string
                              description: The role for ingress DNS records and load balancers. Only add-ons use it.
                            imageRegistryARN:
                              type: string
                              description: The role for the image registry's bucket. Only add-ons use it.
                            storageARN:
                              type: string
                              description: The role for EBS volumes. Only add-ons use it.
                            networkARN:
                              type: string
                              description: The role for network interfaces and their addresses. Only add-ons use it.
                            kubeCloudControllerARN:
                              type: string
                              description: The role of the cloud controller manager.
                            nodePoolManagementARN:
                              type: string
                              description: The role for EC2 instances.
                            controlPlaneOperatorARN:
                              type: string
                              description: The role for VPC endpoints, security groups and private DNS.
                          description: The IAM role that each consumer assumes with a token of the cluster.
                        kubeCloudControllerCreds:
                          type: object
                          properties:
                            name:
                              type: string
                              maxLength: 253
                              description: The name of an object in the same namespace. Empty means none.
                          description: A Secret whose key credentials is an AWS credentials file, in place of kubeCloudControllerARN.
                        nodePoolManagementCreds:
                          type: object
                          properties:
                            name:
                              type: string
                              maxLength: 253
                              description: The name of an object in the same namespace. Empty means none.
                          description: A Secret whose key credentials is an AWS credentials file, in place of nodePoolManagementARN.
                        controlPlaneOperatorCreds:
                          type: object
                          properties:
                            name:
                              type: string
                              maxLength: 253
                              description: The name of an object in the same namespace. Empty means none.
                          description: A Secret whose key credentials is an AWS credentials file, in place of controlPlaneOperatorARN.
                        machineBackEnd:
                          type: string
                          enum:
                            - Builtin
                            - ClusterAPI
                          description: "What makes the instances: the operator, which is the default, or Cluster API."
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
                        serviceEndpoints:
                          maxItems: 50
                          type: array
                          items:
                            type: object
                            properties:
                              name:
                                type: string
                                description: The AWS service, such as ec2.
                              url:
                                type: string
                                maxLength: 2048
                                description: Its endpoint.
                                x-kubernetes-validations:
                                  - rule: self.matches(r'^https:\/\/[^\s/]\S*$')
                                    message: must be a URL that starts with https://
                            required:
                              - name
                              - url
                          description: Endpoints to use in place of the default ones.
                        additionalAllowedPrincipals:
                          maxItems: 25
                          type: array
                          items:
                            type: string
                          description: More ARNs that may connect to the endpoint service.
                        terminationHandlerQueueURL:
                          type: string
                          description: The SQS queue that receives spot interruption notices.
                        sharedVPC:
                          type: object
                          properties:
                            localZoneID:
                              type: string
                              description: The ID of the private zone for hypershift.local.
                            rolesRef:
                              type: object
                              properties:
                                ingressARN:
                                  type: string
                                  description: The role for ingress DNS records.
                                controlPlaneARN:
                                  type: string
                                  description: The role for VPC endpoints and their DNS records.
                              required:
                                - ingressARN
                                - controlPlaneARN
                              description: Roles in the account that owns the VPC.
                          required:
                            - localZoneID
                            - rolesRef
                          description: Settings for a VPC that another account owns.
                      required:
                        - region
                      description: Settings for type AWS.
                    ibmcloud:
                      type: object
                      properties:
                        providerType:
                          type: string
                          description: "The kind of infrastructure: Classic, VPC or UPI."
                        region:
                          type: string
                          minLength: 1
                          description: The region that the cluster is in, such as us-south.
                        resourceGroup:
                          type: string
                          minLength: 1
                          description: The resource group that instances and load balancers go in.
                        resourceGroupID:
                          type: string
                          minLength: 1
                          description: The ID of that group, which instances are made with.
                        vpc:
                          type: string
                          minLength: 1
                          description: The name of the VPC.
                        accountID:
                          type: string
                          description: The account, for IBM's cloud controller.
                        loadBalancerSubnets:
                          maxItems: 15
                          type: array
                          items:
                            type: string
                          description: The names of the subnets that IBM's cloud controller puts load balancers in.
                        credentials:
                          type: object
                          properties:
                            name:
                              type: string
                              maxLength: 253
                              description: The name of an object in the same namespace. Empty means none.
                          description: A Secret whose key ibmcloud_api_key is an API key.
                      description: Settings for type IBMCloud. With vpc, pools get VPC Gen 2 instances; without, you boot the hosts.
                      x-kubernetes-validations:
                        - rule: "!has(self.vpc) || (has(self.region) && has(self.resourceGroup) && has(self.credentials))"
                          message: vpc needs region, resourceGroup and credentials
                    agent:
                      type: object
                      properties:
                        agentNamespace:
                          type: string
                          description: The namespace that holds the Agents.
                      required:
                        - agentNamespace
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
                  description: The infrastructure that the nodes run on.
                  x-kubernetes-validations:
                    - rule: self.type != 'AWS' || has(self.aws)
                      message: aws is required when type is AWS
                pullSecret:
                  type: object
                  properties:
                    name:
                      type: string
                      minLength: 1
                      maxLength: 253
                      description: The name of an object in the same namespace.
                  required:
                    - name
                  description: A Secret whose key .dockerconfigjson holds credentials for image registries.
                services:
                  maxItems: 6
                  type: array
                  items:
                    type: object
                    properties:
                      service:
                        type: string
                        enum:
                          - APIServer
                          - Konnectivity
                          - Ignition
                          - OAuthServer
                          - OIDC
                          - OVNSbDb
                        description: The service. OIDC and OVNSbDb are accepted for the sake of old manifests.
                      servicePublishingStrategy:
                        type: object
                        properties:
                          type:
                            type: string
                            enum:
                              - LoadBalancer
                              - NodePort
                              - Route
                              - None
                              - S3
                            description: The way to publish it.
                          nodePort:
                            type: object
                            properties:
                              address:
                                type: string
                                minLength: 1
                                maxLength: 253
                                description: The host name or IP address at which clients reach those nodes.
                              port:
                                type: integer
                                minimum: 0
                                maximum: 65535
                                description: The node port. If unset or 0, a free one is chosen and kept.
                            required:
                              - address
                            description: A port on the management cluster's nodes.
                          loadBalancer:
                            type: object
                            properties:
                              hostname:
                                type: string
                                maxLength: 253
                                description: The name that clients use. Unset means the load balancer's own address.
                                x-kubernetes-validations:
                                  - rule: self.matches(r'^([a-zA-Z0-9]([-a-zA-Z0-9]*[a-zA-Z0-9])?(\.[a-zA-Z0-9]([-a-zA-Z0-9]*[a-zA-Z0-9])?)*)?$')
                                    message: must be a DNS name, such as example.com
                            description: A Service of type LoadBalancer.
                          route:
                            type: object
                            properties:
                              hostname:
                                type: string
                                maxLength: 253
                                description: The name that clients use.
                                x-kubernetes-validations:
                                  - rule: self.matches(r'^([a-zA-Z0-9]([-a-zA-Z0-9]*[a-zA-Z0-9])?(\.[a-zA-Z0-9]([-a-zA-Z0-9]*[a-zA-Z0-9])?)*)?$')
                                    message: must be a DNS name, such as example.com
                            description: A host name on a router that picks its back end by SNI.
                        required:
                          - type
                        description: How the service is reached from outside the management cluster.
                        x-kubernetes-validations:
                          - rule: (self.type == 'NodePort') == has(self.nodePort)
                            message: nodePort is required when type is NodePort, and not allowed otherwise
                          - rule: self.type == 'LoadBalancer' || !(has(self.loadBalancer) && has(self.loadBalancer.hostname)) || self.loadBalancer.hostname == ''
                            message: loadBalancer is allowed only when type is LoadBalancer
                          - rule: self.type == 'Route' || !(has(self.route) && has(self.route.hostname)) || self.route.hostname == ''
                            message: route is allowed only when type is Route
                    required:
                      - service
                      - servicePublishingStrategy
                  description: How each service of the control plane is published.
                  x-kubernetes-validations:
                    - rule: self.exists(s, s.service == 'APIServer') && self.exists(s, s.service == 'Konnectivity') && self.exists(s, s.service == 'Ignition')
                      message: must have an entry for each of APIServer, Konnectivity, Ignition
                    - rule: self.all(a, self.exists_one(b, a.service == b.service))
                      message: must not list a service twice
                networking:
                  default: {}
                  type: object
                  properties:
                    clusterNetwork:
                      default:
                        - cidr: 10.132.0.0/14
                      minItems: 1
                      maxItems: 2
                      type: array
                      items:
                        type: object
                        properties:
                          cidr:
                            type: string
                            maxLength: 64
                            description: An address range, such as 10.0.0.0/16.
                          hostPrefix:
                            type: integer
                            minimum: 0
                            maximum: 128
                            description: The prefix length of each node's share of the range. In effect 24, or 64 for IPv6.
                        required:
                          - cidr
                      description: The ranges for pods. The first is of the same IP family as the first for Services. With Builtin or allocateNodeCIDRs, a second is of the other family.
                    serviceNetwork:
                      default:
                        - cidr: 172.31.0.0/16
                      minItems: 1
                      maxItems: 2
                      type: array
                      items:
                        type: object
                        properties:
                          cidr:
                            type: string
                            maxLength: 64
                            description: An address range, such as 10.0.0.0/16.
                        required:
                          - cidr
                      description: The ranges for Services, one per IP family. The first is their default.
                    machineNetwork:
                      maxItems: 2
                      type: array
                      items:
                        type: object
                        properties:
                          cidr:
                            type: string
                            maxLength: 64
                            description: An address range, such as 10.0.0.0/16.
                        required:
                          - cidr
                      description: The ranges that nodes have their addresses in.
                    networkType:
                      default: Builtin
                      type: string
                      enum:
                        - Builtin
                        - OpenShiftSDN
                        - Calico
                        - OVNKubernetes
                        - Other
                      description: The pod network. Builtin is a bridge on each node with VXLAN between them. Any other comes from the release or from addons.
                    apiServer:
                      type: object
                      properties:
                        advertiseAddress:
                          type: string
                          maxLength: 64
                          description: The address behind the kubernetes Service, on which every node runs a proxy. In effect 172.20.0.1, or fd00::1 if the first range for Services is IPv6.
                        port:
                          type: integer
                          minimum: 1
                          maximum: 65535
                          description: The port on the advertised address. In effect 6443.
                        allowedCIDRBlocks:
                          maxItems: 500
                          type: array
                          items:
                            type: string
                            maxLength: 64
                            description: An address range, such as 10.0.0.0/16.
                          description: The only ranges that may connect to a LoadBalancer or a Route. Empty allows all.
                      description: How the API server is reached.
                    endpointAccess:
                      type: string
                      enum:
                        - Public
                        - PublicAndPrivate
                        - Private
                        - ""
                      description: Whether the control plane is reached from anywhere, through an internal load balancer, or both. In effect spec.platform.aws.endpointAccess, or Public.
                    allocateNodeCIDRs:
                      type: string
                      enum:
                        - Enabled
                        - Disabled
                        - ""
                      description: Whether the controller manager gives each node a pod range, for networkType Other.
                  description: The address ranges of the hosted cluster, which must not overlap, and its pod network.
                  x-kubernetes-validations:
                    - rule: "!has(self.allocateNodeCIDRs) || self.allocateNodeCIDRs != 'Enabled' || self.networkType == 'Other'"
                      message: allocateNodeCIDRs can be Enabled only when networkType is Other
                etcd:
                  default:
                    managementType: Managed
                    managed:
                      storage:
                        type: PersistentVolume
                  type: object
                  properties:
                    managementType:
                      type: string
                      enum:
                        - Managed
                        - Unmanaged
                      description: "Who runs etcd: the operator, or you."
                    managed:
                      type: object
                      properties:
                        storage:
                          type: object
                          properties:
                            type:
                              type: string
                              enum:
                                - PersistentVolume
                              description: The kind of storage.
                            persistentVolume:
                              default: {}
                              type: object
                              properties:
                                size:
                                  default: 8Gi
                                  type: string
                                  maxLength: 32
                                  description: The size of the volume.
                                  x-kubernetes-validations:
                                    - rule: self.matches(r'^([1-9][0-9]*(\.[0-9]+)?|0\.[0-9]*[1-9][0-9]*)([KMGTPE]i|[kMGTPE])?$')
                                      message: must be a size above zero, such as 8Gi
                                storageClassName:
                                  type: string
                                  maxLength: 253
                                  description: The volume's storage class. Unset means the management cluster's default.
                              description: The volume that each member claims.
                            restoreSnapshotURL:
                              maxItems: 1
                              type: array
                              items:
                                type: string
                                maxLength: 4096
                                description: An https or s3 URL.
                                x-kubernetes-validations:
                                  - rule: self.matches(r'^(https|s3):\/\/\S+$')
                                    message: must be an https:// or s3:// URL
                              description: A snapshot to start from, when the cluster is created.
                          required:
                            - type
                          description: Where its data is kept.
                      required:
                        - storage
                      description: An etcd that runs in the control plane.
                    unmanaged:
                      type: object
                      properties:
                        endpoint:
                          type: string
                          maxLength: 2048
                          description: The client URL, or those of several members with commas between them.
                          x-kubernetes-validations:
                            - rule: self.matches(r'^https:\/\/[^\s/]\S*$')
                              message: must be a URL that starts with https://
                        tls:
                          type: object
                          properties:
                            clientSecret:
                              type: object
                              properties:
                                name:
                                  type: string
                                  minLength: 1
                                  maxLength: 253
                                  description: The name of an object in the same namespace.
                              required:
                                - name
                              description: A Secret with the keys etcd-client-ca.crt, etcd-client.crt and etcd-client.key.
                          required:
                            - clientSecret
                          description: How the API server authenticates to it.
                        prefix:
                          type: string
                          maxLength: 255
                          description: The prefix of this cluster's keys. Unset means /<clusterID>. Prefixes on one endpoint must not overlap.
                      required:
                        - endpoint
                        - tls
                      description: An etcd that you run. It is never snapshotted, restored or erased.
                  required:
                    - managementType
                  description: The store of the hosted cluster's objects.
                  x-kubernetes-validations:
                    - rule: (self.managementType == 'Managed') == has(self.managed)
                      message: managed is required when managementType is Managed, and not allowed otherwise
                    - rule: (self.managementType == 'Unmanaged') == has(self.unmanaged)
                      message: unmanaged is required when managementType is Unmanaged, and not allowed otherwise
                dns:
                  type: object
                  properties:
                    baseDomain:
                      type: string
                      maxLength: 253
                      description: The domain that the cluster is under.
                      x-kubernetes-validations:
                        - rule: self.matches(r'^([a-zA-Z0-9]([-a-zA-Z0-9]*[a-zA-Z0-9])?(\.[a-zA-Z0-9]([-a-zA-Z0-9]*[a-zA-Z0-9])?)*)?$')
                          message: must be a DNS name, such as example.com
                    baseDomainPrefix:
                      type: string
                      maxLength: 253
                      description: Unset means the cluster's name; empty means no prefix.
                      x-kubernetes-validations:
                        - rule: self.matches(r'^([a-zA-Z0-9]([-a-zA-Z0-9]*[a-zA-Z0-9])?(\.[a-zA-Z0-9]([-a-zA-Z0-9]*[a-zA-Z0-9])?)*)?$')
                          message: must be a DNS name, such as example.com
                    publicZoneID:
                      type: string
                      maxLength: 253
                      description: The ID of the public DNS zone.
                    privateZoneID:
                      type: string
                      maxLength: 253
                      description: The ID of the private DNS zone.
                  required:
                    - baseDomain
                  description: The cluster's domain, <baseDomainPrefix>.<baseDomain>, and the zones that hold it.
                kubeAPIServerDNSName:
                  type: string
                  maxLength: 253
                  description: Another name for the API server, with a kubeconfig of its own.
                  x-kubernetes-validations:
                    - rule: self.matches(r'^([a-zA-Z0-9]([-a-zA-Z0-9]*[a-zA-Z0-9])?(\.[a-zA-Z0-9]([-a-zA-Z0-9]*[a-zA-Z0-9])?)*)?$')
                      message: must be a DNS name, such as example.com
                controllerAvailabilityPolicy:
                  default: HighlyAvailable
                  type: string
                  enum:
                    - HighlyAvailable
                    - SingleReplica
                  description: Whether the control plane is replicated.
                infrastructureAvailabilityPolicy:
                  default: SingleReplica
                  type: string
                  enum:
                    - HighlyAvailable
                    - SingleReplica
                  description: Whether the cluster's own services on its nodes are replicated.
                channel:
                  type: string
                  description: The channel that updates are looked for in.
                updateService:
                  type: string
                  maxLength: 2048
                  description: The service that publishes the graph of updates.
                  x-kubernetes-validations:
                    - rule: self.matches(r'^([a-zA-Z][-+.a-zA-Z0-9]*:\/\/[^\s/]\S*)?$')
                      message: must be an absolute URL
                sshKey:
                  type: object
                  properties:
                    name:
                      type: string
                      maxLength: 253
                      description: The name of an object in the same namespace. Empty means none.
                  description: A Secret whose key id_rsa.pub may log in to every node.
                issuerURL:
                  default: https://kubernetes.default.svc
                  type: string
                  maxLength: 2048
                  description: The issuer of service account tokens.
                  x-kubernetes-validations:
                    - rule: self.matches(r'^([a-zA-Z][-+.a-zA-Z0-9]*:\/\/[^\s/]\S*)?$')
                      message: must be an absolute URL
                serviceAccountSigningKey:
                  type: object
                  properties:
                    name:
                      type: string
                      maxLength: 253
                      description: The name of an object in the same namespace. Empty means none.
                  description: A Secret whose entry "key" signs service account tokens. Its entry old-key.pub, if any, also verifies them.
                configuration:
                  type: object
                  properties:
                    apiServer:
                      type: object
                      properties:
                        servingCerts:
                          type: object
                          properties:
                            namedCertificates:
                              maxItems: 32
                              type: array
                              items:
                                type: object
                                properties:
                                  names:
                                    maxItems: 64
                                    type: array
                                    items:
                                      type: string
                                      maxLength: 253
                                    description: The host names to serve it for. Empty means those in it.
                                  servingCertificate:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                        maxLength: 253
                                        description: The name of an object in the same namespace. Empty means none.
                                    description: A Secret with the keys tls.crt and tls.key.
                              description: Certificates that are chosen by the name a client asks for.
                          description: Certificates of your own.
                        clientCA:
                          type: object
                          properties:
                            name:
                              type: string
                              maxLength: 253
                              description: The name of an object in the same namespace. Empty means none.
                          description: A ConfigMap whose key ca-bundle.crt holds more signers of client certificates.
                        additionalCORSAllowedOrigins:
                          type: array
                          items:
                            type: string
                          description: Regular expressions for origins whose scripts may call the API.
                        encryption:
                          type: object
                          properties:
                            type:
                              type: string
                              enum:
                                - identity
                                - aescbc
                                - aesgcm
                                - ""
                              description: The cipher; identity is none.
                          description: Encryption of stored objects. See also spec.secretEncryption.
                        audit:
                          type: object
                          properties:
                            profile:
                              default: Default
                              type: string
                              enum:
                                - Default
                                - WriteRequestBodies
                                - AllRequestBodies
                                - None
                              description: The level of detail. Default is metadata only.
                            customRules:
                              type: array
                              items:
                                type: object
                                properties:
                                  group:
                                    type: string
                                    minLength: 1
                                    description: The group.
                                  profile:
                                    type: string
                                    enum:
                                      - Default
                                      - WriteRequestBodies
                                      - AllRequestBodies
                                      - None
                                    description: The level of detail for its members.
                                required:
                                  - group
                                  - profile
                              description: Other levels for some groups of users. The first match wins.
                          description: What the audit log records.
                        tlsSecurityProfile:
                          type: object
                          properties:
                            type:
                              type: string
                              enum:
                                - Old
                                - Intermediate
                                - Modern
                                - Custom
                                - ""
                              description: One of Mozilla's profiles, or Custom.
                            old:
                              type: object
                              description: Has no settings.
                            intermediate:
                              type: object
                              description: Has no settings.
                            modern:
                              type: object
                              description: Has no settings.
                            custom:
                              type: object
                              properties:
                                ciphers:
                                  type: array
                                  items:
                                    type: string
                                  description: Cipher suites, by their OpenSSL names.
                                minTLSVersion:
                                  type: string
                                  enum:
                                    - VersionTLS10
                                    - VersionTLS11
                                    - VersionTLS12
                                    - VersionTLS13
                                    - ""
                                  description: The oldest protocol version.
                              description: Settings for type Custom.
                          description: The TLS versions and ciphers that are accepted.
                      description: Certificates, auditing and TLS settings of the API server.
                    authentication:
                      type: object
                      properties:
                        type:
                          type: string
                          enum:
                            - None
                            - IntegratedOAuth
                            - OIDC
                            - ""
                          description: The built-in OAuth server, an outside OIDC issuer, or neither.
                        oidcProviders:
                          maxItems: 1
                          type: array
                          items:
                            type: object
                            description: An issuer with its clients and claims.
                            x-kubernetes-preserve-unknown-fields: true
                          description: The issuer, for type OIDC.
                        serviceAccountIssuer:
                          type: string
                          description: The issuer of service account tokens. See also spec.issuerURL.
                        oauthMetadata:
                          type: object
                          properties:
                            name:
                              type: string
                              maxLength: 253
                              description: The name of an object in the same namespace. Empty means none.
                          description: A ConfigMap whose key oauthMetadata describes an outside OAuth server.
                        webhookTokenAuthenticator:
                          type: object
                          properties:
                            kubeConfig:
                              type: object
                              properties:
                                name:
                                  type: string
                                  maxLength: 253
                                  description: The name of an object in the same namespace. Empty means none.
                              description: A Secret whose key kubeConfig says how to reach it.
                          description: A webhook that reviews bearer tokens.
                      description: Who vouches for users.
                    featureGate:
                      type: object
                      properties:
                        featureSet:
                          type: string
                          enum:
                            - TechPreviewNoUpgrade
                            - DevPreviewNoUpgrade
                            - CustomNoUpgrade
                            - OKD
                            - ""
                          description: A named set of features, or CustomNoUpgrade to list your own.
                        customNoUpgrade:
                          type: object
                          properties:
                            enabled:
                              type: array
                              items:
                                type: string
                              description: The gates to turn on.
                            disabled:
                              type: array
                              items:
                                type: string
                              description: The gates to turn off.
                          description: Your own list.
                      description: Features that are not on by default.
                    image:
                      type: object
                      properties:
                        additionalTrustedCA:
                          type: object
                          properties:
                            name:
                              type: string
                              maxLength: 253
                              description: The name of an object in the same namespace. Empty means none.
                          description: A ConfigMap with a CA bundle under the host name of each registry.
                        allowedRegistriesForImport:
                          type: array
                          items:
                            type: object
                            properties:
                              domainName:
                                type: string
                                description: The host of the registry, with its port if it has one.
                              insecure:
                                type: boolean
                                description: Whether it is reached without verified TLS.
                          description: The registries that users may import images from.
                        externalRegistryHostnames:
                          type: array
                          items:
                            type: string
                          description: The public names of the cluster's own registry.
                        registrySources:
                          type: object
                          properties:
                            allowedRegistries:
                              type: array
                              items:
                                type: string
                              description: The only registries that are allowed.
                            blockedRegistries:
                              type: array
                              items:
                                type: string
                              description: Registries that are refused.
                            insecureRegistries:
                              type: array
                              items:
                                type: string
                              description: Registries that are reached without verified TLS.
                            containerRuntimeSearchRegistries:
                              type: array
                              items:
                                type: string
                              description: Registries to try for an image name without a host.
                          description: What the nodes' container runtime may pull.
                      description: The registries that images may come from.
                    ingress:
                      type: object
                      properties:
                        domain:
                          type: string
                          description: The domain of generated host names. In effect apps, followed by the cluster's domain.
                        appsDomain:
                          type: string
                          description: A domain for users' routes, in place of that one.
                        componentRoutes:
                          type: array
                          items:
                            type: object
                            description: One route.
                            x-kubernetes-preserve-unknown-fields: true
                          description: Other host names for the cluster's own routes.
                        requiredHSTSPolicies:
                          type: array
                          items:
                            type: object
                            description: One policy.
                            x-kubernetes-preserve-unknown-fields: true
                          description: The HSTS settings that routes must have.
                        loadBalancer:
                          type: object
                          description: The load balancer in front of the ingress controller, stored unchecked.
                          x-kubernetes-preserve-unknown-fields: true
                      description: How applications are published.
                    network:
                      type: object
                      description: Settings such as the range of node ports, stored unchecked. See also spec.networking.
                      x-kubernetes-preserve-unknown-fields: true
                    oauth:
                      type: object
                      properties:
                        identityProviders:
                          type: array
                          items:
                            type: object
                            properties:
                              name:
                                type: string
                                description: The name that users see, and the prefix of their identities.
                              mappingMethod:
                                type: string
                                enum:
                                  - claim
                                  - lookup
                                  - add
                                  - ""
                                description: How an identity is tied to a user. In effect claim.
                              type:
                                type: string
                                enum:
                                  - OpenID
                                  - HTPasswd
                                  - GitHub
                                  - GitLab
                                  - Google
                                  - LDAP
                                  - BasicAuth
                                  - Keystone
                                  - RequestHeader
                                  - ""
                                description: The kind of provider, which says which of the blocks is read.
                              openID:
                                type: object
                                properties:
                                  clientID:
                                    type: string
                                    description: The ID of the OAuth client.
                                  clientSecret:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                        maxLength: 253
                                        description: The name of an object in the same namespace. Empty means none.
                                    description: A Secret with the key clientSecret.
                                  issuer:
                                    type: string
                                    description: The issuer URL, under which discovery is served.
                                  ca:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                        maxLength: 253
                                        description: The name of an object in the same namespace. Empty means none.
                                    description: A ConfigMap whose key ca.crt verifies the provider's certificate.
                                  extraScopes:
                                    type: array
                                    items:
                                      type: string
                                    description: Scopes to ask for besides openid.
                                  extraAuthorizeParameters:
                                    type: object
                                    additionalProperties:
                                      type: string
                                    description: Parameters to add to the authorisation request.
                                  claims:
                                    type: object
                                    properties:
                                      preferredUsername:
                                        type: array
                                        items:
                                          type: string
                                        description: Where to find the user name. The first that has a value wins.
                                      name:
                                        type: array
                                        items:
                                          type: string
                                        description: Where to find the display name. The first that has a value wins.
                                      email:
                                        type: array
                                        items:
                                          type: string
                                        description: Where to find the email address. The first that has a value wins.
                                      groups:
                                        type: array
                                        items:
                                          type: string
                                        description: The claims that list the user's groups.
                                      id:
                                        type: array
                                        items:
                                          type: string
                                        description: Where to find the ID that never changes. The first that has a value wins. In effect sub.
                                    description: The claims that describe a user.
                                  urls:
                                    type: object
                                    properties:
                                      authorize:
                                        type: string
                                        description: Where browsers are sent.
                                      token:
                                        type: string
                                        description: Where codes and passwords are exchanged for tokens.
                                      userInfo:
                                        type: string
                                        description: Where further claims are read, if anywhere.
                                    description: The provider's endpoints, in place of discovery.
                                  challenge:
                                    type: boolean
                                    description: Lets command lines log in with a password, which is passed on to the provider.
                                description: An OpenID Connect provider.
                              htpasswd:
                                type: object
                                properties:
                                  fileData:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                        maxLength: 253
                                        description: The name of an object in the same namespace. Empty means none.
                                    description: A Secret with the key htpasswd.
                                description: A file of users and password hashes.
                              github:
                                type: object
                                properties:
                                  clientID:
                                    type: string
                                    description: The ID of the OAuth client.
                                  clientSecret:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                        maxLength: 253
                                        description: The name of an object in the same namespace. Empty means none.
                                    description: A Secret with the key clientSecret.
                                  hostname:
                                    type: string
                                    description: The host of GitHub Enterprise.
                                  organizations:
                                    type: array
                                    items:
                                      type: string
                                    description: Only members of these organisations may log in.
                                  teams:
                                    type: array
                                    items:
                                      type: string
                                    description: Only members of these teams, written org/team, may log in.
                                  ca:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                        maxLength: 253
                                        description: The name of an object in the same namespace. Empty means none.
                                    description: A ConfigMap whose key ca.crt verifies the provider's certificate.
                                description: GitHub or GitHub Enterprise.
                              gitlab:
                                type: object
                                properties:
                                  clientID:
                                    type: string
                                    description: The ID of the OAuth client.
                                  clientSecret:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                        maxLength: 253
                                        description: The name of an object in the same namespace. Empty means none.
                                    description: A Secret with the key clientSecret.
                                  url:
                                    type: string
                                    description: The base URL of the instance.
                                  ca:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                        maxLength: 253
                                        description: The name of an object in the same namespace. Empty means none.
                                    description: A ConfigMap whose key ca.crt verifies the provider's certificate.
                                description: GitLab.
                              google:
                                type: object
                                properties:
                                  clientID:
                                    type: string
                                    description: The ID of the OAuth client.
                                  clientSecret:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                        maxLength: 253
                                        description: The name of an object in the same namespace. Empty means none.
                                    description: A Secret with the key clientSecret.
                                  hostedDomain:
                                    type: string
                                    description: Only accounts of this domain may log in.
                                description: Google.
                              ldap:
                                type: object
                                properties:
                                  url:
                                    type: string
                                    description: An RFC 2255 URL with the server, base DN, attribute, scope and filter.
                                  bindDN:
                                    type: string
                                    description: The DN to search as.
                                  bindPassword:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                        maxLength: 253
                                        description: The name of an object in the same namespace. Empty means none.
                                    description: A Secret with the key bindPassword.
                                  insecure:
                                    type: boolean
                                    description: Connect without TLS.
                                  ca:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                        maxLength: 253
                                        description: The name of an object in the same namespace. Empty means none.
                                    description: A ConfigMap whose key ca.crt verifies the provider's certificate.
                                  attributes:
                                    type: object
                                    properties:
                                      id:
                                        type: array
                                        items:
                                          type: string
                                        description: Where to find the ID. The first that has a value wins.
                                      preferredUsername:
                                        type: array
                                        items:
                                          type: string
                                        description: Where to find the user name. The first that has a value wins.
                                      name:
                                        type: array
                                        items:
                                          type: string
                                        description: Where to find the display name. The first that has a value wins.
                                      email:
                                        type: array
                                        items:
                                          type: string
                                        description: Where to find the email address. The first that has a value wins.
                                    description: The attributes that describe a user.
                                description: An LDAP directory.
                              basicAuth:
                                type: object
                                properties:
                                  url:
                                    type: string
                                    description: The URL that credentials are checked against.
                                  ca:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                        maxLength: 253
                                        description: The name of an object in the same namespace. Empty means none.
                                    description: A ConfigMap whose key ca.crt verifies the provider's certificate.
                                  tlsClientCert:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                        maxLength: 253
                                        description: The name of an object in the same namespace. Empty means none.
                                    description: A Secret whose key tls.crt is presented to the provider.
                                  tlsClientKey:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                        maxLength: 253
                                        description: The name of an object in the same namespace. Empty means none.
                                    description: A Secret whose key tls.key belongs to that certificate.
                                description: A server that checks HTTP basic credentials.
                              keystone:
                                type: object
                                properties:
                                  url:
                                    type: string
                                    description: The URL that credentials are checked against.
                                  ca:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                        maxLength: 253
                                        description: The name of an object in the same namespace. Empty means none.
                                    description: A ConfigMap whose key ca.crt verifies the provider's certificate.
                                  tlsClientCert:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                        maxLength: 253
                                        description: The name of an object in the same namespace. Empty means none.
                                    description: A Secret whose key tls.crt is presented to the provider.
                                  tlsClientKey:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                        maxLength: 253
                                        description: The name of an object in the same namespace. Empty means none.
                                    description: A Secret whose key tls.key belongs to that certificate.
                                  domainName:
                                    type: string
                                    description: The Keystone domain.
                                description: OpenStack Keystone.
                              requestHeader:
                                type: object
                                properties:
                                  loginURL:
                                    type: string
                                    description: Where browsers without an identity are sent.
                                  challengeURL:
                                    type: string
                                    description: Where other clients without an identity are sent.
                                  ca:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                        maxLength: 253
                                        description: The name of an object in the same namespace. Empty means none.
                                    description: A ConfigMap whose key ca.crt verifies the proxy's client certificate.
                                  clientCommonNames:
                                    type: array
                                    items:
                                      type: string
                                    description: The common names that this certificate may have.
                                  headers:
                                    type: array
                                    items:
                                      type: string
                                    description: The headers with the ID.
                                  preferredUsernameHeaders:
                                    type: array
                                    items:
                                      type: string
                                    description: The headers with the user name.
                                  nameHeaders:
                                    type: array
                                    items:
                                      type: string
                                    description: The headers with the display name.
                                  emailHeaders:
                                    type: array
                                    items:
                                      type: string
                                    description: The headers with the email address.
                                description: A proxy that authenticates users and names them in headers.
                          description: The ways to log in.
                        loginURL:
                          type: string
                          description: The API server URL that the token page tells users to use. In effect the published one.
                        tokenConfig:
                          type: object
                          properties:
                            accessTokenMaxAgeSeconds:
                              type: integer
                              minimum: 0
                              description: The lifetime of a token. In effect a day.
                            accessTokenInactivityTimeout:
                              type: string
                              maxLength: 64
                              description: How long a token may go unused.
                              x-kubernetes-validations:
                                - rule: self.matches(r'^(0|([0-9]+(\.[0-9]+)?(ns|us|µs|ms|s|m|h))*)$')
                                  message: must be a duration, such as 90s or 1h30m
                          description: How long access tokens last.
                        templates:
                          type: object
                          properties:
                            login:
                              type: object
                              properties:
                                name:
                                  type: string
                                  maxLength: 253
                                  description: The name of an object in the same namespace. Empty means none.
                              description: A Secret with the key login.html.
                            providerSelection:
                              type: object
                              properties:
                                name:
                                  type: string
                                  maxLength: 253
                                  description: The name of an object in the same namespace. Empty means none.
                              description: A Secret with the key providers.html.
                            error:
                              type: object
                              properties:
                                name:
                                  type: string
                                  maxLength: 253
                                  description: The name of an object in the same namespace. Empty means none.
                              description: A Secret with the key errors.html.
                          description: Pages to show in place of the built-in ones.
                      description: The cluster's OAuth server.
                    operatorhub:
                      type: object
                      properties:
                        disableAllDefaultSources:
                          type: boolean
                          description: Turns off every one that sources does not turn on.
                        sources:
                          type: array
                          items:
                            type: object
                            properties:
                              name:
                                type: string
                                description: The name of the catalogue.
                              disabled:
                                type: boolean
                                description: Whether it is off.
                          description: Settings for single catalogues.
                      description: The default catalogues of operators.
                    proxy:
                      type: object
                      properties:
                        httpProxy:
                          type: string
                          description: The proxy for http URLs.
                        httpsProxy:
                          type: string
                          description: The proxy for https URLs.
                        noProxy:
                          type: string
                          description: Hosts, domains and ranges to reach directly, separated by commas.
                        readinessEndpoints:
                          type: array
                          items:
                            type: string
                          description: URLs that show whether the proxy works.
                        trustedCA:
                          type: object
                          properties:
                            name:
                              type: string
                              maxLength: 253
                              description: The name of an object in the same namespace. Empty means none.
                          description: A ConfigMap whose key ca-bundle.crt verifies the proxy's certificate.
                      description: A proxy for traffic that leaves the cluster.
                    scheduler:
                      type: object
                      properties:
                        profile:
                          type: string
                          enum:
                            - LowNodeUtilization
                            - HighNodeUtilization
                            - NoScoring
                            - ""
                          description: Whether to spread pods, pack them, or skip scoring.
                        defaultNodeSelector:
                          type: string
                          description: A selector for the pods of every namespace that has none of its own.
                        mastersSchedulable:
                          type: boolean
                          description: Whether control-plane nodes run workloads. A hosted cluster has no such nodes.
                        policy:
                          type: object
                          properties:
                            name:
                              type: string
                              maxLength: 253
                              description: The name of an object in the same namespace. Empty means none.
                          description: A ConfigMap whose key policy.cfg holds a legacy scheduler policy.
                      description: How the hosted cluster's pods are placed.
                  description: Cluster-wide settings. Each key holds the spec of the config.openshift.io/v1 kind of that name.
                operatorConfiguration:
                  type: object
                  description: Settings for the operators in an OpenShift release, stored unchecked.
                  x-kubernetes-preserve-unknown-fields: true
                auditWebhook:
                  type: object
                  properties:
                    name:
                      type: string
                      maxLength: 253
                      description: The name of an object in the same namespace. Empty means none.
                  description: A Secret whose key webhook-kubeconfig says where to send audit events.
                imageContentSources:
                  maxItems: 255
                  type: array
                  items:
                    type: object
                    properties:
                      source:
                        type: string
                        minLength: 1
                        description: The repository that image names refer to.
                      mirrors:
                        type: array
                        items:
                          type: string
                        description: Repositories to use in its place. Our pods name the first; the release and other pods try each in order.
                    required:
                      - source
                  description: Mirrors that the release, the control plane and the nodes pull images from.
                additionalTrustBundle:
                  type: object
                  properties:
                    name:
                      type: string
                      maxLength: 253
                      description: The name of an object in the same namespace. Empty means none.
                  description: A ConfigMap whose key ca-bundle.crt holds more CAs to trust.
                secretEncryption:
                  type: object
                  properties:
                    type:
                      type: string
                      enum:
                        - aescbc
                        - kms
                      description: "Where the keys are: in Secrets, or in a key management service."
                    aescbc:
                      type: object
                      properties:
                        activeKey:
                          type: object
                          properties:
                            name:
                              type: string
                              minLength: 1
                              maxLength: 253
                              description: The name of an object in the same namespace.
                          required:
                            - name
                          description: The Secret that encrypts. Its entry "key" holds 32 raw bytes.
                        generateActiveKey:
                          type: boolean
                          description: Has the operator make that Secret for a cluster that has no key yet, so that no manifest holds it.
                        backupKey:
                          type: object
                          properties:
                            name:
                              type: string
                              maxLength: 253
                              description: The name of an object in the same namespace. Empty means none.
                          description: An earlier Secret of the same form, which only decrypts.
                      required:
                        - activeKey
                      description: AES-CBC with keys that you supply.
                    kms:
                      type: object
                      properties:
                        provider:
                          type: string
                          enum:
                            - IBMCloud
                            - AWS
                            - Azure
                          description: The service.
                        aws:
                          type: object
                          properties:
                            region:
                              type: string
                              description: The region that the keys are in.
                            activeKey:
                              type: object
                              properties:
                                arn:
                                  type: string
                                  maxLength: 2048
                                  description: The ARN of the key.
                                  x-kubernetes-validations:
                                    - rule: self.matches(r'^arn:\S+$')
                                      message: must be an ARN, which starts with "arn:"
                              required:
                                - arn
                              description: The key that encrypts.
                            backupKey:
                              type: object
                              properties:
                                arn:
                                  type: string
                                  maxLength: 2048
                                  description: The ARN of the key.
                                  x-kubernetes-validations:
                                    - rule: self.matches(r'^arn:\S+$')
                                      message: must be an ARN, which starts with "arn:"
                              required:
                                - arn
                              description: An earlier key, which only decrypts.
                            endpoint:
                              type: string
                              maxLength: 2048
                              description: Where KMS is, if not at the region's public endpoint.
                              x-kubernetes-validations:
                                - rule: self.matches(r'^https:\/\/[^\s/]\S*$')
                                  message: must be a URL that starts with https://
                            stsEndpoint:
                              type: string
                              maxLength: 2048
                              description: Where STS is, if not at the region's public endpoint.
                              x-kubernetes-validations:
                                - rule: self.matches(r'^https:\/\/[^\s/]\S*$')
                                  message: must be a URL that starts with https://
                            auth:
                              type: object
                              properties:
                                awsKms:
                                  type: string
                                  description: The ARN of a role that may use the keys.
                                credentials:
                                  type: object
                                  properties:
                                    name:
                                      type: string
                                      minLength: 1
                                      maxLength: 253
                                      description: The name of an object in the same namespace.
                                  required:
                                    - name
                                  description: A Secret whose key credentials is an AWS credentials file, in place of awsKms.
                              description: How the plug-in authenticates.
                              x-kubernetes-validations:
                                - rule: (has(self.awsKms) && self.awsKms != '') != has(self.credentials)
                                  message: needs either awsKms or credentials, not both
                          required:
                            - region
                            - activeKey
                            - auth
                          description: Settings for AWS KMS.
                        ibmcloud:
                          type: object
                          properties:
                            region:
                              type: string
                              description: The region that the keys are in.
                            keyList:
                              maxItems: 100
                              type: array
                              items:
                                type: object
                                properties:
                                  crkID:
                                    type: string
                                    description: The ID of the root key.
                                  instanceID:
                                    type: string
                                    description: The ID of the Key Protect instance.
                                  correlationID:
                                    type: string
                                    description: An ID that ties calls to this cluster in audit records.
                                  url:
                                    type: string
                                    maxLength: 2048
                                    description: The Key Protect endpoint.
                                    x-kubernetes-validations:
                                      - rule: self.matches(r'^https:\/\/[^\s/]\S*$')
                                        message: must be a URL that starts with https://
                                  keyVersion:
                                    type: integer
                                    minimum: 0
                                    description: A number that rises with each new key.
                                required:
                                  - crkID
                                  - instanceID
                                  - correlationID
                                  - url
                                  - keyVersion
                              description: The root keys.
                            iamURL:
                              type: string
                              maxLength: 2048
                              description: Where IAM is, if not at https://iam.cloud.ibm.com.
                              x-kubernetes-validations:
                                - rule: self.matches(r'^https:\/\/[^\s/]\S*$')
                                  message: must be a URL that starts with https://
                            auth:
                              type: object
                              properties:
                                type:
                                  type: string
                                  enum:
                                    - Managed
                                    - Unmanaged
                                  description: Managed uses IBM's service-to-service authorisation; Unmanaged, your API key.
                                managed:
                                  type: object
                                  description: Has no settings.
                                unmanaged:
                                  type: object
                                  properties:
                                    credentials:
                                      type: object
                                      properties:
                                        name:
                                          type: string
                                          minLength: 1
                                          maxLength: 253
                                          description: The name of an object in the same namespace.
                                      required:
                                        - name
                                      description: A Secret with the key iam_apikey.
                                  required:
                                    - credentials
                                  description: Your own credentials.
                              required:
                                - type
                              description: How the plug-in authenticates.
                          required:
                            - region
                            - keyList
                            - auth
                          description: Settings for IBM Key Protect.
                        azure:
                          type: object
                          description: Settings for Azure Key Vault, stored unchecked.
                          x-kubernetes-preserve-unknown-fields: true
                      required:
                        - provider
                      description: Envelope encryption by a key management service.
                      x-kubernetes-validations:
                        - rule: (self.provider == 'AWS') == has(self.aws)
                          message: aws is required when provider is AWS, and not allowed otherwise
                        - rule: (self.provider == 'IBMCloud') == has(self.ibmcloud)
                          message: ibmcloud is required when provider is IBMCloud, and not allowed otherwise
                  required:
                    - type
                  description: How the hosted cluster's Secrets are encrypted in etcd.
                  x-kubernetes-validations:
                    - rule: (self.type == 'aescbc') == has(self.aescbc)
                      message: aescbc is required when type is aescbc, and not allowed otherwise
                    - rule: (self.type == 'kms') == has(self.kms)
                      message: kms is required when type is kms, and not allowed otherwise
                fips:
                  type: boolean
                  description: Runs the control plane and the nodes in FIPS 140 mode. The condition FIPSMode says how far that goes.
                pausedUntil:
                  type: string
                  maxLength: 64
                  description: Holds all changes until this time or, with "true", until it is removed.
                  x-kubernetes-validations:
                    - rule: self.matches(r'^([Tt]rue|[Ff]alse|\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[-+]\d\d:\d\d))?$')
                      message: must be "true", "false" or an RFC 3339 time, such as 2030-01-31T08:00:00Z
                olmCatalogPlacement:
                  default: management
                  type: string
                  enum:
                    - management
                    - guest
                  description: The cluster that runs the catalogues of operators.
                nodeSelector:
                  type: object
                  additionalProperties:
                    type: string
                  description: Labels that a management node needs in order to run control-plane pods.
                  maxProperties: 20
                tolerations:
                  maxItems: 25
                  type: array
                  items:
                    type: object
                    properties:
                      key:
                        type: string
                        description: The key of the taint. Empty, with operator Exists, matches all.
                      operator:
                        type: string
                        enum:
                          - Exists
                          - Equal
                          - ""
                        description: Whether the value must match. In effect Equal.
                      value:
                        type: string
                        description: The value of the taint.
                      effect:
                        type: string
                        enum:
                          - NoSchedule
                          - PreferNoSchedule
                          - NoExecute
                          - ""
                        description: The effect of the taint. Empty matches all.
                      tolerationSeconds:
                        type: integer
                        description: How long a pod stays after a NoExecute taint appears.
                  description: Taints of management nodes that control-plane pods tolerate.
                labels:
                  type: object
                  additionalProperties:
                    type: string
                  description: Labels to add to control-plane pods.
                autoscaling:
                  type: object
                  properties:
                    scaling:
                      default: ScaleUpAndScaleDown
                      type: string
                      enum:
                        - ScaleUpOnly
                        - ScaleUpAndScaleDown
                      description: Whether nodes are also removed.
                    maxNodesTotal:
                      type: integer
                      minimum: 0
                      description: The most nodes that it grows the cluster to.
                    maxPodGracePeriod:
                      type: integer
                      minimum: 0
                      description: How many seconds pods get to end when their node is removed.
                    maxNodeProvisionTime:
                      type: string
                      maxLength: 64
                      description: How long it waits for a new node.
                      x-kubernetes-validations:
                        - rule: self.matches(r'^(0|([0-9]+(\.[0-9]+)?(ns|us|µs|ms|s|m|h))*)$')
                          message: must be a duration, such as 90s or 1h30m
                    podPriorityThreshold:
                      type: integer
                      description: Pods of a lower priority never cause a new node.
                    expanders:
                      minItems: 1
                      maxItems: 3
                      type: array
                      items:
                        type: string
                        enum:
                          - LeastWaste
                          - Priority
                          - Random
                      description: How it chooses the pool to grow. Each breaks the ties of the one before.
                    balancingIgnoredLabels:
                      type: array
                      items:
                        type: string
                      description: Node labels to disregard when judging whether two pools are alike.
                    maxFreeDifferenceRatioPercent:
                      type: integer
                      minimum: 0
                      maximum: 100
                      description: How far the free resources of alike pools may differ.
                    scaleDown:
                      type: object
                      properties:
                        delayAfterAddSeconds:
                          type: integer
                          minimum: 0
                          maximum: 86400
                          description: The pause after a node was added.
                        delayAfterDeleteSeconds:
                          type: integer
                          minimum: 0
                          maximum: 86400
                          description: The pause after a node was removed.
                        delayAfterFailureSeconds:
                          type: integer
                          minimum: 0
                          maximum: 86400
                          description: The pause after a machine failed to join.
                        unneededDurationSeconds:
                          type: integer
                          minimum: 0
                          maximum: 86400
                          description: How long a node must have been unneeded.
                        utilizationThresholdPercent:
                          type: integer
                          minimum: 0
                          maximum: 100
                          description: The share of requested resources below which it is.
                      description: When nodes are removed.
                  description: How the autoscaler treats all node pools that have autoScaling.
                  x-kubernetes-validations:
                    - rule: self.scaling != 'ScaleUpOnly' || !has(self.scaleDown)
                      message: scaleDown is not allowed when scaling is ScaleUpOnly
                autoNode:
                  type: object
                  description: Settings for provisioning nodes with Karpenter, stored unchecked.
                  x-kubernetes-preserve-unknown-fields: true
                capabilities:
                  default: {}
                  type: object
                  properties:
                    enabled:
                      maxItems: 25
                      type: array
                      items:
                        type: string
                        enum:
                          - ImageRegistry
                          - openshift-samples
                          - Insights
                          - baremetal
                          - Console
                          - NodeTuning
                          - Ingress
                      description: The parts to add to the default set.
                    disabled:
                      maxItems: 25
                      type: array
                      items:
                        type: string
                        enum:
                          - ImageRegistry
                          - openshift-samples
                          - Insights
                          - baremetal
                          - Console
                          - NodeTuning
                          - Ingress
                      description: The parts to leave out.
                  description: Optional parts of an OpenShift release.
                  x-kubernetes-validations:
                    - rule: "!has(self.enabled) || !has(self.disabled) || self.enabled.all(name, !(name in self.disabled))"
                      message: a capability cannot be both enabled and disabled
                    - rule: "!has(self.disabled) || !('Ingress' in self.disabled) || 'Console' in self.disabled"
                      message: Ingress can be disabled only together with Console
                monitoring:
                  type: object
                  properties:
                    metricsSet:
                      type: string
                      enum:
                        - Telemetry
                        - SRE
                        - All
                        - ""
                      description: Which metrics are collected.
                    metricsForwarding:
                      type: object
                      properties:
                        mode:
                          type: string
                          enum:
                            - Forward
                            - None
                          description: Forward serves them there.
                        metricsSet:
                          type: string
                          enum:
                            - Telemetry
                            - SRE
                            - All
                            - ""
                          description: Which metrics are collected.
                      required:
                        - mode
                      description: Whether they are also served inside the hosted cluster.
                  description: The control plane's metrics.
                controlPlane:
                  type: object
                  properties:
                    defaults:
                      type: object
                      properties:
                        resources:
                          type: object
                          properties:
                            requests:
                              type: object
                              additionalProperties:
                                anyOf:
                                  - type: integer
                                  - type: string
                                description: An amount, such as 500m or 2Gi.
                                x-kubernetes-int-or-string: true
                              description: What is set aside for it, by resource name.
                            limits:
                              type: object
                              additionalProperties:
                                anyOf:
                                  - type: integer
                                  - type: string
                                description: An amount, such as 500m or 2Gi.
                                x-kubernetes-int-or-string: true
                              description: The most that it may use, by resource name.
                          description: The resources of the main container.
                        sidecarResources:
                          type: object
                          additionalProperties:
                            type: object
                            properties:
                              requests:
                                type: object
                                additionalProperties:
                                  anyOf:
                                    - type: integer
                                    - type: string
                                  description: An amount, such as 500m or 2Gi.
                                  x-kubernetes-int-or-string: true
                                description: What is set aside for it, by resource name.
                              limits:
                                type: object
                                additionalProperties:
                                  anyOf:
                                    - type: integer
                                    - type: string
                                  description: An amount, such as 500m or 2Gi.
                                  x-kubernetes-int-or-string: true
                                description: The most that it may use, by resource name.
                            description: What a container asks for, and may use.
                          description: The resources of other containers, by name, such as konnectivity-server.
                        goRuntime:
                          type: object
                          properties:
                            memoryLimit:
                              type: string
                              description: GOMEMLIMIT, such as 3GiB. In effect 90% of the memory limit.
                            gcPercent:
                              type: integer
                              minimum: -1
                              description: GOGC. -1 collects only at the memory limit.
                          description: The garbage collector of the main container's program, if that is written in Go.
                        priorityClassName:
                          type: string
                          description: The priority class of the pods.
                        nodeSelector:
                          type: object
                          additionalProperties:
                            type: string
                          description: Labels that a management node needs, besides those of spec.nodeSelector.
                        tolerations:
                          maxItems: 25
                          type: array
                          items:
                            type: object
                            properties:
                              key:
                                type: string
                                description: The key of the taint. Empty, with operator Exists, matches all.
                              operator:
                                type: string
                                enum:
                                  - Exists
                                  - Equal
                                  - ""
                                description: Whether the value must match. In effect Equal.
                              value:
                                type: string
                                description: The value of the taint.
                              effect:
                                type: string
                                enum:
                                  - NoSchedule
                                  - PreferNoSchedule
                                  - NoExecute
                                  - ""
                                description: The effect of the taint. Empty matches all.
                              tolerationSeconds:
                                type: integer
                                description: How long a pod stays after a NoExecute taint appears.
                          description: Taints of management nodes that control-plane pods tolerate.
                        labels:
                          type: object
                          additionalProperties:
                            type: string
                          description: Labels to add to the pods, besides spec.labels.
                        affinity:
                          type: object
                          description: A pod's affinity, as Kubernetes defines it.
                          x-kubernetes-preserve-unknown-fields: true
                        securityContext:
                          type: object
                          description: A pod's security context, as Kubernetes defines it. It must stay restricted.
                          x-kubernetes-preserve-unknown-fields: true
                        probes:
                          type: object
                          properties:
                            startup:
                              type: object
                              properties:
                                initialDelaySeconds:
                                  type: integer
                                  minimum: 0
                                  description: The wait before the first check.
                                periodSeconds:
                                  type: integer
                                  minimum: 1
                                  description: The time between checks.
                                timeoutSeconds:
                                  type: integer
                                  minimum: 1
                                  description: How long one check may take.
                                failureThreshold:
                                  type: integer
                                  minimum: 1
                                  description: How many checks in a row must fail.
                              description: The check that holds back the other two while the container starts.
                            liveness:
                              type: object
                              properties:
                                initialDelaySeconds:
                                  type: integer
                                  minimum: 0
                                  description: The wait before the first check.
                                periodSeconds:
                                  type: integer
                                  minimum: 1
                                  description: The time between checks.
                                timeoutSeconds:
                                  type: integer
                                  minimum: 1
                                  description: How long one check may take.
                                failureThreshold:
                                  type: integer
                                  minimum: 1
                                  description: How many checks in a row must fail.
                              description: The check that restarts the container.
                            readiness:
                              type: object
                              properties:
                                initialDelaySeconds:
                                  type: integer
                                  minimum: 0
                                  description: The wait before the first check.
                                periodSeconds:
                                  type: integer
                                  minimum: 1
                                  description: The time between checks.
                                timeoutSeconds:
                                  type: integer
                                  minimum: 1
                                  description: How long one check may take.
                                failureThreshold:
                                  type: integer
                                  minimum: 1
                                  description: How many checks in a row must fail.
                              description: The check that takes the pod out of service.
                          description: The timing of health checks.
                        extraArgs:
                          type: array
                          items:
                            type: string
                          description: Flags to add to the command, each written --name=value.
                      description: Settings for every component.
                    components:
                      type: object
                      additionalProperties:
                        type: object
                        properties:
                          resources:
                            type: object
                            properties:
                              requests:
                                type: object
                                additionalProperties:
                                  anyOf:
                                    - type: integer
                                    - type: string
                                  description: An amount, such as 500m or 2Gi.
                                  x-kubernetes-int-or-string: true
                                description: What is set aside for it, by resource name.
                              limits:
                                type: object
                                additionalProperties:
                                  anyOf:
                                    - type: integer
                                    - type: string
                                  description: An amount, such as 500m or 2Gi.
                                  x-kubernetes-int-or-string: true
                                description: The most that it may use, by resource name.
                            description: The resources of the main container.
                          sidecarResources:
                            type: object
                            additionalProperties:
                              type: object
                              properties:
                                requests:
                                  type: object
                                  additionalProperties:
                                    anyOf:
                                      - type: integer
                                      - type: string
                                    description: An amount, such as 500m or 2Gi.
                                    x-kubernetes-int-or-string: true
                                  description: What is set aside for it, by resource name.
                                limits:
                                  type: object
                                  additionalProperties:
                                    anyOf:
                                      - type: integer
                                      - type: string
                                    description: An amount, such as 500m or 2Gi.
                                    x-kubernetes-int-or-string: true
                                  description: The most that it may use, by resource name.
                              description: What a container asks for, and may use.
                            description: The resources of other containers, by name, such as konnectivity-server.
                          goRuntime:
                            type: object
                            properties:
                              memoryLimit:
                                type: string
                                description: GOMEMLIMIT, such as 3GiB. In effect 90% of the memory limit.
                              gcPercent:
                                type: integer
                                minimum: -1
                                description: GOGC. -1 collects only at the memory limit.
                            description: The garbage collector of the main container's program, if that is written in Go.
                          priorityClassName:
                            type: string
                            description: The priority class of the pods.
                          nodeSelector:
                            type: object
                            additionalProperties:
                              type: string
                            description: Labels that a management node needs, besides those of spec.nodeSelector.
                          tolerations:
                            maxItems: 25
                            type: array
                            items:
                              type: object
                              properties:
                                key:
                                  type: string
                                  description: The key of the taint. Empty, with operator Exists, matches all.
                                operator:
                                  type: string
                                  enum:
                                    - Exists
                                    - Equal
                                    - ""
                                  description: Whether the value must match. In effect Equal.
                                value:
                                  type: string
                                  description: The value of the taint.
                                effect:
                                  type: string
                                  enum:
                                    - NoSchedule
                                    - PreferNoSchedule
                                    - NoExecute
                                    - ""
                                  description: The effect of the taint. Empty matches all.
                                tolerationSeconds:
                                  type: integer
                                  description: How long a pod stays after a NoExecute taint appears.
                            description: Taints of management nodes that control-plane pods tolerate.
                          labels:
                            type: object
                            additionalProperties:
                              type: string
                            description: Labels to add to the pods, besides spec.labels.
                          affinity:
                            type: object
                            description: A pod's affinity, as Kubernetes defines it.
                            x-kubernetes-preserve-unknown-fields: true
                          securityContext:
                            type: object
                            description: A pod's security context, as Kubernetes defines it. It must stay restricted.
                            x-kubernetes-preserve-unknown-fields: true
                          probes:
                            type: object
                            properties:
                              startup:
                                type: object
                                properties:
                                  initialDelaySeconds:
                                    type: integer
                                    minimum: 0
                                    description: The wait before the first check.
                                  periodSeconds:
                                    type: integer
                                    minimum: 1
                                    description: The time between checks.
                                  timeoutSeconds:
                                    type: integer
                                    minimum: 1
                                    description: How long one check may take.
                                  failureThreshold:
                                    type: integer
                                    minimum: 1
                                    description: How many checks in a row must fail.
                                description: The check that holds back the other two while the container starts.
                              liveness:
                                type: object
                                properties:
                                  initialDelaySeconds:
                                    type: integer
                                    minimum: 0
                                    description: The wait before the first check.
                                  periodSeconds:
                                    type: integer
                                    minimum: 1
                                    description: The time between checks.
                                  timeoutSeconds:
                                    type: integer
                                    minimum: 1
                                    description: How long one check may take.
                                  failureThreshold:
                                    type: integer
                                    minimum: 1
                                    description: How many checks in a row must fail.
                                description: The check that restarts the container.
                              readiness:
                                type: object
                                properties:
                                  initialDelaySeconds:
                                    type: integer
                                    minimum: 0
                                    description: The wait before the first check.
                                  periodSeconds:
                                    type: integer
                                    minimum: 1
                                    description: The time between checks.
                                  timeoutSeconds:
                                    type: integer
                                    minimum: 1
                                    description: How long one check may take.
                                  failureThreshold:
                                    type: integer
                                    minimum: 1
                                    description: How many checks in a row must fail.
                                description: The check that takes the pod out of service.
                            description: The timing of health checks.
                          extraArgs:
                            type: array
                            items:
                              type: string
                            description: Flags to add to the command, each written --name=value.
                        description: Settings for the pods of one component.
                      description: Settings by component name, such as kube-apiserver. They win over the defaults.
                    restartDate:
                      type: string
                      description: Any text. Changing it restarts every component.
                    images:
                      type: object
                      additionalProperties:
                        type: string
                      description: Images to run in place of the release's, by component name.
                  description: Placement, resources and flags of the control plane's pods.
                pki:
                  type: object
                  properties:
                    signingDuration:
                      type: string
                      maxLength: 64
                      description: How long the certificates that the controller manager signs last, kubelets' among them. At least 10m; in effect a year.
                      x-kubernetes-validations:
                        - rule: self.matches(r'^(0|([0-9]+(\.[0-9]+)?(ns|us|µs|ms|s|m|h))*)$')
                          message: must be a duration, such as 90s or 1h30m
                    certificateLifetime:
                      type: string
                      maxLength: 64
                      description: The longest that a certificate issued by the operator lasts. At least 10m; in effect a year.
                      x-kubernetes-validations:
                        - rule: self.matches(r'^(0|([0-9]+(\.[0-9]+)?(ns|us|µs|ms|s|m|h))*)$')
                          message: must be a duration, such as 90s or 1h30m
                    rootCA:
                      type: object
                      properties:
                        name:
                          type: string
                          maxLength: 253
                          description: The name of an object in the same namespace. Empty means none.
                      description: A Secret with the keys tls.crt and tls.key of a CA that issues the serving certificates.
                    disableReconciliation:
                      type: boolean
                      description: You supply every certificate, as Secrets in the control-plane namespace. It cannot be turned off again.
                    rotate:
                      type: object
                      properties:
                        ca:
                          type: string
                          description: Replaces every CA that the operator made.
                        serviceAccountKey:
                          type: string
                          description: Replaces the key that signs service account tokens.
                      description: A new value, such as the time, starts a rotation.
                    rotationGracePeriod:
                      type: string
                      maxLength: 64
                      description: How long a rotation gives clients to follow, before it reissues and again before it drops the old. In effect 5m.
                      x-kubernetes-validations:
                        - rule: self.matches(r'^(0|([0-9]+(\.[0-9]+)?(ns|us|µs|ms|s|m|h))*)$')
                          message: must be a duration, such as 90s or 1h30m
                  description: The cluster's certificates.
                adoption:
                  type: object
                  properties:
                    certificateAuthority:
                      type: object
                      properties:
                        name:
                          type: string
                          minLength: 1
                          maxLength: 253
                          description: The name of an object in the same namespace.
                      required:
                        - name
                      description: A Secret with the keys tls.crt and tls.key of its CA.
                    encryptionConfiguration:
                      type: object
                      properties:
                        name:
                          type: string
                          minLength: 1
                          maxLength: 253
                          description: The name of an object in the same namespace.
                      required:
                        - name
                      description: A Secret whose key encryption-config.yaml is its EncryptionConfiguration, if it has one.
                    retiredEncryptionKeys:
                      maxItems: 64
                      type: array
                      items:
                        type: string
                      description: Keys that nothing is stored with any more, by name, or identity. Only these may leave the configuration.
                    apiServerNames:
                      maxItems: 64
                      type: array
                      items:
                        type: string
                      description: The DNS names and IP addresses by which its nodes and clients know the API server.
                    serviceAccountIssuers:
                      default:
                        - https://kubernetes.default.svc.cluster.local
                      maxItems: 8
                      type: array
                      items:
                        type: string
                        minLength: 1
                        maxLength: 2048
                        description: An issuer.
                      description: The issuers of its tokens, which are accepted beside spec.issuerURL. The default is kubeadm's.
                    verifyKubelets:
                      type: boolean
                      description: Whether kubelets' serving certificates must come from the CA. Under kubeadm they are self-signed.
                  required:
                    - certificateAuthority
                  description: An existing control plane that this one takes over, with spec.etcd.unmanaged and spec.serviceAccountSigningKey.
                addons:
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
                    description: A ConfigMap whose values are YAML manifests.
                  description: Manifests to keep applied in the hosted cluster, such as a CNI or a CSI driver.
                imagePolicy:
                  type: object
                  properties:
                    enabled:
                      type: boolean
                      description: Turns admission on, with the ImagePolicy and ClusterImagePolicy objects of Portieris. If unset, either of the other fields turns it on.
                    repositories:
                      type: array
                      items:
                        type: object
                        properties:
                          name:
                            type: string
                            minLength: 1
                            description: The repositories that the rule is for. * matches anything.
                          policy:
                            type: object
                            description: What their images must meet, as in an ImagePolicy.
                            x-kubernetes-preserve-unknown-fields: true
                        required:
                          - name
                      description: Rules that the hosted cluster's administrator cannot remove. If there are any, an image that matches none is denied.
                    portierisImage:
                      type: string
                      description: An image of Portieris, to run in place of the built-in verifier.
                  description: Signature checks on the images that the hosted cluster runs.
                backup:
                  type: object
                  properties:
                    schedule:
                      type: string
                      minLength: 1
                      description: When to back up, as a cron expression.
                    timeZone:
                      type: string
                      description: The IANA time zone of the schedule. In effect UTC.
                    retention:
                      type: integer
                      minimum: 1
                      description: How many scheduled backups to keep. Unset keeps all.
                    encryptionKey:
                      type: object
                      properties:
                        name:
                          type: string
                          minLength: 1
                          maxLength: 253
                          description: The name of an object in the same namespace.
                      required:
                        - name
                      description: A Secret whose entry "key" encrypts the backups. Keep a copy elsewhere.
                    s3:
                      type: object
                      properties:
                        bucket:
                          type: string
                          minLength: 1
                          description: The name of the bucket.
                        prefix:
                          type: string
                          description: The prefix of the object names.
                        region:
                          type: string
                          description: The region of the bucket.
                        endpoint:
                          type: string
                          maxLength: 2048
                          description: The endpoint, for storage other than AWS.
                          x-kubernetes-validations:
                            - rule: self.matches(r'^([a-zA-Z][-+.a-zA-Z0-9]*:\/\/[^\s/]\S*)?$')
                              message: must be an absolute URL
                        credentials:
                          type: object
                          properties:
                            name:
                              type: string
                              minLength: 1
                              maxLength: 253
                              description: The name of an object in the same namespace.
                          required:
                            - name
                          description: A Secret whose key credentials is an AWS credentials file.
                      required:
                        - bucket
                        - credentials
                      description: The S3-compatible storage to write to.
                  required:
                    - schedule
                    - encryptionKey
                    - s3
                  description: Scheduled, encrypted backups of etcd, the keys and the specs.
                sleep:
                  type: object
                  properties:
                    asleep:
                      type: boolean
                      description: Puts the cluster to sleep now, and again after each use.
                    afterIdle:
                      type: string
                      maxLength: 64
                      description: Sleep once nobody has used the API for this long.
                      x-kubernetes-validations:
                        - rule: self.matches(r'^(0|([0-9]+(\.[0-9]+)?(ns|us|µs|ms|s|m|h))*)$')
                          message: must be a duration, such as 90s or 1h30m
                    evictWorkloads:
                      type: boolean
                      description: Lets idle sleep remove machines that are running users' pods.
                    schedules:
                      type: array
                      items:
                        type: object
                        properties:
                          sleep:
                            type: string
                            minLength: 1
                            description: When to fall asleep, as a cron expression.
                          wake:
                            type: string
                            minLength: 1
                            description: When to wake, as a cron expression.
                          timeZone:
                            type: string
                            description: The IANA time zone of the schedule. In effect UTC.
                        required:
                          - sleep
                          - wake
                      description: Times at which to sleep and wake.
                  description: When the cluster gives up its pods and machines. Data and addresses stay.
                inputs:
                  type: object
                  additionalProperties:
                    type: string
                  description: The Secret in this namespace that holds a copy of each referenced object, by role.
                operatorRevision:
                  type: string
                  description: The operator that may change this control plane. Any other only watches it.
                departure:
                  type: string
                  enum:
                    - Leaving
                    - Detached
                  description: Stops its pods for a move. While it is Leaving, etcd runs.
                autoscaler:
                  type: boolean
                  description: Whether the autoscaler runs, because a pool has autoScaling.
                cloudController:
                  type: boolean
                  description: Whether the platform's cloud controller manager runs.
                clusterAPI:
                  type: boolean
                  description: Whether Cluster API's manager and the platform's provider run.
                openShiftAPI:
                  type: boolean
                  description: Whether the OpenShift API server runs, because the release has it.
                kubeconfig:
                  type: object
                  properties:
                    name:
                      type: string
                      description: The name of a Secret in this namespace.
                    key:
                      type: string
                      description: The key that holds the kubeconfig.
                  required:
                    - name
                    - key
                  description: Where to write the administrator's kubeconfig.
              required:
                - releaseImage
                - clusterID
                - infraID
                - platform
                - pullSecret
                - services
              description: The HostedCluster's spec, with its annotations read into their fields.
            status:
              type: object
              properties:
                ready:
                  default: false
                  type: boolean
                  description: Whether the API server can be used.
                initialized:
                  default: false
                  type: boolean
                  description: Whether it has ever been ready.
                externalManagedControlPlane:
                  default: true
                  type: boolean
                  description: Tells Cluster API that no machine runs the control plane.
                rolloutPending:
                  type: boolean
                  description: Whether the latest spec has yet to run in full.
                kubeConfig:
                  type: object
                  properties:
                    name:
                      type: string
                      description: The name of a Secret in this namespace.
                    key:
                      type: string
                      description: The key that holds the kubeconfig.
                  required:
                    - name
                    - key
                  description: Where the administrator's kubeconfig is.
                customKubeconfig:
                  type: object
                  properties:
                    name:
                      type: string
                      description: The name of a Secret in this namespace.
                    key:
                      type: string
                      description: The key that holds the kubeconfig.
                  required:
                    - name
                    - key
                  description: Where the kubeconfig for spec.kubeAPIServerDNSName is.
                version:
                  type: string
                  description: The version that was last rolled out in full.
                versionStatus:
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
                releaseImage:
                  type: string
                  description: The release that was last rolled out in full.
                lastReleaseImageTransitionTime:
                  type: string
                  description: When releaseImage last changed.
                  format: date-time
                rotationCheck:
                  type: object
                  properties:
                    of:
                      type: string
                      description: The stage that was checked, and when it was rolled out.
                    waitingFor:
                      type: string
                      description: Absent once nothing is left.
                  required:
                    - of
                  description: What a rotation waits for in the hosted cluster.
                publishedKeyIDs:
                  type: array
                  items:
                    type: string
                  description: The service account keys that the operator has published at the issuer.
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
                components:
                  type: array
                  items:
                    type: object
                    properties:
                      name:
                        type: string
                        description: The name of the component, such as etcd.
                      ready:
                        type: boolean
                        description: Whether it is rolled out and serving.
                      message:
                        type: string
                        description: What it is waiting for.
                    required:
                      - name
                      - ready
                  description: The parts of the control plane, in the order in which they start.
                controlPlaneVersion:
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
                  description: The releases of the control plane alone, without its nodes.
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
                oauthCallbackURLTemplate:
                  type: string
                  description: The redirect URL to register with identity providers.
                kubeadminPassword:
                  type: object
                  properties:
                    name:
                      type: string
                      minLength: 1
                      maxLength: 253
                      description: The name of an object in the same namespace.
                  required:
                    - name
                  description: The Secret with the password of the first administrator.
                nodeCount:
                  type: integer
                  minimum: 0
                  description: How many nodes the hosted cluster has.
                platform:
                  type: object
                  properties:
                    aws:
                      type: object
                      properties:
                        defaultWorkerSecurityGroupID:
                          type: string
                          description: The security group that every worker is given.
                      description: What was made in AWS.
                  description: What was made on the platform.
                secretEncryption:
                  type: object
                  properties:
                    stage:
                      type: string
                      enum:
                        - ReadOnlyDeploy
                        - WritePromote
                        - Migrating
                        - Completed
                      description: How far a change of key has come.
                    activeKey:
                      type: string
                      description: The key that encrypts.
                    targetKey:
                      type: string
                      description: The key that is about to.
                    workingKeys:
                      type: array
                      items:
                        type: string
                      description: The KMS keys that every API server has lately used with success.
                    rewrite:
                      type: object
                      properties:
                        epoch:
                          type: integer
                          minimum: 0
                          description: The change of key that this is for.
                        objects:
                          type: integer
                          minimum: 0
                          description: How many objects so far.
                        complete:
                          type: boolean
                          description: Whether that is all of them.
                      required:
                        - epoch
                        - objects
                        - complete
                      description: How much has been written again with the active key.
                  description: The encryption of Secrets and ConfigMaps in etcd.
                sleep:
                  type: object
                  properties:
                    asleep:
                      type: boolean
                      description: What is wanted. The condition Asleep says how far that has come.
                    cause:
                      type: string
                      enum:
                        - Spec
                        - Command
                        - Schedule
                        - Idle
                        - Connection
                      description: What last decided it.
                    since:
                      type: string
                      description: When it was decided.
                      format: date-time
                    returnsTo:
                      type: string
                      enum:
                        - Spec
                        - Schedule
                      description: What puts it back to sleep once the use that woke it ends.
                    obstacle:
                      type: string
                      description: What keeps an idle cluster awake.
                    answered:
                      type: object
                      properties:
                        asleep:
                          type: boolean
                          description: The value of spec.sleep.asleep.
                        request:
                          type: string
                          description: The value of the annotation sleep-request.
                        schedules:
                          type: string
                          description: A hash of the schedules.
                        scheduledUntil:
                          type: string
                          description: The time up to which they were followed.
                          format: date-time
                      description: What has been acted on, so that nothing is acted on twice.
                  required:
                    - asleep
                    - since
                    - answered
                  description: Whether the cluster is meant to be asleep, and why.
                  x-kubernetes-map-type: atomic
                startUp:
                  type: array
                  items:
                    type: object
                    properties:
                      step:
                        type: string
                        description: The name of the step.
                      time:
                        type: string
                        description: When it was first seen done.
                        format: date-time
                    required:
                      - step
                      - time
                  description: "When each step of the first start was done: Published, each component, and Available."
                state:
                  type: object
                  properties:
                    image:
                      type: string
                      description: The HyperShift image that this cluster is pinned to.
                    imageGeneration:
                      type: integer
                      minimum: 0
                      description: The generation of the spec at which the image was pinned.
                    release:
                      type: string
                      description: The release that is being run.
                    keys:
                      type: object
                      additionalProperties:
                        type: string
                      description: A fingerprint of each key that was made, by Secret. A lost one is reported, never made again.
                    rotation:
                      type: object
                      properties:
                        kind:
                          type: string
                          enum:
                            - ca
                            - serviceAccountKey
                          description: What is being replaced.
                        request:
                          type: string
                          description: The value in spec.pki.rotate that it answers.
                        keys:
                          type: array
                          items:
                            type: string
                          description: The Secrets whose keys are replaced.
                        successors:
                          type: object
                          additionalProperties:
                            type: string
                          description: A fingerprint of each new key.
                        stage:
                          type: string
                          enum:
                            - TrustBoth
                            - Reissue
                            - UpdateNodes
                            - DropOld
                          description: How far it has come.
                        rolledOutAt:
                          type: string
                          description: When every pod of the control plane had reached this stage.
                          format: date-time
                        proceedAt:
                          type: string
                          description: When the grace period ends. Set once the nodes have reached this stage too.
                          format: date-time
                      required:
                        - kind
                        - keys
                        - stage
                      description: The rotation that is under way.
                    rotated:
                      type: object
                      additionalProperties:
                        type: string
                      description: The last value in spec.pki.rotate that was answered, for each kind.
                    nodeRenewal:
                      type: string
                      description: A new value makes every kubelet ask for new certificates and tokens.
                    suppliedCertificates:
                      type: boolean
                      description: Whether the certificates are the user's, so that the operator may lack the keys to issue any.
                    encryption:
                      type: object
                      properties:
                        stage:
                          type: string
                          enum:
                            - ReadOnlyDeploy
                            - WritePromote
                            - Migrating
                            - Completed
                          description: How far a change of key has come.
                        writer:
                          type: string
                          description: The key that encrypts.
                        readers:
                          type: array
                          items:
                            type: string
                          description: Earlier keys that stored data may still be under.
                        staged:
                          type: string
                          description: The next key. Nothing is written with it until every API server can read it.
                        epoch:
                          type: integer
                          minimum: 0
                          description: Rises with each change of the key that encrypts.
                      required:
                        - stage
                        - writer
                        - readers
                        - epoch
                      description: The keys that the API server runs with.
                    volumes:
                      type: array
                      items:
                        type: string
                      description: The volume claim of each member of etcd. They are never made again if a quorum of them is lost.
                    etcdFounders:
                      type: integer
                      minimum: 1
                      description: How many members a new etcd starts with. Kept until their volumes are on record.
                    run:
                      type: object
                      properties:
                        mode:
                          type: string
                          enum:
                            - Stopped
                            - EtcdOnly
                            - Starting
                          description: EtcdOnly is for the backup of a sleeping cluster.
                        since:
                          type: string
                          description: When the mode began.
                          format: date-time
                        keepsNodes:
                          type: boolean
                          description: Whether nodes were left running, whose connections must not wake it.
                      required:
                        - mode
                        - since
                      description: Present while the control plane is stopped, or is starting after that.
                    restore:
                      type: object
                      properties:
                        id:
                          type: string
                          description: Tells one restore from another.
                        revisionBump:
                          type: string
                          description: How far etcd's revision is moved forward.
                        fromURL:
                          type: boolean
                          description: Whether the snapshot comes from restoreSnapshotURL, and not from the CLI.
                        completedAt:
                          type: string
                          description: When etcd first ran on the restored data.
                          format: date-time
                      required:
                        - id
                        - revisionBump
                      description: The restore that its etcd came from, or is waiting for.
                    awaitsZones:
                      type: boolean
                      description: Whether a highly available control plane still runs single replicas, for lack of zones.
                    nodePorts:
                      type: object
                      additionalProperties:
                        type: integer
                      description: The node port that each service was given.
                    router:
                      type: string
                      enum:
                        - Own
                        - Shared
                        - OpenShift
                      description: Which router carries the services that are published by Route.
                    addresses:
                      type: object
                      additionalProperties:
                        type: string
                      description: The address or host name that each load balancer or OpenShift Route last reported.
                  description: What the operator has decided and made so far. With the spec, it determines what runs.
                  x-kubernetes-map-type: atomic
              description: The state of the control plane.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: machines.hypershift.openshift.io
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    app.kubernetes.io/part-of: hypershift-ts
  annotations:
    helm.sh/resource-policy: keep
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
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: nodegroups.hypershift.openshift.io
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    app.kubernetes.io/part-of: hypershift-ts
  annotations:
    helm.sh/resource-policy: keep
spec:
  group: hypershift.openshift.io
  scope: Namespaced
  names:
    kind: NodeGroup
    listKind: NodeGroupList
    plural: nodegroups
    singular: nodegroup
  versions:
    - name: v1beta1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Min
          type: integer
          jsonPath: .spec.min
        - name: Max
          type: integer
          jsonPath: .spec.max
        - name: Replicas
          type: integer
          jsonPath: .spec.replicas
      schema:
        openAPIV3Schema:
          type: object
          description: An autoscaled NodePool, in the control plane's namespace. The operator writes its spec and the autoscaler its status, so the autoscaler needs no access to the pool.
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
                min:
                  type: integer
                  minimum: 0
                  description: The fewest nodes.
                max:
                  type: integer
                  minimum: 1
                  description: The most nodes.
                replicas:
                  type: integer
                  minimum: 0
                  description: The number that the operator keeps now.
                revision:
                  type: string
                  description: The revision that new machines boot with.
                updating:
                  type: boolean
                  description: Whether a rollout is under way, during which the pool does not shrink.
                held:
                  type: boolean
                  description: Whether the pool is paused, invalid or being deleted, and so follows no decision.
                labels:
                  type: object
                  additionalProperties:
                    type: string
                  description: Labels that every node gets.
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
              required:
                - min
                - max
                - replicas
                - revision
                - updating
                - held
                - labels
                - taints
              description: What the autoscaler may know of a pool.
            status:
              type: object
              properties:
                replicas:
                  type: integer
                  minimum: 0
                  description: The number of nodes that it wants.
                surplus:
                  type: array
                  items:
                    type: string
                  description: The Machines that are to go when the pool shrinks.
                template:
                  type: object
                  properties:
                    revision:
                      type: string
                      description: The revision that the node ran.
                    labels:
                      type: object
                      additionalProperties:
                        type: string
                      description: Its labels, but for those from the pool.
                    room:
                      type: object
                      additionalProperties:
                        type: string
                      description: What its DaemonSets left of each resource.
                  required:
                    - revision
                    - labels
                    - room
                  description: A node of the pool as last seen, by which it is grown from zero.
                lastScaleUpTime:
                  type: string
                  description: When it last added a node.
                  format: date-time
                lastScaleDownTime:
                  type: string
                  description: When it last removed one.
                  format: date-time
                lastFailureTime:
                  type: string
                  description: When it last gave up on a machine that did not join.
                  format: date-time
              description: The autoscaler's decisions, and what it remembers.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: awsendpointservices.hypershift.openshift.io
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    app.kubernetes.io/part-of: hypershift-ts
  annotations:
    helm.sh/resource-policy: keep
spec:
  group: hypershift.openshift.io
  scope: Namespaced
  names:
    kind: AWSEndpointService
    listKind: AWSEndpointServiceList
    plural: awsendpointservices
    singular: awsendpointservice
  versions:
    - name: v1beta1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Service
          type: string
          jsonPath: .status.conditions[?(@.type=="AWSEndpointServiceAvailable")].status
        - name: Endpoint
          type: string
          jsonPath: .status.conditions[?(@.type=="AWSEndpointAvailable")].status
        - name: Message
          type: string
          jsonPath: .status.conditions[?(@.type=="AWSEndpointAvailable")].message
      schema:
        openAPIV3Schema:
          type: object
          description: A PrivateLink connection from a hosted cluster's VPC to its control plane, in the control plane's namespace. The operator writes it.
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
                networkLoadBalancerName:
                  type: string
                  description: The name of a network load balancer in the management cluster's VPC.
                subnetIDs:
                  maxItems: 10
                  type: array
                  items:
                    type: string
                  description: The subnets of the hosted cluster's VPC that the endpoint is in.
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
              required:
                - networkLoadBalancerName
              description: The load balancer that is to be offered over PrivateLink.
            status:
              type: object
              properties:
                endpointServiceName:
                  type: string
                  description: The endpoint service, in the management cluster's account.
                endpointID:
                  type: string
                  description: The endpoint, in the hosted cluster's VPC.
                dnsNames:
                  type: array
                  items:
                    type: string
                  description: The records that lead to the endpoint.
                dnsZoneID:
                  type: string
                  description: The private zone that holds them.
                securityGroupID:
                  type: string
                  description: The security group of the endpoint.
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
              description: What has been made in AWS.
