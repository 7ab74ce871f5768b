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
# address. Required if that is a wildcard.
base_url:

# Holds sayso.db and secret.key, which belong together. Default: sayso in the
# user's data directory, such as ~/.local/share/sayso.
data_dir:

# Who runs this server. Pages and mails show it, and no agent can change it.
organization:
  name:
  # The path of a PNG, JPEG, WebP, GIF or SVG file. It is shown 32 pixels high.
  logo:
  # Whom people can turn to: an address, a URL or any text.
  contact:

tls:
  # A PEM file of further authorities to trust, for the mail server and webhook receivers.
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
  # The sender of all mail, such as "Acme <ask@example.org>". Required with a host.
  from:

webhooks:
  # Webhooks go to public addresses over https. These ranges, such as
  # 10.0.0.0/8, are allowed as well, and over plain http too.
  allow_cidrs: []
  # An http, https or socks5 proxy. HTTPS_PROXY and its like are ignored.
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

# Quotas on uploaded files, those not yet sent with an answer included.
uploads:
  max_per_request: 1GB
  max_per_key: 5GB

# The log goes to stderr. It holds no keys, links, answers, names or addresses.
log:
  # text or json
  format: text
  # debug, info, warn or error
  level: info
