listen: 127.0.0.1:7297
base_url:
data_dir:
database_url:
database_url_file:
secret_key_file:
trusted_proxies:
allowed_origins: []
oauth:
  redirect_hosts: [loopback, claude.ai, chatgpt.com, vscode.dev, insiders.vscode.dev, www.cursor.com, "cursor://anysphere.cursor-mcp/oauth/callback"]
  metadata_hosts: [claude.ai, chatgpt.com, vscode.dev, insiders.vscode.dev, cursor.com]
organization:
  name:
  logo:
  contact:
  privacy_url:
admin:
  emails: []
  roles:
oidc:
  issuer:
  client_id:
  client_secret:
  client_secret_file:
  groups_claim:
  scopes: []
  only: false
groups:
gates:
tls:
  cert_file:
  key_file:
  acme_email:
  acme_directory: https://acme-v02.api.letsencrypt.org/directory
  ca_file:
smtp:
  host:
  port: 587
  tls: starttls
  username:
  password:
  password_file:
  oauth:
    token_url:
    client_id:
    client_secret:
    client_secret_file:
    scopes: []
  from:
  connections: 4
  per_minute: off
channels:
  slack:
    token:
    token_file:
    url:
  mattermost:
    url:
    token:
    token_file:
  teams:
    url:
    url_file:
  ntfy:
    url:
    token:
    token_file:
    topics:
  webhook:
    url:
    secret:
    secret_file:
webhooks:
  allow_cidrs: []
  proxy_url:
  retry_schedule: [5s, 5m, 30m, 2h, 5h, 10h, 14h, 20h, 24h]
reminders:
  min_gap: 24h
  max_per_person: 3
requests:
  default_expiry: 7d
  max_expiry: 365d
retention:
  default: 30d
  max: 365d
audit:
  retention: 365d
limits:
  enabled: true
  per_key: 1200/1m
  per_link: 300/1m
  per_open_link: 1500/1m
  per_address: 3000/1m
  failures: 30/1m
  unsolved: 10/10m
  sign_in_mails: 5/15m
  mails_per_key: 1000/1h
  mails_per_address: 30/1h
  waits_per_key: 1000
  connections: 10000
  connections_per_address: 2500
  body_memory: 90MB
uploads:
  max_per_request: 1GB
  max_per_key: 5GB
log:
  format: text
  level: info
metrics:
  listen: off
