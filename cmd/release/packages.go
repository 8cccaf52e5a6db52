package main

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

//go:embed launcher.js
var launcher []byte

type object = map[string]any

func jsonFile(name string, value object) file {
	text, _ := json.MarshalIndent(value, "", "  ") // strings and lists always encode
	return file{name, 0o644, append(text, '\n')}
}

// node returns the platform's names in Node.js, which MCP bundles use too.
func (p platform) node() (os, arch string) {
	return strings.Replace(p.os, "windows", "win32", 1), strings.Replace(p.arch, "amd64", "x64", 1)
}

// npmPackage holds every binary. Optional packages, one for each platform, would be smaller, but installing from
// a file would then ask the registry for them by name.
func (r *release) npmPackage() (file, error) {
	members := append(slices.Clone(r.paperwork), file{"bin/sindexer.js", 0o755, launcher}, jsonFile("package.json", object{
		"name": "sindexer", "version": r.version, "description": description, "license": "MIT",
		"bin": object{"sindexer": "bin/sindexer.js"}, "engines": object{"node": ">=16"}, "os": []string{"linux", "darwin", "win32"},
	}))
	for _, b := range r.binaries {
		os, arch := b.node()
		members = append(members, under("bin/"+os+"-"+arch, b.file)...)
	}
	slices.SortFunc(members, func(a, b file) int { return strings.Compare(a.name, b.name) })
	return packTar("sindexer-"+r.version+".tgz", under("package", members...))
}

// wheelTags name the systems that run a binary. A static one needs neither glibc nor musl, and Go needs macOS 12.
var wheelTags = map[platform][]string{
	{"linux", "amd64"}:   {"manylinux_2_17_x86_64", "musllinux_1_1_x86_64"},
	{"linux", "arm64"}:   {"manylinux_2_17_aarch64", "musllinux_1_1_aarch64"},
	{"darwin", "amd64"}:  {"macosx_12_0_x86_64"},
	{"darwin", "arm64"}:  {"macosx_12_0_arm64"},
	{"windows", "amd64"}: {"win_amd64"},
}

// wheel installs the binary itself as the command, so that no Python starts before it.
func (r *release) wheel(b binary) (file, error) {
	version := strings.NewReplacer("-alpha.", "a", "-beta.", "b", "-rc.", "rc").Replace(r.version)
	base, tags := "sindexer-"+version, wheelTags[b.platform]
	metadata := fmt.Sprintf("Metadata-Version: 2.4\nName: sindexer\nVersion: %s\nSummary: %s\nLicense-Expression: MIT\n", version, description)
	for _, f := range r.paperwork {
		metadata += "License-File: " + f.name + "\n"
	}
	info := "Wheel-Version: 1.0\nGenerator: sindexer\nRoot-Is-Purelib: false\n"
	for _, tag := range tags {
		info += "Tag: py3-none-" + tag + "\n"
	}
	members := slices.Concat(under(base+".data/scripts", b.file), under(base+".dist-info/licenses", r.paperwork...),
		under(base+".dist-info", file{"METADATA", 0o644, []byte(metadata)}, file{"WHEEL", 0o644, []byte(info)}))
	record := file{name: base + ".dist-info/RECORD", mode: 0o644}
	for _, f := range members {
		sum := sha256.Sum256(f.data)
		record.data = fmt.Appendf(record.data, "%s,sha256=%s,%d\n", f.name, base64.RawURLEncoding.EncodeToString(sum[:]), len(f.data))
	}
	record.data = fmt.Appendf(record.data, "%s,,\n", record.name)
	return packZip(base+"-py3-none-"+strings.Join(tags, ".")+".whl", append(members, record))
}

// bundle is an MCP bundle, which Claude Desktop installs when it is opened.
func (r *release) bundle(b binary) (file, error) {
	os, arch := b.node()
	manifest := jsonFile("manifest.json", object{
		"manifest_version": "0.3", "name": "sindexer", "version": r.version, "description": description, "license": "MIT",
		"author": object{"name": "The sindexer maintainers"}, "tools_generated": true, "compatibility": object{"platforms": []string{os}},
		"server": object{
			"type": "binary", "entry_point": "server/" + b.name,
			"mcp_config": object{"command": "${__dirname}/server/" + b.name, "args": []string{"mcp"}},
		},
	})
	return packZip(fmt.Sprintf("sindexer-%s-%s-%s.mcpb", r.version, os, arch), slices.Concat([]file{manifest}, r.paperwork, under("server", b.file)))
}
