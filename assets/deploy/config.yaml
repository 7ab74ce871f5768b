# Sayso's settings. /usr/share/sayso/config.example.yaml explains them all.
# After a change: sudo systemctl restart sayso, then sudo sayso doctor

# Where people and agents reach this server. Until it is set, links open only on this machine.
#base_url: https://ask.example.org

listen: 127.0.0.1:7297
data_dir: /var/lib/sayso

# nginx or Caddy on this machine is trusted as it is. Their configurations are in /usr/share/sayso.
# A proxy on another machine must be named:
#trusted_proxies: [10.0.0.2]

#organization:
#  name: Acme
#  contact: it@example.org

# For invitations, reminders and approval codes.
#smtp:
#  host: smtp.example.org
#  username: ask@example.org
#  password: secret
#  from: Acme <ask@example.org>

#admin:
#  emails: [you@example.org]
