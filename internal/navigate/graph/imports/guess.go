package imports

import (
	"path"
	"slices"
	"strings"

	"sindexer/internal/parse/lang"
)

// maxModuleBytes bounds the work on a string that is no module's name.
const maxModuleBytes = 512

func (r *Resolver) guesses(from File, i Import) (all []guess) {
	if len(i.Module) > maxModuleBytes {
		return nil
	}
	d, folder := from.Dialect, path.Dir(from.Path)
	base, parts := split(from, i.Module)
	add := func(where place, base string, parts []string) {
		all = append(all, guess{path.Join(base, path.Join(parts...)), d, where})
		if last := all[len(all)-1]; d.Family == "javascript" && strings.HasSuffix(last.path, "js") {
			all = append(all, guess{Stem(last.path), d, where}) // TypeScript names its output
		}
	}
	roots := r.roots(from)
	for _, parts := range shortened(d, parts) {
		if base != "" {
			add(exactly, base, parts)
			continue
		}
		if len(parts) == 0 {
			break
		}
		if i.Local {
			add(exactly, moduleFolder(from), parts)
			add(exactly, folder, parts)
		}
		for _, root := range roots {
			if rest, ok := root.cut(parts); ok {
				add(exactly, root.folder, rest)
				add(exactly, path.Join(root.folder, "src"), rest)
			}
		}
		for _, g := range endings(d, parts, i.Local, len(roots) > 0) {
			add(g.place, "", []string{g.path})
		}
	}
	return all
}

// split returns the parts of a module's name, and the folder that they start from if the name says so.
func split(from File, module string) (base string, parts []string) {
	d, folder := from.Dialect, path.Dir(from.Path)
	module = strings.Join(strings.Fields(module), "")
	switch {
	case module == ".", module == "..", strings.HasPrefix(module, "./"), strings.HasPrefix(module, "../"):
		if d.Name != "python" {
			return folder, []string{module}
		}
	case d.Separator == "" || strings.Contains(module, "/") || strings.HasSuffix(module, path.Ext(from.Path)) && d.Name == "php":
		return "", strings.FieldsFunc(module, func(c rune) bool { return c == '/' || c == '"' })
	}
	if rest := strings.TrimLeft(module, "."); rest != module {
		base = path.Join(folder, strings.Repeat("../", len(module)-len(rest)-1))
	}
	parts = slices.DeleteFunc(strings.Split(module, d.Separator), func(part string) bool { return part == "" || part == "*" })
	for ; d.Name == "rust" && len(parts) > 0; parts = parts[1:] {
		if base == "" && (parts[0] == "self" || parts[0] == "super") {
			base = moduleFolder(from)
		}
		switch parts[0] {
		case "crate":
			base = crateFolder(folder)
		case "super":
			base = path.Dir(base)
		case "self":
		default:
			return base, parts
		}
	}
	return base, parts
}

// moduleFolder is where the modules lie that a file declares.
func moduleFolder(from File) string {
	if from.Dialect.Name == "rust" && !IsIndex(from) {
		return Stem(from.Path)
	}
	return path.Dir(from.Path)
}

func crateFolder(folder string) string {
	if at := strings.LastIndex("/"+folder+"/", "/src/"); at >= 0 {
		return folder[:at+len("src")]
	}
	return folder
}

// shortened returns a module's name, and what is left of it without the items that it may end in.
func shortened(d *lang.Language, parts []string) [][]string {
	const mostItems = 2 // a type and its member
	all := [][]string{parts}
	for cut := 1; d.Has(lang.ImportsItems) && cut <= min(mostItems, len(parts)); cut++ {
		// Of a.b.c only a.b may be the package; a.b.C.d may lose both, and so may a path in Rust.
		if first := parts[len(parts)-cut][0]; d.Has(lang.FolderPackages) && (cut == mostItems && first >= 'a' || cut == len(parts)-1) {
			break
		}
		if d.Name == "csharp" { // it imports namespaces, and System.Text must not be taken for System
			break
		}
		all = append(all, parts[:len(parts)-cut])
	}
	return all
}

// endings returns the ends of paths that a module's name may stand for.
func endings(d *lang.Language, parts []string, local, hasManifests bool) (all []guess) {
	isAlias := parts[0] == "@" || parts[0] == "~" || strings.ContainsAny(parts[0], "$#(")
	switch {
	case isAlias:
		for len(parts) > 1 && strings.ContainsAny(parts[0], "@~$#()") {
			parts = parts[1:]
		}
		return []guess{{path: path.Join(parts...), place: anywhere}}
	case d.Name == "go" && hasManifests, d.Name == "rust":
		return []guess{{path: path.Join("vendor", path.Join(parts...))}}
	case len(parts) == 1 && d.Family == "javascript":
		return nil
	case len(parts) == 1 && !local && !d.Has(lang.RootNamespace):
		return []guess{{path: parts[0], place: underSourceRoot}}
	}
	all = append(all, guess{path: path.Join(parts...), place: anywhere})
	if d.Name == "go" && strings.Contains(parts[0], ".") { // without a manifest, the module's own name is not known
		for cut := 1; cut < len(parts); cut++ {
			all = append(all, guess{path: path.Join(parts[cut:]...)})
		}
	}
	return all
}
