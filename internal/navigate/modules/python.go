package modules

import (
	"path"
	"slices"
	"strings"

	"sindexer/internal/lazy"
	"sindexer/internal/navigate/resolve"
)

var pythonSuffixes = []string{"/__init__.py", "/__init__.pyi", ".py", ".pyi", ".pyx"}

// python resolves a module of Python. As in the language, a package with an __init__ file or a module under any root
// wins over a namespace package, which is a folder without one.
func (r *Resolver) python(q request) target {
	type key struct{ folder, module string }
	return remember(r, key{q.folder(), q.module}, func() target {
		rest := strings.TrimLeft(q.module, ".")
		name := strings.ReplaceAll(rest, ".", "/")
		if dots := len(q.module) - len(rest); dots > 0 {
			t := r.PythonModule(path.Join(q.folder(), strings.Repeat("../", dots-1), name))
			t.Unsure = t.Files == nil && t.Folder == ""
			return t
		}
		top, inner, _ := strings.Cut(name, "/")
		if top == r.tree.Name() && r.isPythonPackage(".") && !r.isPythonPackage(top) { // The tree is the package itself.
			return r.PythonModule(path.Clean(inner))
		}
		var namespace target
		isOurs := false
		for _, root := range r.pythonRoots(q.folder()) {
			t := r.PythonModule(path.Join(root, name))
			if t.Files != nil {
				// In a package, "import json" does not mean the json.py beside the importer.
				t.Unsure = inner == "" && r.isPythonPackage(root)
				return t
			} else if namespace.Folder == "" {
				namespace = t
			}
			isOurs = isOurs || r.isPythonPackage(path.Join(root, top))
		}
		if namespace.Folder != "" {
			return namespace
		}
		// The program may add to its search path as it runs.
		var files []string
		for _, p := range r.endingIn(name, pythonSuffixes) {
			if !r.isInPythonPackage(p.start) {
				files = append(files, p.file)
			}
		}
		if files == nil {
			return target{Unsure: isOurs}
		}
		return doubted(r.PythonModule(strings.TrimSuffix(Stem(Closest(q.from, files)[0]), "/__init__")))
	})
}

// PythonModule returns the package or module at a path without an extension.
func (r *Resolver) PythonModule(name string) resolve.Target {
	type key struct{ name string }
	return remember(r, key{name}, func() (t target) {
		file := r.first(name, pythonSuffixes...)
		if file == "" {
			for inside := range r.tree.Below(name) {
				if strings.HasSuffix(inside, ".py") || strings.HasSuffix(inside, ".pyi") {
					return target{Folder: name}
				}
			}
			return t
		}
		if t = found(file); r.has(file + "i") {
			t.Files = append(t.Files, file+"i")
		}
		if path.Dir(file) == name {
			t.Folder = name
		}
		return t
	})
}

func (r *Resolver) isPythonPackage(folder string) bool {
	type key struct{ folder string }
	return remember(r, key{folder}, func() bool { return r.first(folder, pythonSuffixes[:2]...) != "" })
}

// isInPythonPackage ignores the top folder, where many applications have a stray __init__.py.
func (r *Resolver) isInPythonPackage(folder string) bool {
	for above := range Upward(folder) {
		if above != "." && r.isPythonPackage(above) {
			return true
		}
		if r.first(above, pythonManifests...) != "" {
			break
		}
	}
	return false
}

// pythonRoots returns the search path for the files of a folder: the folders around it that a script or test may be
// run from, and the source folders of the repository's projects, the nearest first.
func (r *Resolver) pythonRoots(folder string) []string {
	type key struct{ folder string }
	return remember(r, key{folder}, func() (roots []string) {
		for above := range Upward(folder) {
			if roots = append(roots, r.declaredPythonRoots(above)...); !r.isInPythonPackage(above) {
				roots = append(roots, above)
				if source := path.Join(above, "src"); !r.isPythonPackage(source) {
					roots = append(roots, source)
				}
			}
		}
		// A script in a package has its own folder on the path, and that is left to the guess. Other projects are
		// usually installed beside this one.
		for _, manifest := range pythonManifests {
			for _, file := range r.tree.Named(manifest[1:]) {
				for _, root := range r.declaredPythonRoots(path.Dir(file)) {
					if !slices.Contains(roots, root) {
						roots = append(roots, root)
					}
				}
			}
		}
		return roots
	})
}

var pythonManifests = []string{"/pyproject.toml", "/setup.cfg", "/setup.py"}

// packageDir finds the source folder in setup.cfg and setup.py.
var packageDir = lazy.Regexp(`package_dir\s*=\s*(?:=\s*|\{\s*["']{2}\s*:\s*["'])([\w./-]+)`)

type setupFolder string

func readSetup(text []byte) setupFolder {
	if match := packageDir().FindSubmatch(text); match != nil {
		return setupFolder(match[1])
	}
	return ""
}

// declaredPythonRoots returns the source folders of the project in a folder, if there is one.
func (r *Resolver) declaredPythonRoots(project string) []string {
	type key struct{ project string }
	return remember(r, key{project}, func() (roots []string) {
		if r.first(project, pythonManifests...) == "" {
			return nil
		}
		tools := r.settings(path.Join(project, "pyproject.toml"))["tool"]
		for _, keys := range [][]string{
			{"setuptools", "package-dir", ""}, {"setuptools", "packages", "find", "where"}, {"maturin", "python-source"},
			{"pdm", "build", "package-dir"}, {"uv", "build-backend", "module-root"}, {"pytest", "ini_options", "pythonpath"},
			{"pytest", "pythonpath"}, {"pyright", "extraPaths"}, {"mypy", "mypy_path"},
		} {
			roots = append(roots, stringsIn(dig(tools, keys...))...)
		}
		for _, included := range listAt(tools, "poetry", "packages") {
			roots = append(roots, textAt(included, "from"))
		}
		for _, included := range stringsIn(dig(tools, "hatch", "build", "targets", "wheel", "packages")) {
			roots = append(roots, path.Dir(included))
		}
		for _, setup := range pythonManifests[1:] {
			roots = append(roots, string(load(r, path.Join(project, setup), readSetup)))
		}
		if !r.isPythonPackage(path.Join(project, "src")) {
			roots = append(roots, "src")
		}
		for i, root := range roots {
			roots[i] = path.Join(project, root)
		}
		return slices.Compact(roots)
	})
}
