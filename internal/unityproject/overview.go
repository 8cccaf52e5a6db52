package unityproject

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// versionFile marks the root of a Unity project.
const versionFile = "ProjectSettings/ProjectVersion.txt"

// Fact is a titled list about a project. Its items come from the project's files.
type Fact struct {
	Title string
	Items []string
}

// Overview returns the version, packages, build scenes and assemblies of the project in or below a folder,
// or the folders of several. The folder is "" or ends with a slash.
func (p *Project) Overview(folder string) []Fact {
	var roots []string
	for at := range p.Corpus.Each(p.Corpus.LookupTitle("projectversion"), 0) {
		root, ok := strings.CutSuffix(p.File(at).Path, versionFile)
		if ok && strings.HasPrefix(root, folder) && (root == "" || strings.HasSuffix(root, "/")) {
			roots = append(roots, p.relative(root))
		}
	}
	switch slices.Sort(roots); {
	case len(roots) == 0:
		return nil
	case p.Prefix+roots[0] == folder:
		return p.facts(folder)
	case len(roots) == 1:
		return append([]Fact{{"Unity project", roots}}, p.facts(p.Prefix+roots[0])...)
	}
	return []Fact{{"Unity projects", roots}}
}

func (p *Project) facts(folder string) []Fact {
	facts := []Fact{
		{"Unity version", valuesOf("m_EditorVersion", p.read(folder+versionFile))},
		{"packages", packages(p.read(folder + "Packages/manifest.json"))},
		{"build scenes", buildScenes(p.read(folder + "ProjectSettings/EditorBuildSettings.asset"))},
		{"assemblies", nil},
	}
	for _, a := range p.assemblyGraph().all {
		if a.Name != "" && strings.HasPrefix(a.path, folder) {
			facts[len(facts)-1].Items = append(facts[len(facts)-1].Items, a.Name)
		}
	}
	return slices.DeleteFunc(facts, func(f Fact) bool { return len(f.Items) == 0 })
}

// valuesOf returns the value of each "key: value" in a text.
func valuesOf(key string, text []byte) (values []string) {
	for line := range bytes.Lines(text) {
		if value, ok := bytes.CutPrefix(bytes.TrimLeft(line, " -"), []byte(key+":")); ok {
			values = append(values, string(bytes.TrimSpace(value)))
		}
	}
	return values
}

// packages only counts the engine's own modules, of which every project has some thirty.
func packages(manifest []byte) (items []string) {
	var parsed struct {
		Dependencies map[string]string `json:"dependencies"`
	}
	if json.Unmarshal(manifest, &parsed) != nil && manifest != nil {
		return []string{"(the manifest is not valid)"}
	}
	for _, name := range slices.Sorted(maps.Keys(parsed.Dependencies)) {
		if version := parsed.Dependencies[name]; strings.Contains(version, ":") { // a URL, which may hold a token
			items = append(items, name)
		} else if !strings.HasPrefix(name, "com.unity.modules.") {
			items = append(items, name+"@"+version)
		}
	}
	if modules := len(parsed.Dependencies) - len(items); modules > 0 {
		items = append(items, fmt.Sprintf("%d built-in modules", modules))
	}
	return items
}

func buildScenes(settings []byte) []string {
	scenes := valuesOf("path", settings)
	for i, enabled := range valuesOf("enabled", settings) {
		if enabled == "0" && i < len(scenes) {
			scenes[i] += " (disabled)"
		}
	}
	return scenes
}
