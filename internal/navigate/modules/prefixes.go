package modules

import (
	"path"
	"slices"
	"strings"

	"sindexer/internal/parse/facts"
)

// The schemes in this file turn the start of a name into a folder, as a manifest says.

type composerJSON struct {
	Autoload    map[string]any
	AutoloadDev map[string]any `json:"autoload-dev"`
}

// php resolves a required path, or a class by the PSR-4 and PSR-0 rules of any composer.json.
func (r *Resolver) php(q request) target {
	if strings.ContainsAny(q.module, "/.") {
		if strings.HasPrefix(q.module, "/") { // It follows __DIR__ or a constant.
			q.module = "." + q.module
		}
		return r.search(q)
	}
	class := strings.TrimPrefix(q.module, `\`)
	var files []string
	for _, manifest := range r.tree.Named("composer.json") {
		if file := r.ComposerClass(path.Dir(manifest), class); file != "" && !slices.Contains(files, file) {
			files = append(files, file)
		}
	}
	return target{Files: Closest(q.from, files)}
}

// ComposerClass returns the file of a class in the Composer package in a folder, or "".
func (r *Resolver) ComposerClass(folder, class string) (file string) {
	manifest, longest := load(r, path.Join(folder, "composer.json"), fromJSON[composerJSON]), -1
	for _, rules := range []map[string]any{manifest.Autoload, manifest.AutoloadDev} {
		for _, standard := range []string{"psr-4", "psr-0"} {
			for prefix, roots := range tableAt(rules, standard) {
				rest, ok := strings.CutPrefix(class, prefix)
				if standard == "psr-0" {
					rest = class
				}
				for _, root := range stringsIn(roots) {
					if !ok || len(prefix) <= longest {
						break
					} else if at := r.first(path.Join(folder, root, strings.ReplaceAll(rest, `\`, "/")), ".php"); at != "" {
						file, longest = at, len(prefix)
					}
				}
			}
		}
	}
	return file
}

type pubspec struct{ Name string }

func (r *Resolver) dart(q request) target {
	scheme, rest, ok := strings.Cut(q.module, ":")
	if !ok {
		return found(r.first(path.Join(q.folder(), q.module), ""))
	} else if scheme != "package" {
		return target{}
	}
	name, rest, _ := strings.Cut(rest, "/")
	specs := r.tree.Named("pubspec.yaml")
	if len(specs) == 0 {
		return r.guess(q.from, "lib/"+rest, []string{""})
	}
	specs = slices.DeleteFunc(slices.Clone(specs), func(file string) bool { return load(r, file, fromYAML[pubspec]).Name != name })
	if len(specs) == 0 {
		return target{}
	}
	return found(r.first(path.Join(path.Dir(Closest(q.from, specs)[0]), "lib", rest), ""))
}

type remappings []string

func (r *Resolver) solidity(q request) target {
	for folder := range Upward(q.folder()) {
		listed := load(r, path.Join(folder, "remappings.txt"), func(text []byte) remappings { return strings.Fields(string(text)) })
		file, longest := "", 0
		for _, rule := range append(stringsIn(dig(r.settings(path.Join(folder, "foundry.toml")), "profile", "default", "remappings")), listed...) {
			prefix, to, _ := strings.Cut(rule, "=")
			if context, rest, ok := strings.Cut(prefix, ":"); ok && holds(path.Join(folder, context), q.from) {
				prefix = rest
			}
			if rest, ok := strings.CutPrefix(q.module, prefix); ok && len(prefix) > longest {
				file, longest = path.Join(folder, to, rest), len(prefix)
			}
		}
		if r.has(file) {
			return found(file)
		} else if file != "" { // The library is not checked out.
			return target{}
		}
	}
	return r.search(q)
}

func (r *Resolver) godot(q request) target {
	if q.kind == facts.Implied {
		return r.autoload(q)
	}
	rest, ok := strings.CutPrefix(q.module, "res://")
	if !ok {
		return r.search(q)
	} else if project, ok := r.nearest(q.folder(), "project.godot"); ok {
		return found(r.first(path.Join(project, rest), ""))
	}
	return r.guess(q.from, rest, []string{""})
}

// autoload resolves the name that project.godot gives to a script. One that stands for a scene or an id is in doubt.
func (r *Resolver) autoload(q request) target {
	project, ok := r.nearest(q.folder(), "project.godot")
	if !ok {
		return target{Unsure: true}
	}
	type key struct{ project string }
	settings := remember(r, key{project}, func() string {
		_, section, _ := strings.Cut(string(r.tree.Read(path.Join(project, "project.godot"))), "[autoload]")
		section, _, _ = strings.Cut(section, "\n[")
		return section
	})
	_, value, ok := strings.Cut(settings, "\n"+q.module+`="`)
	if !ok {
		return target{}
	}
	value, _, _ = strings.Cut(strings.TrimPrefix(value, "*"), `"`)
	if script, ok := strings.CutPrefix(value, "res://"); ok && path.Ext(script) == path.Ext(q.from) {
		return found(r.first(path.Join(project, script), ""))
	}
	return target{Unsure: true}
}

// swift resolves a target that lies where the package manager looks by default.
func (r *Resolver) swift(q request) target {
	name, _, _ := strings.Cut(q.module, ".")
	type key struct{ name string }
	return remember(r, key{name}, func() (t target) {
		for _, manifest := range append(slices.Clone(r.tree.Named("Package.swift")), ".") {
			for _, sources := range []string{"Sources", "Source", "src", "Tests"} {
				folder := path.Join(path.Dir(manifest), sources, name)
				for file := range r.tree.Below(folder) {
					if strings.HasSuffix(file, ".swift") {
						t.Files, t.Folder = append(t.Files, file), folder
					}
				}
				if slices.Sort(t.Files); t.Files != nil {
					return t
				}
			}
		}
		return t
	})
}
