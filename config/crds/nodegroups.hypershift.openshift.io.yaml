# Made by scripts/generate.ts. Change the source, not this file.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: nodegroups.hypershift.openshift.io
  labels:
    app.kubernetes.io/managed-by: hypershift-ts
    app.kubernetes.io/part-of: hypershift-ts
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
