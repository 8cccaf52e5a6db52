package modules

import (
	"bytes"
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"
)

// packageJSON is the manifest of a package for Node.
type packageJSON struct {
	Name, Source, Types, Typings, Module, Main                            string
	Exports, Imports                                                      subpaths
	Workspaces                                                            any
	Dependencies, DevDependencies, PeerDependencies, OptionalDependencies map[string]string
}

// subpaths is the value of "exports" or "imports": for each pattern, its targets in order.
type subpaths map[string][]conditional

type conditional struct {
	conditions []string
	// target is empty for a path that the package hides.
	target string
}

// UnmarshalJSON flattens the conditions, whose order matters.
func (s *subpaths) UnmarshalJSON(text []byte) error {
	if string(text) != "null" {
		*s = subpaths{}
		s.read(json.NewDecoder(bytes.NewReader(text)), ".", nil)
	}
	return nil
}

// read takes one value, which is known to be valid, from a decoder.
func (s subpaths) read(d *json.Decoder, pattern string, conditions []string) {
	token, _ := d.Token()
	if _, isGroup := token.(json.Delim); !isGroup {
		target, _ := token.(string)
		s[pattern] = append(s[pattern], conditional{conditions, target})
		return
	}
	for d.More() {
		if token == json.Delim('[') {
			s.read(d, pattern, conditions)
			continue
		}
		next, _ := d.Token()
		if key, _ := next.(string); strings.HasPrefix(key, ".") || strings.HasPrefix(key, "#") {
			s.read(d, key, conditions)
		} else {
			s.read(d, pattern, append(slices.Clip(conditions), key))
		}
	}
	_, _ = d.Token()
}

// targets returns the paths for a subpath: first those whose conditions hold, and then those for other environments.
func (s subpaths) targets(subpath string, custom []string) []string {
	key, starred, _ := matchPattern(s, subpath)
	isForeign := func(condition string) bool {
		holds := isListed("types node default", condition) || condition == "import" && !slices.Contains(custom, "require")
		return !holds && !slices.Contains(custom, condition)
	}
	var ours, foreign []string
	for _, c := range s[key] {
		switch target := strings.ReplaceAll(c.target, "*", starred); {
		case target == "":
		case slices.ContainsFunc(c.conditions, isForeign):
			foreign = append(foreign, target)
		default:
			ours = append(ours, target)
		}
	}
	return append(ours, foreign...)
}

// SplitPackage returns the package of a module's name, and the rest as a subpath such as "." or "./a".
func SplitPackage(module string) (name, subpath string) {
	name, rest, _ := strings.Cut(module, "/")
	if strings.HasPrefix(name, "@") && rest != "" {
		inner, after, _ := strings.Cut(rest, "/")
		name, rest = name+"/"+inner, after
	}
	return name, strings.TrimSuffix("./"+rest, "/")
}

func (r *Resolver) packageIn(folder string) packageJSON {
	return load(r, path.Join(folder, "package.json"), fromJSON[packageJSON])
}

// inPackage resolves a module of the importer's own package, or of another in the repository.
func (r *Resolver) inPackage(q request, module string, conditions []string) (target, bool) {
	if own, ok := r.nearest(q.folder(), "package.json"); ok && strings.HasPrefix(module, "#") {
		targets := r.packageIn(own).Imports.targets(module, conditions)
		if len(targets) == 0 {
			return target{}, false
		} else if module = targets[0]; isRelative(module) {
			return found(r.firstBuilt(own, targets)...), true
		}
	}
	name, subpath := SplitPackage(module)
	home, isLinked := r.packageNamed(q.folder(), name)
	if home == "" {
		return target{}, false
	}
	t := found(r.PackageFiles(home, subpath, conditions)...)
	t.Unsure = t.Unsure || !isLinked
	return t, true
}

// PackageFiles returns the files of a subpath of the Node package in a folder.
func (r *Resolver) PackageFiles(folder, subpath string, conditions []string) []string {
	type key struct{ folder, subpath, conditions string }
	return slices.Clone(remember(r, key{folder, subpath, strings.Join(conditions, " ")}, func() []string {
		return r.findPackageFiles(folder, subpath, conditions)
	}))
}

func (r *Resolver) findPackageFiles(folder, subpath string, conditions []string) []string {
	manifest := r.packageIn(folder)
	if files := r.firstBuilt(folder, manifest.Exports.targets(subpath, conditions)); files != nil {
		return files
	}
	if files := r.script(path.Join(folder, subpath)); files != nil {
		return files
	}
	if files := r.built(folder, subpath); files != nil && subpath != "." {
		return files
	}
	// A bundle's name need not be that of its source.
	return r.script(path.Join(folder, "src", subpath))
}

func (r *Resolver) entryOf(folder string, m packageJSON) []string {
	return r.firstBuilt(folder, []string{m.Source, m.Types, m.Typings, m.Module, m.Main})
}

// declaration returns the version of a package that the nearest manifest to name it asks for, and that manifest's folder.
func (r *Resolver) declaration(folder, name string) (version, home string) {
	for home := range Upward(folder) {
		m := r.packageIn(home)
		if version := cmp.Or(m.Dependencies[name], m.DevDependencies[name], m.OptionalDependencies[name], m.PeerDependencies[name]); version != "" {
			return version, home
		}
	}
	return "", ""
}

// packageNamed returns the folder of the repository's package that a name means in a folder, or "". It is linked
// if an installation would lead there.
func (r *Resolver) packageNamed(folder, name string) (home string, isLinked bool) {
	version, declarer := r.declaration(folder, name)
	switch protocol, rest, _ := strings.Cut(version, ":"); {
	case protocol == "file" || protocol == "link" || protocol == "portal" || protocol == "workspace" && isRelative(rest):
		if home = path.Join(declarer, rest); r.has(path.Join(home, "package.json")) {
			return home, true
		}
	case protocol == "workspace" && strings.LastIndex(rest, "@") > 0: // It goes by another name here.
		name = rest[:strings.LastIndex(rest, "@")]
	}
	var members, others []string
	for _, home := range r.packagesByName()[name] {
		switch {
		case holds(home, folder) && (version == "" || r.packageIn(home).Exports != nil):
			return home, true
		case r.isWorkspaceMember(home, folder):
			members = append(members, home+"/")
		case version == "" || strings.HasPrefix(version, "workspace:") || holds(home, folder):
			others = append(others, home+"/")
		}
	}
	if len(members) > 0 {
		others = members
	}
	if len(others) == 0 {
		return "", false
	}
	return path.Clean(Closest(folder+"/", others)[0]), len(members) > 0
}

func (r *Resolver) packagesByName() map[string][]string {
	type key struct{}
	return remember(r, key{}, func() map[string][]string {
		homes := map[string][]string{}
		for _, file := range r.tree.Named("package.json") {
			if name := r.packageIn(path.Dir(file)).Name; name != "" {
				homes[name] = append(homes[name], path.Dir(file))
			}
		}
		return homes
	})
}

// workspaceList is pnpm-workspace.yaml or lerna.json.
type workspaceList struct{ Packages []string }

func fromYAML[T any](text []byte) (parsed T) {
	_ = yaml.Unmarshal(text, &parsed)
	return parsed
}

// isWorkspaceMember reports whether a package belongs to a workspace that a folder lies in.
func (r *Resolver) isWorkspaceMember(home, folder string) bool {
	for top := range Upward(folder) {
		if !holds(top, home) {
			continue
		}
		listed := r.packageIn(top).Workspaces
		isMember := false
		for _, pattern := range slices.Concat(stringsIn(listed), stringsIn(dig(listed, "packages")),
			load(r, path.Join(top, "pnpm-workspace.yaml"), fromYAML[workspaceList]).Packages,
			load(r, path.Join(top, "lerna.json"), fromJSON[workspaceList]).Packages) {
			pattern, isExcluded := strings.CutPrefix(pattern, "!")
			if home == top || doublestar.MatchUnvalidated(path.Clean(pattern), below(top, home)) {
				isMember = !isExcluded || home == top
			}
		}
		if isMember {
			return true
		}
	}
	return false
}
