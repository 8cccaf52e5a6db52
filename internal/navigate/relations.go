package navigate

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"sindexer/bm25"
	"sindexer/internal/files/paths"
	"sindexer/internal/filter"
	"sindexer/internal/navigate/graph"
	"sindexer/internal/navigate/graph/imports"
	"sindexer/internal/parse"
	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/render"
)

// codeRelations lists the relations that every language has.
func codeRelations() []relation {
	const (
		narrowed = "Matched by name, narrowed by scope and imports; ? marks a match by name only."
		resolved = "Resolved by paths and package names, without running the build."
	)
	return []relation{
		{"uses", "line", "Matched by name: every line with the whole word.", (*referenceSearch).uses},
		{"callers", "call", narrowed, (*referenceSearch).callers},
		{"callees", "definition", narrowed, func(s *referenceSearch) ([]run, error) { return s.outgoing(s.graph.Callees) }},
		{"implementations", "definition", narrowed, (*referenceSearch).implementations},
		{"dependencies", "type", narrowed, func(s *referenceSearch) ([]run, error) { return s.outgoing(s.graph.Dependencies) }},
		{"imports", "file", resolved, (*referenceSearch).imports},
		{"importers", "import", resolved, (*referenceSearch).importers},
	}
}

// step is one definition or file whose links are still to be found.
type step struct {
	via   string
	depth int
	find  func(wanted int) graph.Found
}

// reached is a link, and the step that found it.
type reached struct {
	graph.Link
	*step
}

// walk follows links breadth first, each once, so cycles end. Onward returns the step that leads on from a link,
// with a key that tells it from others, or nil.
func (s *referenceSearch) walk(queue []*step, onward func(graph.Link) (*step, any)) []run {
	const leastResultBytes, plenty = 24, 1000
	wanted := s.query.Offset + s.query.Bytes()/leastResultBytes
	var all []reached
	var sum graph.Found
	seen, followed := map[graph.Place]bool{}, map[any]bool{}
	for ; len(queue) > 0 && len(all) < max(wanted, plenty) && sum.Unread == 0 && s.ctx.Err() == nil; queue = queue[1:] {
		found := queue[0].find(wanted - len(all))
		sum.Add(found, queue[0].depth == 1)
		for _, link := range found.Links {
			if seen[link.Place()] {
				continue
			}
			seen[link.Place()], all = true, append(all, reached{link, queue[0]})
			if queue[0].depth == s.query.Depth {
				continue
			}
			if next, key := onward(link); next != nil && !followed[key] {
				followed[key], next.depth, queue = true, queue[0].depth+1, append(queue, next)
			}
		}
	}
	s.reply.Unresolved = sum.Unresolved
	s.explain(sum, len(queue))
	var runs []run
	for _, l := range all {
		r := s.referenceOf(l)
		if at, ok := s.Find(s.Prefix + r.RelativePath); ok && s.filter.PassesFile(s.File(at)) {
			runs = append(runs, run{r.RelativePath, groupOf(s.File(at), !r.NameOnly), 1, func(int) (Reference, bool) { return r, true }})
		}
	}
	return runs
}

func (s *referenceSearch) explain(sum graph.Found, stepsLeft int) {
	r := &s.reply
	switch r.AtLeast = sum.Unread > 0 || stepsLeft > 0 || s.ctx.Err() != nil; {
	case s.ctx.Err() != nil:
		r.Warn("stopped after %v; qualify the name, lower the depth or ask in a smaller folder", s.engine.ScanTime)
	case r.AtLeast:
		r.Warn("there is more than was read for this page (%s not read, %d not followed); a later offset reads on", render.Count(sum.Unread, "file"), stepsLeft)
	}
	r.Elsewhere = sum.Elsewhere
	var places []string
	for _, site := range sum.Mentions {
		places = append(places, fmt.Sprintf("%s:%d", s.Shown(site.File.Path), site.File.Line(site.Name.Start)))
	}
	if len(places) > 0 {
		r.Warn("it is also named without a call, perhaps as a callback, as at %s; relation uses shows all", render.Names(slices.Compact(places), s.query.LineBytes()))
	}
}

func (s *referenceSearch) referenceOf(l reached) Reference {
	site, most := l.Site, s.query.LineBytes()
	r := Reference{NameOnly: l.Match == graph.NameOnly, Rivals: l.Rivals, Depth: l.depth, Via: render.Clip(l.via, 0, most)}
	if l.Match == graph.Indirect {
		r.Context = "indirect"
	}
	leadsOn := l.File != "" || l.Symbol.File != nil && (s.reply.Relation == "callees" || s.reply.Relation == "dependencies")
	if leadsOn {
		r.From = site.File.Line(site.Name.Start)
	}
	if l.File != "" {
		r.RelativePath, r.StartLine = s.Shown(l.File), 1
		return r
	}
	if leadsOn {
		site = graph.Site{File: l.Symbol.File, Name: l.Symbol.Definition().Name}
	}
	f := site.File
	r.RelativePath, r.StartLine = s.Shown(f.Path), f.Line(site.Name.Start)
	r.Symbol = render.Clip(f.Title(f.Enclosing(site.Name.Start)), 0, most)
	if r.Content = render.Excerpt(f.Text, f.LineSpan(site.Name.Start), site.Name.Start, most); leadsOn {
		r.Content = render.OneLine(f.Signature(l.Symbol.Index), most)
	}
	if at, ok := s.graph.Address(f.Path); ok {
		r.ID = s.IDAt(at, site.Name)
	}
	return r
}

// subject looks the query's name up among the definitions in code.
func (s *referenceSearch) subject() graph.Subject {
	name := graph.ReadName(s.query.Name)
	entries := slices.DeleteFunc(s.graph.Definitions(name), func(e graph.Entry) bool { return e.File.Category != parse.Code })
	return graph.Subject{Name: name, Entries: entries}
}

// describeSubject says when a name stands for no definition, or for several.
func (s *referenceSearch) describeSubject(subject graph.Subject) {
	if s.reply.Relation == "implementations" && len(subject.Entries) > 0 && subject.Entries[0].Dialect.Has(lang.ImplicitInterfaces) {
		s.reply.Warn("methods that come from an embedded type outside the folder are not seen")
	}
	if len(subject.Entries) == 0 {
		s.undefined, s.reply.Suggestions = true, s.graph.Suggest(subject.Name)
	} else if rivals := graph.Rivals(slices.DeleteFunc(slices.Clone(subject.Entries), isBodiless)); rivals > 0 {
		s.reply.Warn("this covers %d definitions of the name; for one, write Owner.name or path/to/file:name", 1+rivals)
	}
}

func (s *referenceSearch) callers() ([]run, error) {
	return append(s.unityRuns(s.Unity().Hotfixes(s.query.Name)), s.incoming(s.graph.Callers, func(l graph.Link) graph.Symbol { return l.Site.Caller() })...), nil
}

func (s *referenceSearch) implementations() ([]run, error) {
	return s.incoming(s.graph.Implementations, func(l graph.Link) graph.Symbol { return l.Symbol }), nil
}

// incoming walks a relation whose links lead to the name, and on from the definitions at their other ends.
func (s *referenceSearch) incoming(find func(graph.Subject, int) graph.Found, source func(graph.Link) graph.Symbol) []run {
	subject := s.subject()
	defer s.describeSubject(subject)
	return s.walk([]*step{{depth: 1, find: func(wanted int) graph.Found { return find(subject, wanted) }}}, func(l graph.Link) (*step, any) {
		from := source(l)
		if from.File == nil {
			return nil, nil
		}
		return &step{via: from.Title(from.Index), find: func(wanted int) graph.Found {
			return find(s.graph.SubjectOf(from), wanted).AtMostAsSureAs(l)
		}}, graph.Link{Symbol: from}.Place()
	})
}

// outgoing walks a relation whose links lead from the name's definitions to others.
func (s *referenceSearch) outgoing(find func(graph.Symbol) graph.Found) ([]run, error) {
	subject := s.subject()
	defer s.describeSubject(subject)
	entries := subject.Entries
	if bodies := slices.DeleteFunc(slices.Clone(entries), isBodiless); len(bodies) > 0 {
		entries = bodies
	}
	first := make([]*step, len(entries))
	for i, e := range entries {
		first[i] = &step{depth: 1}
		first[i].find = func(int) graph.Found {
			if from, ok := s.graph.Load(e); ok {
				first[i].via = fmt.Sprintf("%s:%s", s.Shown(from.Path), from.Title(from.Index))
				return find(from)
			}
			return graph.Found{}
		}
	}
	return s.walk(first, func(l graph.Link) (*step, any) {
		if l.Rivals > 0 { // what one guess of several leads to would only mislead
			return nil, nil
		}
		via := fmt.Sprintf("%s:%s", s.Shown(l.Symbol.Path), l.Symbol.Title(l.Symbol.Index))
		return &step{via: via, find: func(int) graph.Found { return find(l.Symbol).AtMostAsSureAs(l) }}, l.Place()
	}), nil
}

func isBodiless(e graph.Entry) bool {
	return e.Traits&symbol.Declaration != 0 || e.Kind == symbol.Extension
}

func (s *referenceSearch) imports() ([]run, error) {
	files := s.filesNamed()
	if len(files) == 0 {
		s.unknown = fmt.Errorf("%q is no file, folder or definition in %s; give a file's path, as explore shows it", s.query.Name, s.Given)
		if why := s.whyNameIsExcluded(); why != "" {
			s.unknown = errors.New(why)
		}
		return nil, nil
	}
	stepFrom := func(at bm25.Address) *step {
		return &step{via: s.Shown(s.File(at).Path), depth: 1, find: func(int) graph.Found {
			if f := s.graph.Open(at); f != nil {
				return s.graph.Imports(f)
			}
			return graph.Found{}
		}}
	}
	var first []*step
	for _, at := range files {
		first = append(first, stepFrom(at))
	}
	return s.walk(first, func(l graph.Link) (*step, any) {
		at, _ := s.graph.Address(l.File) // it came from the index
		return stepFrom(at), l.File
	}), nil
}

func (s *referenceSearch) importers() ([]run, error) {
	files := s.filesNamed()
	if len(files) == 0 {
		s.reply.Warn("no file, folder or definition has this name, so it was taken for a module from elsewhere")
		if why := s.whyNameIsExcluded(); why != "" {
			s.reply.Warn("%s", why)
		}
	}
	if len(files) > 0 && lang.Named(s.File(files[0]).Language).Has(lang.FolderPackages) {
		s.reply.Warn("files of the same package need no import; relation uses shows those")
	}
	first := &step{depth: 1, find: func(wanted int) graph.Found { return s.graph.Importers(files, s.query.Name, wanted) }}
	return s.walk([]*step{first}, func(l graph.Link) (*step, any) {
		at, _ := s.graph.Address(l.Site.File.Path) // it came from the index
		return &step{via: s.Shown(l.Site.File.Path), find: func(wanted int) graph.Found {
			return s.graph.Importers([]bm25.Address{at}, "", wanted)
		}}, l.Site.File.Path
	}), nil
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
func (s *referenceSearch) filesNamed() (files []bm25.Address) {
	name, err := s.Locate(s.query.Name)
	if err != nil {
		return nil
	}
	asPath := strings.NewReplacer("::", "/", ".", "/", `\`, "/").Replace(s.query.Name)
	endsIn := func(file, end string) bool {
		return strings.HasSuffix(file, end) && (len(file) == len(end) || file[len(file)-len(end)-1] == '/')
	}
	for _, fits := range []func(file string) bool{
		func(file string) bool { return paths.IsOrHolds(name, file) },
		func(file string) bool { return endsIn(file, name) || endsIn(imports.Stem(file), name) },
		func(file string) bool { return endsIn(imports.Stem(file), asPath) || endsIn(path.Dir(file), asPath) },
	} {
		for at, file := range s.Files {
			if shown, inside := s.Relative(file.Path); inside && fits(shown) && (file.Category == parse.Code || shown == name) {
				files = append(files, at)
			}
		}
		if len(files) > 0 {
			slices.SortFunc(files, s.Compare)
			return files
		}
	}
	if entries := s.subject().Entries; len(entries) > 0 && entries[0].Kind != symbol.Variable && entries[0].Kind != symbol.Constant {
		s.reply.Warn("the name was taken for its file, %s", render.Name(s.Shown(entries[0].File.Path)))
		return []bm25.Address{entries[0].At}
	}
	return nil
}
