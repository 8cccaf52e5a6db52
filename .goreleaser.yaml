# Run by 'go run ./cmd/release', which writes the notices first and adds the packages that GoReleaser lacks.
version: 2
project_name: sindexer
dist: dist/work

snapshot:
  version_template: "{{ .Env.RELEASE_VERSION }}"

builds:
  - &build
    id: plain
    main: ./cmd/sindexer
    targets: [linux_amd64_v1, linux_arm64_v8.0, darwin_amd64_v1, darwin_arm64_v8.0, windows_amd64_v1]
    env: [CGO_ENABLED=0, GOFLAGS=-mod=readonly, GOWORK=off, GOEXPERIMENT=]
    flags: [-trimpath, -buildvcs=false]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
  - <<: *build
    id: model
    tags: [withmodel]
    skip: '{{ ne .Env.RELEASE_WITH_MODEL "true" }}'

# The names are those of the Rust sindexer's archives, so that scripts that fetch those need only a new address.
archives:
  - &archives
    id: plain
    ids: [plain]
    name_template: &archive >-
      sindexer-v{{ .Version }}-{{ if eq .Arch "amd64" }}x86_64{{ else }}aarch64{{ end }}-
      {{- if eq .Os "linux" }}unknown-linux-gnu{{ else if eq .Os "darwin" }}apple-darwin{{ else }}pc-windows-msvc{{ end }}
    wrap_in_directory: *archive
    format_overrides:
      - goos: windows
        formats: [zip]
    # One fixed time and owner make the bytes reproducible.
    builds_info: { owner: root, group: root, mode: 0755, mtime: &stamp "2000-01-01T00:00:00Z" }
    files:
      - { src: LICENSE, info: &plain { owner: root, group: root, mode: 0644, mtime: *stamp } }
      - { src: README.md, info: *plain }
      - { src: CHANGELOG.md, info: *plain }
      - { src: "docs/*", info: *plain }
      - { src: dist/THIRD-PARTY-NOTICES.txt, strip_parent: true, info: *plain }
  - <<: *archives
    id: model
    ids: [model]
    name_template: &model "sindexer_with_model-v{{ .Version }}-{{ .Os }}-{{ .Arch }}"
    wrap_in_directory: *model

nfpms:
  - ids: [plain]
    formats: [deb, rpm]
    file_name_template: "{{ .ConventionalFileName }}"
    description: &description "{{ .Env.RELEASE_DESCRIPTION }}"
    maintainer: The sindexer maintainers
    license: MIT
    section: devel
    mtime: *stamp
    rpm:
      buildhost: release
    contents:
      - { src: LICENSE, dst: /usr/share/doc/sindexer/copyright }
      - { src: dist/THIRD-PARTY-NOTICES.txt, dst: /usr/share/doc/sindexer/THIRD-PARTY-NOTICES.txt }
      - { src: README.md, dst: /usr/share/doc/sindexer/README.md }
      - { src: "docs/*", dst: /usr/share/doc/sindexer/docs }

brews:
  - ids: [plain]
    description: *description
    license: MIT
    homepage: "{{ .Env.RELEASE_URL }}"
    url_template: &url "{{ .Env.RELEASE_URL }}/{{ .ArtifactName }}"
    repository: { owner: unpublished, name: unpublished }
    skip_upload: true
    extra_install: generate_completions_from_executable(bin/"sindexer", "completion")
    test: system bin/"sindexer", "--version"

scoops:
  - ids: [plain]
    description: *description
    license: MIT
    homepage: "{{ .Env.RELEASE_URL }}"
    url_template: *url
    repository: { owner: unpublished, name: unpublished }
    skip_upload: true

checksum:
  disable: true
changelog:
  disable: true
