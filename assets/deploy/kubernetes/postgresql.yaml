# Three Sayso nodes on your PostgreSQL. No cluster has run this file.
#
# Build and push the image, and change it and SAYSO_BASE_URL below. Make the secret, and keep a copy of secret.key:
#
#   (umask 077; sayso secret-key > secret.key; cat > database-url)    # type postgres://sayso:PASSWORD@HOST/sayso, then Ctrl+D
#   kubectl create secret generic sayso --from-file=secret.key --from-file=database-url
#
# Then point an Ingress at the Service, as docs/operating.md says of any proxy. It needs no sticky sessions.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: sayso
spec:
  replicas: 3
  selector:
    matchLabels: {app: sayso}
  template:
    metadata:
      labels: {app: sayso}
    spec:
      enableServiceLinks: false # or the Service's name would give Sayso variables such as SAYSO_PORT
      automountServiceAccountToken: false
      securityContext: {runAsNonRoot: true, runAsUser: 65532, fsGroup: 65532}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app: sayso}
      containers:
        - name: sayso
          image: registry.example.org/sayso:2
          env:
            - {name: SAYSO_BASE_URL, value: "https://ask.example.org"}
            - {name: SAYSO_DATABASE_URL_FILE, value: /run/sayso/database-url}
            - {name: SAYSO_SECRET_KEY_FILE, value: /run/sayso/secret.key}
            - {name: SAYSO_TRUSTED_PROXIES, value: "10.0.0.0/8"} # narrow this to your ingress controller's addresses
          ports:
            - {name: http, containerPort: 7297}
          volumeMounts:
            - {name: secret, mountPath: /run/sayso, readOnly: true}
            - {name: tmp, mountPath: /tmp} # a backup makes a copy of the data there
          startupProbe: # an upgrade may migrate the data first
            tcpSocket: {port: http}
            periodSeconds: 2
            failureThreshold: 900
          # It rides out half a minute without the database, in which Sayso's own 503 keeps what people have typed.
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 3
            failureThreshold: 6
          livenessProbe: # not /healthz, which would restart every pod while the database is away
            tcpSocket: {port: http}
          lifecycle:
            preStop: # so that the Service stops sending before the pod stops listening; it needs Kubernetes 1.30
              sleep: {seconds: 5}
          resources:
            requests: {cpu: 100m, memory: 128Mi}
            limits: {memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
      volumes:
        - name: secret
          secret: {secretName: sayso, defaultMode: 0440}
        - name: tmp
          emptyDir: {}
---
apiVersion: v1
kind: Service
metadata:
  name: sayso
spec:
  selector: {app: sayso}
  ports:
    - {name: http, port: 80, targetPort: http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: sayso
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: sayso}
