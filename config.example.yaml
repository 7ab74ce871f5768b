# Sayso's settings. None is required, and the values below are the defaults.
#
# Flags win over the environment, and that over this file. A setting's variable
# is its path in capitals after SAYSO_: smtp.host is SAYSO_SMTP_HOST. Lists are
# comma-separated there. The file is the one named by --config or SAYSO_CONFIG,
# else sayso/config.yaml in the user's config directory, else in /etc.
#
# A duration is 90s, 30m, 48h, 7d, P7D or a number of seconds. A KB is 1,000 bytes.

# The address to serve on.
listen: 127.0.0.1:7297

# Where people and agents reach this server, such as https://ask.example.org or
# https://example.org/ask. Links are made from it, never from a Host header. A
# proxy must pass its path on unchanged. Default: http:// and the listen
# address (https:// with tls). Required if that is a wildcard.
base_url:

# Holds sayso.db and secret.key, which belong together. Default: sayso in the
# user's data directory, such as ~/.local/share/sayso.
data_dir:

# A PostgreSQL database in place of SQLite, which several nodes can share, such
# as postgres://sayso:PASSWORD@db.example.org/sayso?sslmode=verify-full. Give the
# URL, or a file that holds it. It needs base_url, and secret_key_file with the
# same secret on every node. data_dir is then not used. See docs/postgresql.md.
database_url:
database_url_file:

# Where secret.key is, if not in data_dir. The data is encrypted under it, so
# with the key on another disk a copy of data_dir shows nothing. A backup then
# leaves the key out: keep a copy of your own, since no other will open the data.
secret_key_file:

# The addresses or ranges of your proxies. X-Forwarded-For counts only from
# these. Without them, everybody behind a proxy shares one rate limit.
# Default: loopback if listen is a loopback address, and otherwise none. Give []
# where a tunnel passes on clients' own headers, as ssh -R does.
trusted_proxies:

# Sites whose pages may use a link's JSON, such as https://app.example.org.
allowed_origins: []

oauth:
  # Where an MCP client that signs in may have its user sent back to. "loopback"
  # is the user's own machine on any port, as command-line clients need.
  # A URI in a program's own scheme is listed whole.
  redirect_hosts: [loopback, claude.ai, chatgpt.com, vscode.dev, insiders.vscode.dev, www.cursor.com, "cursor://anysphere.cursor-mcp/oauth/callback"]
  # The hosts from which a client's metadata document is fetched, by the same
  # rules as webhooks go. With "off" or [], none is, and clients register instead.
  metadata_hosts: [claude.ai, chatgpt.com, vscode.dev, insiders.vscode.dev, cursor.com]

# Who runs this server. Pages and mails show it, and no agent can change it.
organization:
  name:
  # The path of a PNG, JPEG, WebP, GIF or SVG file. It is shown 32 pixels high.
  logo:
  # Whom people can turn to: an address, a URL or any text.
  contact:
  # Your own privacy notice, in place of the one at /privacy.
  privacy_url:

admin:
  # They are admins, who can do all in the dashboard, and get people's reports of abuse.
  emails: []
  # Further roles: see docs/roles.md. They are only in this file.
  roles:
    # - {role: admin, who: [oidc:platform]}               # a group at the provider
    # - {role: member, who: [group:hr], keys: [hr-bot]}   # sees and manages those keys' requests
    # - {role: auditor, who: [audit@example.org]}         # sees the audit log, and no content

# Single sign-on for people and admins, by OpenID Connect: see docs/signing-in.md.
oidc:
  # Such as https://login.example.org/realms/staff. Register base_url/sign-in/callback there.
  issuer:
  client_id:
  # Leave both out for a public client.
  client_secret:
  client_secret_file:
  # The claim that lists someone's groups. Default: groups
  groups_claim:
  # Scopes to ask for besides openid and email.
  scopes: []
  # true turns off the mailed sign-in links, for people and admins alike.
  only: false

# Lists of people that an agent can ask by name, without choosing who that is. Wherever a list of
# addresses is taken, group:finance is too. In the environment: SAYSO_GROUPS_FINANCE=a@example.org,b@example.org
groups:
  # finance: [kim@example.org, "Bo Lind <bo@example.org>"]

# Rules for agents' tool calls: see docs/gates.md. They are only in this file, and need smtp or a channel.
gates:
  # prod-db:
  #   keys: [coding-agent]              # the API keys, by name, that may call it
  #   approvers: [kim@example.org]
  #   policy: any
  #   expires_in: 1h
  #   max_pending: 20                   # open questions for each key
  #   command: [npx, some-mcp-server]   # or url, with headers; or neither, for hooks and REST alone
  #   env: {DATABASE_URL: {file: /etc/sayso/db-url}}
  #   rules:                            # the first that matches; a call that matches none is asked about
  #     - {tools: [list_*, describe_*], then: allow}
  #     - {tools: [refund], when: "0 < args.amount <= 50", then: allow}
  #     - {tools: [drop_*], then: deny}

# Sayso speaks plain HTTP unless it has a certificate: from two files, or by ACME.
tls:
  # PEM files: the certificate with its chain, and its key. Renewed ones are used at once.
  cert_file:
  key_file:
  # With an address here, Sayso accepts the authority's terms and gets and renews a
  # certificate for base_url's host. Port 443 of that host must lead to listen.
  acme_email:
  acme_directory: https://acme-v02.api.letsencrypt.org/directory
  # A PEM file of further authorities to trust, for the mail server, channels,
  # webhook receivers, the sign-in provider, the ACME authority and sayso doctor.
  ca_file:

# Your mail server. Without a host there is no mail, and all else works.
smtp:
  host:
  # With tls: tls, the default is 465.
  port: 587
  # starttls (required, not merely tried), tls or none.
  tls: starttls
  username:
  password:
  # A file that holds the password, in its place.
  password_file:
  # XOAUTH2 in place of a password, as Microsoft 365 wants: see docs/mail.md.
  # The username is then the mailbox that sends.
  oauth:
    token_url:
    client_id:
    client_secret:
    # A file that holds the secret, in its place.
    client_secret_file:
    # With smtp.office365.com, the default is https://outlook.office365.com/.default.
    scopes: []
  # The sender of all mail, such as "Acme <ask@example.org>". Required with a host.
  from:
  # How many connections are open at once. With Microsoft's hosts, the default is 3.
  connections: 4
  # How many mails go in a minute, or off. With Microsoft's hosts, the default is 30.
  per_minute: off

# Chat and push, beside mail or in its place: see docs/channels.md. People are found
# by their address. Each setting with _file names a file that holds its twin's value.
channels:
  slack:
    # A bot's token, with the scopes chat:write, users:read and users:read.email.
    token:
    token_file:
    # Default: https://slack.com/api
    url:
  mattermost:
    # The server, such as https://chat.example.org, and a bot's token.
    url:
    token:
    token_file:
  teams:
    # The address of a Workflows flow. It has the flow's secret in it.
    url:
    url_file:
  ntfy:
    # The server, such as https://ntfy.example.org, and a token that may write to the topics.
    url:
    token:
    token_file:
    # A topic for each person, which only they can read. In the environment:
    # SAYSO_CHANNELS_NTFY_TOPICS=kim@example.org=sayso-kim,bo@example.org=sayso-bo
    topics:
      # kim@example.org: sayso-kim
  # Your own bridge to SMS or a pager. It gets each notice as a signed webhook.
  webhook:
    url:
    # As made by: echo "whsec_$(openssl rand -base64 32)"
    secret:
    secret_file:

webhooks:
  # Webhooks go to public addresses over https. These ranges, such as
  # 10.0.0.0/8, are allowed as well, and over plain http too.
  allow_cidrs: []
  # An http, https or socks5 proxy, also for channels at public addresses.
  # HTTPS_PROXY and its like are ignored.
  proxy_url:
  # The wait after each failed attempt. One more failure is final.
  retry_schedule: [5s, 5m, 30m, 2h, 5h, 10h, 14h, 20h, 24h]

reminders:
  # The least time between two mails to one person about one request.
  min_gap: 24h
  max_per_person: 3

requests:
  # How long links last unless a request says otherwise.
  default_expiry: 7d
  # Counted from a request's creation, extensions included.
  max_expiry: 365d

retention:
  # How long a request and its answers are kept after it ends, unless it says otherwise.
  default: 30d
  max: 365d

audit:
  # How long the audit log keeps an entry: what admins did, and each approval's
  # people, decisions and verdict, which outlast the request.
  retention: 365d

# A rate such as 300/1m allows 300 at once, and 300 more in every minute. Past
# it the answer is 429 with Retry-After. Counts are kept in memory only.
limits:
  # false turns off all of these and the bot check, for a load test. The limits
  # on sizes, on approval codes and body_memory stay.
  enabled: true
  # REST and MCP calls over HTTP.
  per_key: 1200/1m
  # A page asks the server about once for each field that is filled in.
  per_link: 300/1m
  per_open_link: 1500/1m
  # All links together, from one client address. An office shares one.
  per_address: 3000/1m
  # Wrong keys, unknown links, reports, OAuth registrations and sign-in mails, from one address.
  failures: 30/1m
  # Answers without the bot check's solution, from one address to one open link.
  unsolved: 10/10m
  # Sign-in links that are asked for one email address, by anyone.
  sign_in_mails: 5/15m
  # Mail and chat messages past these show as "limit", and go later. Each key has
  # them on each channel, and apart for its forms, its approvals and its codes.
  mails_per_key: 1000/1h
  mails_per_address: 30/1h
  # Calls that wait, at once.
  waits_per_key: 1000
  # Open connections. At the limit an idle one gives way, or else one of the
  # address that has the most. Further ones queue.
  connections: 10000
  # From one address, other than a trusted proxy's. At the limit its own idle
  # ones give way. Unless it is given, it is at least twice waits_per_key.
  connections_per_address: 2500
  # All the request bodies that are on their way in. Past it, those of the caller
  # who holds the most are refused. An upload takes about 280 KB of it.
  body_memory: 90MB

# Quotas on uploaded files and saved drafts, those not yet sent included. One link's
# unsent ones take at most about half of what is left. From 80% on, Sayso warns.
uploads:
  max_per_request: 1GB
  # A key's attachments count too.
  max_per_key: 5GB

# The log goes to stderr. It holds no keys, links, answers, names or addresses.
log:
  # text or json
  format: text
  # debug, info, warn or error
  level: info

metrics:
  # Where Prometheus reads /metrics, such as 127.0.0.1:9297. It takes no key, so keep it private.
  listen: off
