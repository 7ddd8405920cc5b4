# Made by scripts/generate.ts. Change the source, not this file.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: awsendpointservices.hypershift.openshift.io
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    app.kubernetes.io/part-of: hypershift-ts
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
