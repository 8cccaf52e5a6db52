package modules

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// tsconfigFile is a tsconfig.json or jsconfig.json as it is written.
type tsconfigFile struct {
	Extends                 any
	Files, Include, Exclude []string
	References              []struct{ Path string }
	CompilerOptions         struct {
		BaseURL, OutDir, DeclarationDir, RootDir *string
		Paths                                    map[string][]string
		RootDirs, CustomConditions               []string
	}
}

// tsconfig is a project's settings with those that it inherits. Its paths start at the top of the tree.
type tsconfig struct {
	folder                                   string
	files, include, exclude, references      []string
	baseURL, outDir, declarationDir, rootDir string
	rootDirs, conditions                     []string
	// paths are as they are written, in pathsFolder.
	paths       map[string][]string
	pathsFolder string
}

// tsconfig returns the settings in a file, which are empty if it is not there.
func (r *Resolver) tsconfig(file string) *tsconfig {
	type key struct{ file string }
	if c := remember(r, key{file}, func() *tsconfig {
		c := &tsconfig{folder: path.Dir(file)}
		r.applyTsconfig(c, file, map[string]bool{})
		return c
	}); c != nil {
		return c
	}
	return &tsconfig{}
}

const configDir = "${configDir}"

// locate returns the path that a setting means if it is written in a folder.
func (c *tsconfig) locate(folder, setting string) string {
	if rest, ok := strings.CutPrefix(setting, configDir); ok {
		return path.Join(c.folder, rest)
	}
	return path.Join(folder, setting)
}

func (r *Resolver) applyTsconfig(c *tsconfig, file string, seen map[string]bool) {
	if seen[file] {
		return
	}
	seen[file] = true
	written, folder := load(r, file, fromJSON[tsconfigFile]), path.Dir(file)
	for _, base := range stringsIn(written.Extends) {
		if base = r.extended(folder, base); base != "" {
			r.applyTsconfig(c, base, seen)
		}
	}
	options := written.CompilerOptions
	for to, setting := range map[*string]*string{
		&c.baseURL: options.BaseURL, &c.outDir: options.OutDir, &c.declarationDir: options.DeclarationDir, &c.rootDir: options.RootDir,
	} {
		if setting != nil {
			*to = c.locate(folder, *setting)
		}
	}
	for to, settings := range map[*[]string][]string{
		&c.files: written.Files, &c.include: written.Include, &c.exclude: written.Exclude, &c.rootDirs: options.RootDirs,
	} {
		if settings != nil {
			*to = []string{}
		}
		for _, setting := range settings {
			*to = append(*to, c.locate(folder, setting))
		}
	}
	if options.Paths != nil {
		c.paths, c.pathsFolder = options.Paths, folder
	}
	if options.CustomConditions != nil {
		c.conditions = options.CustomConditions
	}
	c.references = nil // They are not inherited.
	for _, reference := range written.References {
		c.references = append(c.references, r.first(path.Join(folder, reference.Path), "", "/tsconfig.json"))
	}
}

// extended finds the file that a project extends: by its path, or in a package of the repository.
func (r *Resolver) extended(folder, base string) string {
	if isRelative(base) {
		return r.first(path.Join(folder, base), "", ".json")
	}
	name, rest := SplitPackage(base)
	home, _ := r.packageNamed(folder, name)
	if home == "" {
		return ""
	}
	for _, exported := range append(r.packageIn(home).Exports.targets(rest, nil), rest) {
		if file := r.first(path.Join(home, exported), "", ".json", "/tsconfig.json"); file != "" {
			return file
		}
	}
	return ""
}

// projectOf returns the nearest project that covers a file, or that refers to one which does. Failing that, it is the
// nearest of all, since bundlers apply its aliases to files that the compiler leaves out.
func (r *Resolver) projectOf(file string) *tsconfig {
	type key struct{ file string }
	return remember(r, key{file}, func() *tsconfig {
		projects := r.projectsAround(path.Dir(file))
		if at := slices.IndexFunc(projects, func(c *tsconfig) bool { return c.covers(file) }); at >= 0 {
			return projects[at]
		} else if len(projects) > 0 {
			return projects[0]
		}
		return r.tsconfig("")
	})
}

func (r *Resolver) projectsAround(folder string) []*tsconfig {
	type key struct{ folder string }
	return remember(r, key{folder}, func() (projects []*tsconfig) {
		if file := r.first(folder, "/tsconfig.json", "/jsconfig.json"); file != "" {
			projects = append(projects, r.tsconfig(file))
		}
		for i := 0; i < len(projects); i++ {
			for _, reference := range projects[i].references {
				if c := r.tsconfig(reference); reference != "" && !slices.Contains(projects, c) {
					projects = append(projects, c)
				}
			}
		}
		// A project that only lists others includes everything by default, so they come first.
		if len(projects) > 1 && projects[0].include == nil && projects[0].files == nil {
			projects = append(projects[1:], projects[0])
		}
		if folder == path.Dir(folder) {
			return projects
		}
		return append(projects, r.projectsAround(path.Dir(folder))...)
	})
}

func (c *tsconfig) covers(file string) bool {
	fits := func(pattern string) bool {
		return holds(pattern, file) || doublestar.MatchUnvalidated(pattern, file) || doublestar.MatchUnvalidated(pattern+"/**", file)
	}
	if slices.Contains(c.files, file) {
		return true
	} else if slices.ContainsFunc(c.exclude, fits) {
		return false
	}
	return slices.ContainsFunc(c.include, fits) || c.include == nil && c.files == nil && holds(c.folder, file)
}

// aliases returns the paths that a project's settings give for a module, and whether it is surely meant as an alias.
func (c *tsconfig) aliases(module string) (names []string, isAlias bool) {
	key, starred, ok := matchPattern(c.paths, module)
	base := c.pathsFolder
	if c.baseURL != "" {
		base = c.baseURL
	}
	if ok {
		for _, pattern := range c.paths[key] {
			names = append(names, c.locate(base, strings.Replace(pattern, "*", starred, 1)))
		}
	}
	isAlias = ok && key != "*" && !slices.ContainsFunc(names, func(name string) bool { return strings.Contains(name, "node_modules/") })
	if c.baseURL != "" {
		names = append(names, path.Join(c.baseURL, module))
	}
	return names, isAlias
}
