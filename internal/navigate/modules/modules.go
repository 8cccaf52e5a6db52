// Package modules finds the files that an import means, by the rules of its language and the repository's manifests.
//
// A language names its scheme in [lang.Modules], and each scheme is one function here. All that they learn comes from
// a [Tree], so no manifest can lead them outside it.
package modules

import (
	"iter"
	"path"
	"slices"
	"strings"

	"sindexer/internal/navigate/resolve"
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/lang"
)

// Tree is a set of files. Paths are relative to its top, which is ".".
type Tree interface {
	// Name is that of the top folder.
	Name() string
	// Hash identifies a file's content, and says whether the file is there.
	Hash(file string) (uint64, bool)
	// Read returns a file's text, valid until the next call, or nil.
	Read(file string) []byte
	// Below yields the files at any depth in a folder.
	Below(folder string) iter.Seq[string]
	// Named returns, in order, the files that have a name.
	Named(name string) []string
	// Language returns that of a file.
	Language(file string) *lang.Language
}

type target = resolve.Target

// Resolver resolves the imports of one state of a tree. It is for one goroutine.
type Resolver struct {
	tree Tree
	// known holds what has been worked out for this state; see [remember].
	known map[any]any
	// declared is the like for what depends on the facts that a call sees.
	declared map[any]any
	searched map[searchKey][]projectFile
	// The file whose import was resolved last.
	from     string
	language *lang.Language
}

// New returns the resolver of a tree.
func New(tree Tree) *Resolver {
	return &Resolver{tree: tree, known: map[any]any{}, declared: map[any]any{}, searched: map[searchKey][]projectFile{}}
}

// request is an import, and the file that has it.
type request struct {
	from     string
	language *lang.Language
	module   string
	kind     facts.ImportKind
}

// folder is path.Dir for a path that is clean.
func (q request) folder() string {
	if end := strings.LastIndexByte(q.from, '/'); end > 0 {
		return q.from[:end]
	}
	return path.Dir(q.from)
}

// maxModuleBytes bounds the work on a string that is no module's name.
const maxModuleBytes = 512

// Resolve returns what an import of a file leads to. The result may be shared, and must not be changed.
func (r *Resolver) Resolve(from string, i facts.Import) resolve.Target {
	if r.language == nil || from != r.from {
		r.from, r.language = from, r.tree.Language(from)
	}
	return r.ResolveAs(r.language, from, i)
}

// ResolveAs is Resolve for a caller that knows the file's language.
func (r *Resolver) ResolveAs(language *lang.Language, from string, i facts.Import) resolve.Target {
	if i.Path == "" || len(i.Path) > maxModuleBytes {
		return target{}
	}
	q := request{from, language, i.Path, i.Kind}
	switch language.Modules.Scheme {
	case lang.Node:
		return r.node(q)
	case lang.PythonPath:
		return r.python(q)
	case lang.GoModules:
		return r.goPackage(q)
	case lang.Cargo:
		return r.rust(q)
	case lang.Namespaces: // Only the files' facts can tell, unless a script is named by its path.
		if !strings.Contains(q.module, "/") {
			return target{}
		}
	case lang.Composer:
		return r.php(q)
	case lang.Pub:
		return r.dart(q)
	case lang.Remappings:
		return r.solidity(q)
	case lang.Godot:
		return r.godot(q)
	case lang.SwiftTargets:
		return r.swift(q)
	case lang.Folders:
		return r.relativeFolder(q)
	}
	return r.search(q)
}

// remember returns what compute gives, which it calls once for a key. The key's type says what is asked. A question
// that leads back to itself gets the zero value.
func remember[K comparable, V any](r *Resolver, key K, compute func() V) V {
	return rememberIn(r.known, key, compute)
}

func rememberIn[K comparable, V any](answers map[any]any, key K, compute func() V) V {
	known, ok := answers[key]
	if !ok {
		answers[key] = *new(V)
		known = compute()
		answers[key] = known
	}
	return known.(V)
}

func (r *Resolver) has(file string) bool {
	_, ok := r.tree.Hash(file)
	return ok
}

// first returns the first file that is there of those that a path gives with some suffixes, or "".
func (r *Resolver) first(stem string, suffixes ...string) string {
	for _, suffix := range suffixes {
		if file := path.Clean(stem + suffix); r.has(file) {
			return file
		}
	}
	return ""
}

// nearest returns the folder, at or above a given one, that has a file of some name.
func (r *Resolver) nearest(folder, name string) (string, bool) {
	type key struct{ folder, name string }
	found := remember(r, key{folder, name}, func() string {
		for above := range Upward(folder) {
			if r.has(path.Join(above, name)) {
				return above
			}
		}
		return ""
	})
	return found, found != ""
}

// filesIn returns, in order, the files of a folder itself that have an extension.
func (r *Resolver) filesIn(folder, extension string) []string {
	type key struct{ folder, extension string }
	return remember(r, key{folder, extension}, func() (files []string) {
		for file := range r.tree.Below(folder) {
			if strings.HasSuffix(file, extension) && path.Dir(file) == folder {
				files = append(files, file)
			}
		}
		slices.Sort(files)
		return files
	})
}

// found is the target of an import that must be in the repository: one without files is in doubt.
func found(files ...string) target {
	files = slices.DeleteFunc(files, func(file string) bool { return file == "" })
	return target{Files: files, Unsure: len(files) == 0}
}

func doubted(t target) target {
	t.Unsure = true
	return t
}

// Upward yields a folder and those above it.
func Upward(folder string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(folder) && folder != path.Dir(folder) {
			folder = path.Dir(folder)
		}
	}
}

// holds reports whether a path is a folder or lies in it.
func holds(folder, file string) bool {
	return folder == "." || strings.HasPrefix(file, folder) && (len(file) == len(folder) || file[len(folder)] == '/')
}

// below returns a path that a folder holds as seen from that folder.
func below(folder, file string) string {
	if folder == "." {
		return file
	}
	return strings.TrimPrefix(file[len(folder):], "/")
}

func isRelative(module string) bool {
	return module == "." || module == ".." || strings.HasPrefix(module, "./") || strings.HasPrefix(module, "../")
}

// Stem returns a path without its extension.
func Stem(file string) string {
	stem := strings.TrimSuffix(file, path.Ext(file))
	if IsDeclarations(file) {
		stem = strings.TrimSuffix(stem, ".d")
	}
	if stem == "" {
		return file
	}
	return stem
}

// SharedFolders counts the leading folders that two paths have in common.
func SharedFolders(a, b string) (shared int) {
	for i := 0; i < min(len(a), len(b)) && a[i] == b[i]; i++ {
		if a[i] == '/' {
			shared++
		}
	}
	return shared
}

// Closest returns the files that share most folders with a given one.
func Closest(from string, files []string) (best []string) {
	most := 0
	for _, file := range files {
		if shared := SharedFolders(from, file); shared > most {
			most, best = shared, []string{file}
		} else if shared == most {
			best = append(best, file)
		}
	}
	return best
}
