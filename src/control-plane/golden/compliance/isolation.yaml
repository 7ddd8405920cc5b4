apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: same-namespace
spec:
  podSelector:
    matchExpressions:
      - key: hypershift.openshift.io/control-plane-component
        operator: NotIn
        values:
          - etcd
  policyTypes:
    - Ingress
  ingress:
    - from:
        - podSelector: {}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: hypershift
        - namespaceSelector:
            matchLabels:
              network.openshift.io/policy-group: monitoring
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: need-management-kas-access
spec:
  podSelector:
    matchExpressions:
      - key: hypershift.openshift.io/need-management-kas-access
        operator: Exists
      - key: hypershift.openshift.io/control-plane-component
        operator: DoesNotExist
  policyTypes:
    - Egress
  egress:
    - ports:
        - protocol: TCP
          port: 443
        - protocol: TCP
          port: 6443
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: etcd
spec:
  podSelector:
    matchLabels:
      hypershift.openshift.io/control-plane-component: etcd
  policyTypes:
    - Ingress
  ingress:
    - from:
        - podSelector:
            matchLabels:
              hypershift.openshift.io/control-plane-component: kube-apiserver
        - podSelector:
            matchLabels:
              hypershift.openshift.io/control-plane-component: etcd
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: hypershift
      ports:
        - protocol: TCP
          port: 2379
        - protocol: TCP
          port: 2382
    - from:
        - podSelector:
            matchLabels:
              hypershift.openshift.io/control-plane-component: etcd
      ports:
        - protocol: TCP
          port: 2380
    - from:
        - namespaceSelector:
            matchLabels:
              network.openshift.io/policy-group: monitoring
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: hypershift
      ports:
        - protocol: TCP
          port: 2381
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: published-kube-apiserver
spec:
  podSelector:
    matchLabels:
      hypershift.openshift.io/control-plane-component: kube-apiserver
  policyTypes:
    - Ingress
  ingress:
    - ports:
        - protocol: TCP
          port: 6443
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: published-konnectivity-server
spec:
  podSelector:
    matchLabels:
      hypershift.openshift.io/control-plane-component: kube-apiserver
  policyTypes:
    - Ingress
  ingress:
    - ports:
        - protocol: TCP
          port: 8091
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: published-ignition-server
spec:
  podSelector:
    matchLabels:
      hypershift.openshift.io/control-plane-component: ignition-server
  policyTypes:
    - Ingress
  ingress:
    - ports:
        - protocol: TCP
          port: 9090
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: published-oauth-openshift
spec:
  podSelector:
    matchLabels:
      hypershift.openshift.io/control-plane-component: oauth-openshift
  policyTypes:
    - Ingress
  ingress:
    - ports:
        - protocol: TCP
          port: 6443
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: baseline
spec:
  podSelector: {}
  policyTypes:
    - Ingress
    - Egress
  ingress: []
  egress:
    - to:
        - podSelector: {}
    - ports:
        - protocol: UDP
          port: 53
        - protocol: TCP
          port: 53
        - protocol: UDP
          port: 1053
        - protocol: TCP
          port: 1053
        - protocol: UDP
          port: 5353
        - protocol: TCP
          port: 5353
        - protocol: UDP
          port: 8053
        - protocol: TCP
          port: 8053
