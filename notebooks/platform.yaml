# The worked design of chapter 21, for platform 0. The cluster is invented. Try it with:
#   cfs-model explain --at-peak --lose-node platform.yaml

# The design.
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: critical}
value: 1000
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: standard}
value: 100
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: batch}
value: 10
preemptionPolicy: Never
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: critical, namespace: shop}
spec:
  hard: {requests.cpu: 4000m}
  scopeSelector:
    matchExpressions:
    - scopeName: PriorityClass
      operator: In
      values: [critical]
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: standard, namespace: shop}
spec:
  hard: {requests.cpu: 4500m}
  scopeSelector:
    matchExpressions:
    - scopeName: PriorityClass
      operator: In
      values: [standard]
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: others, namespace: shop}
spec:
  hard: {pods: "0"}
  scopeSelector:
    matchExpressions:
    - scopeName: PriorityClass
      operator: NotIn
      values: [critical, standard]
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: critical, namespace: search}
spec:
  hard: {requests.cpu: 6300m}
  scopeSelector:
    matchExpressions:
    - scopeName: PriorityClass
      operator: In
      values: [critical]
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: batch, namespace: search}
spec:
  hard: {requests.cpu: 1650m}
  scopeSelector:
    matchExpressions:
    - scopeName: PriorityClass
      operator: In
      values: [batch]
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: others, namespace: search}
spec:
  hard: {pods: "0"}
  scopeSelector:
    matchExpressions:
    - scopeName: PriorityClass
      operator: NotIn
      values: [critical, batch]
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: standard, namespace: data}
spec:
  hard: {requests.cpu: 3750m}
  scopeSelector:
    matchExpressions:
    - scopeName: PriorityClass
      operator: In
      values: [standard]
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: batch, namespace: data}
spec:
  hard: {requests.cpu: 18900m}
  scopeSelector:
    matchExpressions:
    - scopeName: PriorityClass
      operator: In
      values: [batch]
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: others, namespace: data}
spec:
  hard: {pods: "0"}
  scopeSelector:
    matchExpressions:
    - scopeName: PriorityClass
      operator: NotIn
      values: [standard, batch]
---
apiVersion: v1
kind: LimitRange
metadata: {name: defaults, namespace: search}
spec:
  limits:
  - type: Container
    defaultRequest: {cpu: 550m}
---
apiVersion: v1
kind: LimitRange
metadata: {name: defaults, namespace: data}
spec:
  limits:
  - type: Container
    defaultRequest: {cpu: 700m}
    default: {cpu: 1300m}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: checkout, namespace: shop}
spec:
  replicas: 2
  selector:
    matchLabels: {app: checkout}
  template:
    metadata:
      labels: {app: checkout}
    spec:
      containers:
      - name: app
        image: app
        resources:
          requests: {cpu: 400m}
      priorityClassName: critical
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: catalog, namespace: shop}
spec:
  replicas: 2
  selector:
    matchLabels: {app: catalog}
  template:
    metadata:
      labels: {app: catalog}
    spec:
      containers:
      - name: app
        image: app
        resources:
          requests: {cpu: 750m}
      priorityClassName: standard
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: query, namespace: search}
spec:
  replicas: 2
  selector:
    matchLabels: {app: query}
  template:
    metadata:
      labels: {app: query}
    spec:
      containers:
      - name: app
        image: app
        resources:
          requests: {cpu: 700m}
      priorityClassName: critical
  strategy:
    rollingUpdate: {maxSurge: 2, maxUnavailable: 0}
---
# What was given: the nodes, the HPAs, and the other Deployments.
apiVersion: v1
kind: Node
metadata: {name: node-1}
status:
  capacity: {cpu: '8', memory: 32Gi, pods: '110'}
  allocatable: {cpu: '8', memory: 32Gi, pods: '110'}
---
apiVersion: v1
kind: Node
metadata: {name: node-2}
status:
  capacity: {cpu: '8', memory: 32Gi, pods: '110'}
  allocatable: {cpu: '8', memory: 32Gi, pods: '110'}
---
apiVersion: v1
kind: Node
metadata: {name: node-3}
status:
  capacity: {cpu: '8', memory: 32Gi, pods: '110'}
  allocatable: {cpu: '8', memory: 32Gi, pods: '110'}
---
apiVersion: v1
kind: Node
metadata: {name: node-4}
status:
  capacity: {cpu: '8', memory: 32Gi, pods: '110'}
  allocatable: {cpu: '8', memory: 32Gi, pods: '110'}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: checkout, namespace: shop}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: checkout}
  minReplicas: 2
  maxReplicas: 9
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: catalog, namespace: shop}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: catalog}
  minReplicas: 2
  maxReplicas: 5
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: query, namespace: search}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: query}
  minReplicas: 2
  maxReplicas: 7
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: indexer, namespace: search}
spec:
  replicas: 3
  selector:
    matchLabels: {app: indexer}
  template:
    metadata:
      labels: {app: indexer}
    spec:
      containers:
      - {name: app, image: app}
      priorityClassName: batch
  strategy: {type: Recreate}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: dashboards, namespace: data}
spec:
  replicas: 4
  selector:
    matchLabels: {app: dashboards}
  template:
    metadata:
      labels: {app: dashboards}
    spec:
      containers:
      - name: app
        image: app
        resources:
          requests: {cpu: 750m}
      priorityClassName: standard
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: reports, namespace: data}
spec:
  replicas: 27
  selector:
    matchLabels: {app: reports}
  template:
    metadata:
      labels: {app: reports}
    spec:
      containers:
      - {name: app, image: app}
      priorityClassName: batch
  strategy: {type: Recreate}
