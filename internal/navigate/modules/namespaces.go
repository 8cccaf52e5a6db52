package modules

import (
	"bytes"
	"path"
	"slices"
	"strings"
	"unicode"

	"sindexer/internal/navigate/resolve"
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/symbol"
)

func isNotInName(c rune) bool {
	return c != '_' && c != '$' && !unicode.IsLetter(c) && !unicode.IsDigit(c)
}

// isOutermost reports whether a definition lies in nothing but namespaces.
func isOutermost(f *facts.File, d *facts.Definition) bool {
	return d.Owner == 0 && (d.Parent == facts.TopLevel || f.Definitions[d.Parent].Kind == symbol.Module)
}

// namespaceOf returns the namespace in which an outermost definition lies.
func namespaceOf(f *facts.File, d *facts.Definition) facts.Name {
	list := f.Package
	if d.Parent != facts.TopLevel && f.Expr(f.Expr(f.Definitions[d.Parent].Type).A).Op == facts.Namespace {
		list = f.Definitions[d.Parent].Type
	}
	return f.Expr(f.Expr(list).A).Name
}

// declaring returns the files of a namespace, or of the type or function in one that a name is or lies in. It goes by
// what files declare, and so holds for any number of source roots.
func (r *Resolver) declaring(x Index, language *lang.Language, from, module string) target {
	type key struct{ family, module string }
	t := rememberIn(r.declared, key{language.Family, module}, func() target {
		parts := strings.FieldsFunc(module, isNotInName)
		if len(parts) > 1 && parts[len(parts)-1] == "_" {
			parts = parts[:len(parts)-1]
		}
		namespaces := []facts.Name{0}
		for i, part := range parts {
			namespaces = append(namespaces, namespaces[i].Join(facts.Named(part)))
		}
		for i := len(parts) - 1; i >= 0; i-- {
			name := facts.Named(parts[i])
			if files := filesWith(x, language, facts.Defines.Of(name), namespaces[i], name); files != nil {
				return target{Files: files}
			}
		}
		if files := filesWith(x, language, facts.Opens.Of(namespaces[len(parts)]), namespaces[len(parts)], 0); files != nil {
			return target{Files: files, Folder: module}
		}
		return target{Files: r.definingModule(x, language, module, parts)}
	})
	// Several modules or source sets may each have a class of one name. A type's parts or a function's overloads are all meant.
	if t.Folder == "" && len(t.Files) > 1 && !slices.ContainsFunc(t.Files, func(file string) bool { return path.Base(file) != path.Base(t.Files[0]) }) {
		t.Files = Closest(from, t.Files)
		t.Unsure = len(t.Files) > 1
	}
	t.Folder = ""
	return t
}

// filesWith returns those files with a key that define a name, or anything if it is zero, directly in a namespace.
func filesWith(x Index, language *lang.Language, key facts.Key, namespace, name facts.Name) (files []string) {
	for _, file := range x.Files(key) {
		if x.Language(file).Family != language.Family || !x.Language(file).HasGrammar() {
			continue
		}
		f := x.Facts(file)
		for i := range f.Definitions {
			d := &f.Definitions[i]
			if (name == 0 || d.Name == name) && d.Kind != symbol.Module && isOutermost(f, d) && namespaceOf(f, d) == namespace && (namespace != 0 || d.Kind.IsType()) {
				files = append(files, x.Path(file))
				break
			}
		}
	}
	return files
}

// definingModule is for the files without a grammar, whose facts hold no namespaces. It finds a definition whose line
// spells the whole name, or whose file lies where the name says.
func (r *Resolver) definingModule(x Index, language *lang.Language, module string, parts []string) (files []string) {
	if len(parts) == 0 {
		return nil
	}
	name := facts.Named(parts[len(parts)-1])
	for _, file := range x.Files(facts.Defines.Of(name)) {
		if x.Language(file).Family != language.Family || x.Language(file).HasGrammar() {
			continue
		}
		if len(parts) > 1 && strings.HasSuffix("/"+Stem(x.Path(file)), "/"+strings.Join(parts, "/")) || r.spells(x, file, name, module) {
			files = append(files, x.Path(file))
		}
	}
	return files
}

func (r *Resolver) spells(x Index, file resolve.FileID, name facts.Name, module string) bool {
	f := x.Facts(file)
	for i := range f.DefinitionsOf(name) {
		number := uint32(0)
		for line := range bytes.Lines(r.tree.Read(x.Path(file))) {
			if number++; number == f.Definitions[i].Line && f.Definitions[i].Kind == symbol.Module {
				return slices.Contains(strings.FieldsFunc(string(line), func(c rune) bool { return c != '.' && isNotInName(c) }), module)
			}
		}
	}
	return false
}

// addNamespaceClues adds the last word of each namespace that a file declares. Facts hold only the hash of the whole.
func (r *Resolver) addNamespaceClues(c *clues, x Index, path string) {
	file, ok := x.Find(path)
	if !ok {
		return
	}
	const headBytes = 16 << 10 // A file's package stands before its code.
	f, text := x.Facts(file), r.tree.Read(path)
	list := f.Expr(f.Package)
	for word := range bytes.FieldsFuncSeq(text[:min(len(text), headBytes)], isNotInName) {
		if f.Expr(f.Expr(list.B).A).Name.Join(facts.NameOf(word)) == f.Expr(list.A).Name {
			c.addWord(string(word))
			return
		}
	}
}
