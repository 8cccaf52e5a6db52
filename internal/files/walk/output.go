package walk

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// An outputRule describes a folder that a tool fills with dependencies or with what it builds. A name is never
// enough, since projects also keep source in folders called "target" or "build". Every field that is set must hold.
type outputRule struct {
	// names are what the folder may be called.
	names []string
	// beside are files of which one must stand next to the folder, or in a folder next to it.
	beside []string
	// holds are patterns of which one must match a name in the folder.
	holds []string
	// only are patterns that must between them match every name in the folder that is not hidden.
	only []string
	// packages is a file that one of the folder's first subfolders must hold.
	packages string
}

var (
	pythonManifests = []string{"setup.py", "pyproject.toml"}
	gradleManifests = []string{"build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"}
)

var outputRules = []outputRule{
	{names: []string{"node_modules"}, beside: []string{"package.json"}},
	{names: []string{"node_modules"}, holds: []string{".package-lock.json", ".modules.yaml", ".yarn-*", ".pnpm", ".bin"}},
	{names: []string{"node_modules"}, packages: "package.json"},
	{names: []string{"target"}, beside: []string{"Cargo.toml", "pom.xml", "build.sbt", "project.clj", "dbt_project.yml"}},
	{names: []string{"target"}, holds: []string{"scala-[23].*"}},
	{names: []string{"dist"}, beside: append([]string{"package.json"}, pythonManifests...)},
	{names: []string{"build"}, beside: append([]string{"pubspec.yaml"}, gradleManifests...)},
	// Projects in these two languages often keep their build scripts in "build".
	{names: []string{"build"}, beside: pythonManifests, holds: []string{"lib", "lib.*-*", "bdist.*"}},
	{names: []string{"build"}, beside: []string{"package.json"}, holds: []string{"index.html", "*.js.map", "*.tsbuildinfo"}},
	{names: []string{"obj"}, holds: []string{"project.assets.json"}},
	{names: []string{"__pycache__"}, only: []string{"*.py[co]", "*.pyc.*", "*.nb[ci]"}},
	{names: []string{"logs"}, only: []string{"*.log", "*.log.*"}},
	{names: []string{"Library", "Temp", "Logs", "obj", "UserSettings"}, beside: []string{"ProjectSettings/ProjectVersion.txt"}},
}

// outputMarks are files that a tool leaves in a folder of any name that it has made.
var outputMarks = []string{"CACHEDIR.TAG", "pyvenv.cfg", "conda-meta", "meson-private", "CMakeCache.txt"}

// cmakeSource tells a CMake build that was made among the sources from one in a folder of its own.
const cmakeSource = "CMakeLists.txt"

// marksOutput reports whether a name bears on what the folder that holds it is taken for.
func marksOutput(name string) bool { return name == cmakeSource || slices.Contains(outputMarks, name) }

// outputsBeside returns the names of the folders for which a file next to them is evidence.
func outputsBeside(file string) (names []string) {
	for _, rule := range outputRules {
		if slices.Contains(rule.beside, file) {
			names = append(names, rule.names...)
		}
	}
	return names
}

// judgeOutput closes a folder of output or dependencies, unless git tracks a file in it or a "!" asks for it.
func (s *scan) judgeOutput(f *folder, sorted []entry) {
	if f == s.root || f.wanted || f.rules.skipReason != "" || !s.isOutput(f, sorted) || f.rules.repository.tracks(f.path(), true) {
		return
	}
	if f.rules.includesInside(f.path()) {
		f.rules.skipReason = SkipList
	} else {
		f.closed = SkipList
	}
}

func (s *scan) isOutput(f *folder, sorted []entry) bool {
	has := func(name string) bool {
		_, found := slices.BinarySearchFunc(sorted, name, func(e entry, name string) int {
			return strings.Compare(e.path[len(f.prefix):], name)
		})
		return found
	}
	if slices.ContainsFunc(outputMarks, has) && !has(cmakeSource) {
		return true
	}
	name := path.Base(f.prefix)
	for i := range outputRules {
		if rule := &outputRules[i]; slices.Contains(rule.names, name) && s.fits(rule, f, sorted) {
			return true
		}
	}
	return false
}

func (s *scan) fits(rule *outputRule, f *folder, sorted []entry) bool {
	if rule.beside != nil && !slices.ContainsFunc(rule.beside, func(file string) bool { return s.standsBeside(f, file) }) {
		return false
	}
	if rule.holds == nil && rule.only == nil && rule.packages == "" {
		return true
	}
	f.judgedWhole = true
	var all, shown []string
	for i := range sorted {
		name := sorted[i].path[len(f.prefix):]
		if all = append(all, name); name[0] != '.' {
			shown = append(shown, name)
		}
	}
	switch {
	case rule.holds != nil:
		return slices.ContainsFunc(all, func(name string) bool { return matchesAny(rule.holds, name) })
	case rule.only != nil:
		return len(shown) > 0 && !slices.ContainsFunc(shown, func(name string) bool { return !matchesAny(rule.only, name) })
	}
	const enough = 8 // each one costs a stat at every call
	shown = slices.DeleteFunc(shown, func(name string) bool { return name[0] == '@' })
	return slices.ContainsFunc(shown[:min(len(shown), enough)], func(name string) bool {
		return s.git.exists(filepath.Join(f.location, name, rule.packages))
	})
}

func (s *scan) standsBeside(f *folder, file string) bool {
	location := inside(f.parentLocation, filepath.FromSlash(file))
	if strings.Contains(file, "/") { // its folder may not be watched
		return s.git.exists(location)
	}
	_, err := statPath(location, false)
	return err == nil
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := path.Match(pattern, name) // the patterns are our own
		return matched
	})
}
