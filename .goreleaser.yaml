# goreleaser release --clean, on a tag; add --snapshot for any other commit. It writes dist/ and uploads nothing.
version: 2
project_name: sayso

builds:
  - env: [CGO_ENABLED=0]
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64]
    flags: [-trimpath]
    ldflags: ["-s -w -X sayso/app.version=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    wrap_in_directory: true
    builds_info: &root { owner: root, group: root, mtime: "{{ .CommitDate }}" }
    files:
      - { src: LICENSE, info: *root }
      - { src: README.md, info: *root }
      - { src: CHANGELOG.md, info: *root }
      - { src: config.example.yaml, info: *root }
      - { src: docs, info: *root }
      - { src: assets/deploy/*.service, dst: deploy, strip_parent: true, info: *root }
      - { src: assets/deploy/nginx.conf, dst: deploy/nginx.conf, info: *root }
      - { src: assets/deploy/Caddyfile, dst: deploy/Caddyfile, info: *root }
      - { src: assets/deploy/litestream.yml, dst: deploy/litestream.yml, info: *root }
      - { src: assets/deploy/kubernetes/*.yaml, dst: deploy/kubernetes, strip_parent: true, info: *root }

nfpms:
  - formats: [deb]
    file_name_template: "{{ .ConventionalFileName }}"
    maintainer: The Sayso authors
    section: web
    license: MIT
    mtime: "{{ .CommitDate }}"
    description: |-
      forms and approvals that an AI agent sends to people by link
      An agent describes a form or an approval and gets a link. A person answers
      on a phone with no account, and the agent gets validated JSON.
    dependencies: [ca-certificates, passwd]
    contents:
      - { src: assets/deploy/sayso.service, dst: /usr/lib/systemd/system/sayso.service }
      - src: assets/deploy/config.yaml
        dst: /etc/sayso/config.yaml
        type: config|noreplace
        file_info: { mode: 0640 } # it may come to hold the mail server's password
      - { src: config.example.yaml, dst: /usr/share/sayso/config.example.yaml }
      - { src: assets/deploy/nginx.conf, dst: /usr/share/sayso/nginx.conf }
      - { src: assets/deploy/Caddyfile, dst: /usr/share/sayso/Caddyfile }
      - { src: assets/deploy/litestream.yml, dst: /usr/share/sayso/litestream.yml }
      - { src: LICENSE, dst: /usr/share/doc/sayso/copyright }
      - { src: README.md, dst: /usr/share/doc/sayso/README.md }
      - { src: docs, dst: /usr/share/doc/sayso/docs, type: tree }
    scripts:
      postinstall: assets/deploy/deb/postinst
      preremove: assets/deploy/deb/prerm
      postremove: assets/deploy/deb/postrm

checksum:
  name_template: checksums.txt

snapshot:
  version_template: "{{ .Version }}-dev.{{ .ShortCommit }}"

changelog:
  disable: true

release:
  disable: true
