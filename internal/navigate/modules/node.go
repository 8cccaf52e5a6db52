package modules

import (
	"path"
	"slices"
	"strings"
)

// scriptSuffixes may be left out of an import, in order of preference.
var scriptSuffixes = []string{".ts", ".tsx", ".js", ".jsx", ".mts", ".cts", ".mjs", ".cjs", ".d.ts", ".d.mts", ".d.cts", ".vue", ".svelte", ".json"}

// sourcesOf gives, for the extension of a compiled file, those of the files that it may be made from or described by.
var sourcesOf = map[string][]string{
	".js": {".ts", ".tsx", ".js", ".jsx", ".d.ts"}, ".jsx": {".tsx", ".jsx", ".d.ts"},
	".mjs": {".mts", ".mjs", ".d.mts"}, ".cjs": {".cts", ".cjs", ".d.cts"},
}

// IsDeclarations reports whether a file only declares the types of a script.
func IsDeclarations(file string) bool {
	return strings.HasSuffix(file, ".d.ts") || strings.HasSuffix(file, ".d.mts") || strings.HasSuffix(file, ".d.cts")
}

// node resolves an import of JavaScript or TypeScript in the compiler's order: a relative path, the project's aliases,
// and then packages.
func (r *Resolver) node(q request) target {
	type key struct {
		folder, module string
		project        *tsconfig
		isCommonJS     bool
	}
	module, _, _ := strings.Cut(q.module, "?") // Bundlers take options there.
	project := r.projectOf(q.from)
	isCommonJS := strings.HasSuffix(q.from, ".cjs") || strings.HasSuffix(q.from, ".cts")
	return remember(r, key{q.folder(), module, project, isCommonJS}, func() target {
		if isRelative(module) {
			return found(r.relativeScript(q.folder(), module, project)...)
		}
		aliases, isAlias := project.aliases(module)
		for _, alias := range aliases {
			if files := r.script(alias); files != nil {
				return found(files...)
			}
		}
		conditions := project.conditions
		if isCommonJS {
			conditions = append(slices.Clip(conditions), "require")
		}
		if t, ok := r.inPackage(q, module, conditions); ok {
			return t
		}
		name, _ := SplitPackage(module)
		if version, _ := r.declaration(q.folder(), name); version != "" || strings.Contains(module, ":") {
			return target{}
		}
		return r.guessAlias(q, module, isAlias)
	})
}

func (r *Resolver) relativeScript(folder, module string, project *tsconfig) []string {
	name := path.Join(folder, module)
	if last := path.Base(module); last == "." || last == ".." || strings.HasSuffix(module, "/") {
		return r.scriptFolder(name)
	}
	files := r.script(name)
	for _, root := range project.rootDirs { // They are merged into one at run time.
		for _, other := range project.rootDirs {
			if files == nil && holds(root, name) {
				files = r.script(path.Join(other, below(root, name)))
			}
		}
	}
	return files
}

// guessAlias deals with a name that no manifest explains. It may be an alias that a bundler's code sets up.
func (r *Resolver) guessAlias(q request, module string, isAlias bool) target {
	head, rest, ok := strings.Cut(module, "/")
	isAlias = isAlias || head == "" || head == "@" || strings.ContainsAny(head[:1], "~#$")
	if !ok {
		return target{Unsure: isAlias}
	}
	suffixes := append([]string{""}, scriptSuffixes...)
	for _, suffix := range scriptSuffixes {
		suffixes = append(suffixes, "/index"+suffix)
	}
	if sourcesOf[path.Ext(rest)] != nil {
		rest = Stem(rest)
	}
	t := r.guess(q.from, path.Join(strings.TrimLeft(head, "@~#$"), rest), suffixes)
	if t.Files == nil && isAlias {
		t = r.guess(q.from, rest, suffixes)
	}
	t.Unsure = isAlias || t.Files != nil
	return t
}

// script returns the files that a path means as a module.
func (r *Resolver) script(name string) []string {
	if files := r.scriptFile(name); files != nil {
		return files
	}
	return r.scriptFolder(name)
}

func (r *Resolver) scriptFolder(folder string) []string {
	if files := r.entryOf(folder, r.packageIn(folder)); files != nil {
		return files
	}
	return r.scriptFile(path.Join(folder, "index"))
}

// scriptFile returns the file that a path means, and the one that declares its types.
func (r *Resolver) scriptFile(name string) []string {
	file := r.first(Stem(name), sourcesOf[path.Ext(name)]...)
	if file == "" && path.Ext(name) != "" {
		file = r.first(name, "")
	}
	if file == "" {
		file = r.first(name, scriptSuffixes...)
	}
	if file == "" {
		return nil
	}
	if sources := sourcesOf[path.Ext(file)]; sources != nil {
		if declarations := r.first(Stem(file), sources[len(sources)-1]); declarations != "" {
			return []string{file, declarations}
		}
	}
	return []string{file}
}

// built returns the files that a package's manifest means by a path. What a build would make is seldom in the
// repository, so its source stands for it.
func (r *Resolver) built(folder, name string) []string {
	name = path.Join(folder, name)
	if files := r.scriptFile(name); files != nil || !holds(folder, name) {
		return files
	}
	if sourcesOf[path.Ext(name)] != nil || IsDeclarations(name) {
		name = Stem(name)
	}
	var sources []string
	for _, config := range []string{"tsconfig.json", "tsconfig.build.json"} {
		project := r.tsconfig(path.Join(folder, config))
		for _, output := range []string{project.outDir, project.declarationDir} {
			if output != "" && project.rootDir != "" && holds(output, name) {
				sources = append(sources, path.Join(project.rootDir, below(output, name)))
			}
		}
	}
	// The folders of the output come first, as in dist/esm/a.js.
	const mostOutputFolders = 3
	parts := strings.Split(below(folder, name), "/")
	for cut := range min(len(parts), mostOutputFolders+1) {
		if cut > 1 && !isListed("esm cjs es mjs commonjs types typings dts src lib node browser module", parts[cut-1]) {
			break
		}
		for _, root := range []string{"src", "source", "lib", "."} {
			sources = append(sources, path.Join(folder, root, path.Join(parts[cut:]...)))
		}
	}
	for _, source := range sources {
		for _, name := range []string{source, source + "/index"} {
			if files := r.scriptFile(name); files != nil {
				return files
			}
		}
	}
	return nil
}

// firstBuilt returns the first implementation and the first declarations among those that some paths mean.
func (r *Resolver) firstBuilt(folder string, names []string) []string {
	var code, declarations string
	for _, name := range names {
		if name == "" {
			continue
		}
		for _, file := range r.built(folder, name) {
			if !IsDeclarations(file) && code == "" {
				code = file
			} else if IsDeclarations(file) && declarations == "" {
				declarations = file
			}
		}
		if code != "" && sourcesOf[path.Ext(code)] == nil { // TypeScript declares its own types.
			break
		}
	}
	if files := slices.DeleteFunc([]string{code, declarations}, func(file string) bool { return file == "" }); len(files) > 0 {
		return files
	}
	return nil
}

// matchPattern finds the key that fits a name: an equal one, or else the one with most before its star.
func matchPattern[V any](table map[string]V, name string) (key, starred string, ok bool) {
	if _, ok := table[name]; ok {
		return name, "", true
	}
	longest := -1
	for pattern := range table {
		before, after, hasStar := strings.Cut(pattern, "*")
		if !hasStar || len(name) < len(before)+len(after) || !strings.HasPrefix(name, before) || !strings.HasSuffix(name, after) {
			continue
		}
		if rank := len(before)<<16 + len(after); rank > longest {
			longest, key, starred = rank, pattern, name[len(before):len(name)-len(after)]
		}
	}
	return key, starred, longest >= 0
}
