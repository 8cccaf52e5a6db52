package navigate

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"sindexer/internal/files/paths"
	"sindexer/internal/filter"
	"sindexer/internal/navigate/factindex"
	"sindexer/internal/navigate/modules"
	"sindexer/internal/navigate/resolve"
	"sindexer/internal/parse"
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/render"
)

func sureUnless(unsure bool) resolve.Match {
	if unsure {
		return resolve.NameOnly
	}
	return resolve.Sure
}

func (s *referenceSearch) fileStep(file resolve.FileID, find func() []hit) *step {
	return &step{key: resolve.Def{File: file}, via: func() string { return s.Shown(s.index.Path(file)) }, find: find}
}

// imports finds the files that those of the name import.
func (s *referenceSearch) imports() []run {
	files := s.filesNamed()
	if len(files) == 0 {
		s.unknown = fmt.Errorf("%q is no file, folder or definition in %s; give a file's path, as explore shows it", s.query.Name, s.Given)
		if why := s.whyNameIsExcluded(); why != "" {
			s.unknown = errors.New(why)
		}
		return nil
	}
	var lost []modules.Link
	var stepFrom func(file resolve.FileID, isFirst bool) *step
	next := func(h *hit) *step { return stepFrom(h.file, false) }
	stepFrom = func(file resolve.FileID, isFirst bool) *step {
		return s.fileStep(file, func() (hits []hit) {
			for _, l := range s.modules.ImportsOf(s.index, file) {
				if to, ok := s.index.Find(l.To); ok && strings.HasPrefix(l.To, s.Prefix) {
					hits = append(hits, hit{location: location{file: to}, definition: facts.TopLevel, from: l.Line, match: sureUnless(l.Unsure), next: next})
				} else if l.To == "" && l.Unsure {
					lost = append(lost, l)
				} else if isFirst {
					s.addUnresolved(l.Path)
				}
			}
			return hits
		})
	}
	var first []*step
	for _, file := range files {
		first = append(first, stepFrom(file, true))
	}
	hits := s.walk(first...)
	s.noteLost("lead to no indexed file", lost)
	return s.runsOf(hits)
}

// importers finds the lines that import the files of the name, or else the module.
func (s *referenceSearch) importers() []run {
	var lost []modules.Link
	var next func(*hit) *step
	hitsOf := func(links []modules.Link, isModule bool) []hit {
		hits := make([]hit, 0, len(links))
		for _, l := range links {
			if l.To == "" && !isModule {
				lost = append(lost, l)
			} else {
				hits = append(hits, hit{location: location{l.From, l.Line}, definition: facts.TopLevel, match: sureUnless(l.Unsure), next: next})
			}
		}
		return hits
	}
	next = func(h *hit) *step {
		return s.fileStep(h.file, func() []hit { return hitsOf(s.modules.Importers(s.index, []string{s.index.Path(h.file)}), false) })
	}
	files := s.filesNamed()
	if len(files) > 0 && s.index.Language(files[0]).Has(lang.FolderPackages) {
		s.reply.Warn("files of the same package need no import; relation uses shows those")
	}
	hits := s.walk(&step{key: noDef, find: func() []hit {
		if len(files) == 0 {
			return hitsOf(s.importersOfModule(), true)
		}
		names := make([]string, len(files))
		for i, file := range files {
			names[i] = s.index.Path(file)
		}
		return hitsOf(s.modules.Importers(s.index, names), false)
	}})
	s.noteLost("may mean it, but lead to no file", lost)
	return s.runsOf(hits)
}

// noDef is the key of a step that stands for no one definition or file.
var noDef = resolve.Def{Index: facts.TopLevel}

func (s *referenceSearch) importersOfModule() []modules.Link {
	s.reply.Warn("no file, folder or definition has this name, so it was taken for a module from elsewhere")
	if why := s.whyNameIsExcluded(); why != "" {
		s.reply.Warn("%s", why)
	}
	var files []resolve.FileID
	for _, at := range s.graph.Holders(s.query.Name) {
		files = append(files, factindex.ID(at))
	}
	return modules.ImportersOfModule(s.index, files, s.query.Name)
}

// noteLost names the imports that should lead into the repository and do not.
func (s *referenceSearch) noteLost(fault string, links []modules.Link) {
	var places []string
	for _, l := range links {
		if s.filter.PassesFile(s.index.File(l.From)) {
			places = append(places, fmt.Sprintf("%s:%d", s.Shown(s.index.Path(l.From)), l.Line))
		}
	}
	if places = slices.Compact(places); len(places) > 0 {
		s.reply.Warn("imports that %s: %s", fault, render.Names(places, s.query.LineBytes()))
	}
}

func (s *referenceSearch) addUnresolved(name string) {
	const most = 200
	if name != "" && len(s.reply.Unresolved) < most && !slices.Contains(s.reply.Unresolved, name) {
		s.reply.Unresolved = append(s.reply.Unresolved, name)
	}
}

// whyNameIsExcluded is [filter.WhyExcluded] for the query's name as a path.
func (s *referenceSearch) whyNameIsExcluded() string {
	name, err := s.Locate(s.query.Name)
	if err != nil {
		return ""
	}
	return filter.WhyExcluded(s.View, name)
}

// filesNamed returns the files that the query's name stands for: by their path, their folder, the end of their path,
// their name as a module, or a definition in them.
func (s *referenceSearch) filesNamed() (files []resolve.FileID) {
	name, err := s.Locate(s.query.Name)
	if err != nil {
		return nil
	}
	if file, ok := s.index.Find(s.Prefix + name); ok {
		return []resolve.FileID{file}
	}
	asPath := strings.NewReplacer("::", "/", ".", "/", `\`, "/").Replace(s.query.Name)
	endsIn := func(file, end string) bool {
		return strings.HasSuffix(file, end) && (len(file) == len(end) || file[len(file)-len(end)-1] == '/')
	}
	for _, fits := range []func(file string) bool{
		func(file string) bool { return paths.IsOrHolds(name, file) },
		func(file string) bool { return endsIn(file, name) || endsIn(modules.Stem(file), name) },
		func(file string) bool { return endsIn(modules.Stem(file), asPath) || endsIn(path.Dir(file), asPath) },
	} {
		for at, file := range s.Files {
			if shown, inside := s.Relative(file.Path); inside && file.Category == parse.Code && fits(shown) {
				files = append(files, factindex.ID(at))
			}
		}
		if len(files) > 0 {
			slices.SortFunc(files, func(a, b resolve.FileID) int { return strings.Compare(s.index.Path(a), s.index.Path(b)) })
			return files
		}
	}
	if entries := s.subject().entries; len(entries) > 0 && entries[0].Kind != symbol.Variable && entries[0].Kind != symbol.Constant {
		s.reply.Warn("the name was taken for its file, %s", render.Name(s.Shown(entries[0].File.Path)))
		return []resolve.FileID{factindex.ID(entries[0].At)}
	}
	return nil
}
