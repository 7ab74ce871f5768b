# One Sayso on SQLite. No cluster has run this file.
#
# Build and push the image, and change it and SAYSO_BASE_URL below. Then point an Ingress at the Service, as docs/operating.md says of any proxy.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: sayso
spec:
  replicas: 1 # never more: each would have data of its own
  serviceName: sayso
  selector:
    matchLabels: {app: sayso}
  template:
    metadata:
      labels: {app: sayso}
    spec:
      enableServiceLinks: false # or the Service's name would give Sayso variables such as SAYSO_PORT
      automountServiceAccountToken: false
      securityContext: {runAsNonRoot: true, runAsUser: 65532, fsGroup: 65532, fsGroupChangePolicy: OnRootMismatch}
      containers:
        - name: sayso
          image: registry.example.org/sayso:2
          env:
            - {name: SAYSO_BASE_URL, value: "https://ask.example.org"}
            - {name: SAYSO_TRUSTED_PROXIES, value: "10.0.0.0/8"} # narrow this to your ingress controller's addresses
          ports:
            - {name: http, containerPort: 7297}
          volumeMounts:
            - {name: data, mountPath: /data}
          startupProbe: # an upgrade may migrate the data first
            tcpSocket: {port: http}
            periodSeconds: 2
            failureThreshold: 900
          # Not /readyz: with a full disk, the only pod should still show its pages and keep what people have typed.
          readinessProbe:
            httpGet: {path: /healthz, port: http}
          resources:
            requests: {cpu: 100m, memory: 128Mi}
            limits: {memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce] # a block volume: SQLite's WAL does not work on NFS
        resources:
          requests: {storage: 10Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: sayso
spec:
  selector: {app: sayso}
  ports:
    - {name: http, port: 80, targetPort: http}
