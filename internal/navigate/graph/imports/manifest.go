package imports

import (
	"bytes"
	"encoding/json"
	"path"
	"slices"
	"strings"
)

// root is a package that a manifest names, and its folder.
type root struct {
	name   []string
	folder string
}

// cut returns what follows the package's name in the parts of a module's name.
func (r root) cut(parts []string) ([]string, bool) {
	if len(parts) < len(r.name) || !slices.Equal(parts[:len(r.name)], r.name) {
		return nil, false
	}
	return parts[len(r.name):], true
}

// roots returns the repository's packages in a file's language, those with the longest names first.
func (r *Resolver) roots(from File) []root {
	family := from.Dialect.Family
	roots, ok := r.packages[family]
	manifest, nameIn := manifestOf(family)
	if ok || manifest == "" {
		return roots
	}
	for _, file := range r.tree.Named(manifest) {
		if path.Base(file.Path) != manifest {
			continue
		}
		switch name := nameIn(r.tree.Read(file.Path)); {
		case name == "std" && family == "go": // the standard library's packages go without it
			roots = append(roots, root{nil, path.Dir(file.Path)})
		case name != "":
			roots = append(roots, root{strings.Split(name, "/"), path.Dir(file.Path)})
		}
	}
	slices.SortFunc(roots, func(a, b root) int {
		if longer := len(b.name) - len(a.name); longer != 0 {
			return longer
		}
		return strings.Compare(a.folder, b.folder)
	})
	r.packages[family] = roots
	return roots
}

// manifestOf returns the name of a family's manifests, and a function that finds the package's name in one.
func manifestOf(family string) (string, func([]byte) string) {
	switch family {
	case "go":
		return "go.mod", func(text []byte) string { return setting(text, "module") }
	case "rust":
		return "Cargo.toml", func(text []byte) string {
			_, section, _ := bytes.Cut(text, []byte("[package]"))
			return strings.ReplaceAll(setting(section, "name"), "-", "_")
		}
	case "javascript":
		return "package.json", func(text []byte) string {
			var manifest struct{ Name string }
			_ = json.Unmarshal(text, &manifest) // a broken one names nothing
			return manifest.Name
		}
	}
	return "", nil
}

// setting returns the word after a key on the first line that starts with it.
func setting(text []byte, key string) string {
	for line := range bytes.Lines(text) {
		words := bytes.FieldsFunc(line, func(c rune) bool { return c <= ' ' || strings.ContainsRune(`="'`, c) })
		if len(words) > 1 && string(words[0]) == key {
			return string(words[1])
		}
	}
	return ""
}

// PackageNames returns the names of the packages whose own module a file may be.
func (r *Resolver) PackageNames(file File) (names []string) {
	for _, root := range r.roots(file) {
		if folder := path.Dir(file.Path); len(root.name) > 0 && (folder == root.folder || folder == path.Join(root.folder, "src")) {
			names = append(names, strings.Join(root.name, "/"))
		}
	}
	return names
}
