# Continuous backup of Sayso with Litestream 0.5. See docs/backup.md.
# Run Litestream as Sayso's user, and restart it every night to let Sayso empty the WAL:
#   systemctl stop litestream; sayso purge; systemctl start litestream
# The replica holds no secret.key, and cannot be read without it. Keep a copy elsewhere.

# What Sayso deletes can be restored from the replica for the retention and up to two intervals more.
snapshot:
  interval: 24h
  retention: 24h

dbs:
  - path: /var/lib/sayso/sayso.db
    # No checkpoints by Litestream: 0.5.10 can miss a commit during one, and the
    # replica then cannot be restored. With 0.5.16 or later, delete these three.
    checkpoint-interval: 0s
    min-checkpoint-page-count: 1000000000
    truncate-page-n: 0
    replica:
      # A folder on another disk. For a bucket, see https://litestream.io/reference/config/
      path: /mnt/backup/sayso
