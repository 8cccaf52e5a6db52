package navigate

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"sindexer/internal/filter"
	"sindexer/internal/index/segment"
	"sindexer/internal/navigate/graph"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/render"
	"sindexer/internal/roots"
)

// SymbolQuery asks where a name is defined.
type SymbolQuery struct {
	// Name is plain, or qualified by an owner, module or file: Server.Serve, ns::Type, Class#method, a/b.go:Serve.
	// With Kinds or Prefix it may be empty, to list definitions by path and line.
	Name string
	// Prefix finds the names that start with Name, in any case if it has no capital.
	Prefix bool
	// Kinds keeps the definitions of these kinds, or in these sorts of file, as Query.Kinds does.
	Kinds []string
	// Include keeps the files that match a glob or lie in a folder.
	Include []string
	// AnchorPath is a file or folder whose definitions, and then its neighbours', come first.
	AnchorPath string
	render.Paging
}

// Symbols is the answer to a [SymbolQuery].
type Symbols struct {
	Name    string       `json:"name"`
	Results []Definition `json:"results"`
	// Suggestions are close names that are defined, if this one is not.
	Suggestions []string `json:"suggestions,omitempty"`
	render.Page

	// isList says that the definitions have several names.
	isList bool
}

// Definition is a named thing that a file declares.
type Definition struct {
	RelativePath string `json:"relative_path"`
	// StartLine is the line of the name, and EndLine the last of the definition.
	StartLine int    `json:"start_line"`
	EndLine   int    `json:"end_line"`
	Name      string `json:"name"`
	Kind      string `json:"kind"`
	// Scope names what the definition lies in or belongs to, from the outside in, joined by dots.
	Scope string   `json:"scope,omitempty"`
	Tags  []string `json:"tags"`
	// Signature and Doc are each made one line, and end in an ellipsis if they are cut.
	Signature string `json:"signature"`
	Doc       string `json:"doc,omitempty"`
	// ID is that of the chunk that holds the name.
	ID string `json:"id"`
	// Dependency is name@version if the definition is an installed package's. ID is then path:line, and the path
	// starts with the dependency if that is installed outside the root.
	Dependency string `json:"dependency,omitempty"`
	// Body is the whole text, from line BodyLine on, if this is the name's only definition and it fits the budget.
	Body     string `json:"body,omitempty"`
	BodyLine int    `json:"body_line,omitempty"`
	// Outline takes the place of a Body that does not fit: a type's members, or a function's outermost statements.
	Outline []Item `json:"outline,omitempty"`
}

// FindSymbol returns the definitions of a name in a folder, the likeliest to be meant first.
func FindSymbol(ctx context.Context, registry *roots.Registry, path string, q SymbolQuery) (reply Symbols, err error) {
	isList := q.Prefix || strings.TrimSpace(q.Name) == "" && len(q.Kinds) > 0
	if err := checkName(q.Name); err != nil && (!isList || strings.TrimSpace(q.Name) != "") {
		return reply, err
	}
	err = navigatePage(ctx, registry, path, q, &reply.Page, func(n *navigation, page render.Page) error {
		reply = Symbols{Name: q.Name, Page: page, isList: isList}
		entries, err := n.lookUp(q, &reply)
		if err != nil {
			return err
		}
		if n.findInDependencies(q, entries, &reply) {
			return nil
		}
		reply.Total = max(reply.Total, len(entries))
		reply.Results = render.PageOf(&reply.Page, reply.Text(), func(i int) (Definition, bool) {
			if i >= len(entries) {
				return Definition{}, false
			}
			s, ok := n.graph.Describe(entries[i])
			if !ok {
				return Definition{}, false
			}
			return definitionOf(n.View, s, n.IDOf(entries[i].At), q.LineBytes()), true
		}, reply.writeDefinition)
		if !isList || reply.Total == 1 {
			n.addBody(entries, &reply)
		}
		reply.AtLeast = reply.AtLeast && reply.Total > 0
		return nil
	})
	return reply, err
}

func (q SymbolQuery) filter(v *roots.View) (*filter.Filter, error) {
	f, err := filter.New(v, filter.Criteria{Kinds: q.Kinds, Include: q.Include})
	if err == nil && f.Kinds&(1<<symbol.Function) != 0 { // callers seldom know which a language calls it
		f.Kinds |= 1 << symbol.Method
	}
	return f, err
}

func (n *navigation) lookUp(q SymbolQuery, reply *Symbols) (entries []graph.Entry, err error) {
	f, err := q.filter(n.View)
	if err != nil {
		return nil, err
	}
	if strings.TrimSpace(q.Name) == "" {
		const leastBytes = 4 // of a definition in a reply
		entries, reply.Total = n.listKinds(f, q.Offset+q.Bytes()/leastBytes)
		reply.Warnings = append(reply.Warnings, f.Unsearched(filter.Concern{OnlyCode: true, Large: filter.AllLarge})...)
		return entries, nil
	}
	name, complete := graph.ReadName(q.Name), true
	if q.Prefix {
		if owner, ok := strings.CutSuffix(strings.ReplaceAll(q.Name, "::", "."), "."); ok {
			name = graph.Name{Scope: owner}
		}
		entries, complete = n.graph.WithPrefix(name)
		n.needs = func(file *segment.File, summary segment.Summary) bool {
			return f.PassesFile(file) && summary.DefinesWithPrefix(name.Base) && (name.Base != "" || summary.Holds(name.Scope))
		}
	} else if entries = n.graph.Definitions(name); len(entries) == 0 {
		entries = n.graph.TestsTitled(strings.TrimSpace(q.Name))
	}
	if reply.AtLeast = !complete; !complete {
		reply.Warn("only the shortest names with this prefix were looked up; give a longer one")
	}
	if len(entries) == 0 {
		reply.Suggestions = n.graph.Suggest(name)
	}
	all := len(entries)
	entries = slices.DeleteFunc(entries, func(e graph.Entry) bool { return f.Kinds != 0 && f.Kinds&(1<<e.Kind) == 0 || !f.PassesFile(e.File) })
	if len(entries) == 0 && all > 0 {
		reply.Warn("there is none of this kind or in these files, but %d elsewhere", all)
	}
	reply.Warnings = append(reply.Warnings, f.Unsearched(filter.Concern{Text: q.Name, OnlyCode: true, Large: filter.UnsummarizedLarge})...)
	if q.AnchorPath != "" {
		anchor, err := n.Locate(q.AnchorPath)
		if err != nil {
			return nil, err
		}
		graph.SortNear(entries, strings.TrimSuffix(n.Prefix+anchor, "."))
	}
	return entries, nil
}

func definitionOf(v *roots.View, s graph.Symbol, id string, lineBytes int) Definition {
	d := s.Definition()
	return Definition{
		RelativePath: v.Shown(s.Path), StartLine: s.Line(d.Name.Start), EndLine: s.LastLine(d.Span),
		Name: render.Clip(s.Name(s.Index), 0, lineBytes), Scope: render.Clip(s.Scope(s.Index), 0, lineBytes),
		Kind: d.Kind.String(), Tags: traitNames(d.Traits), ID: id,
		Signature: render.OneLine(s.Signature(s.Index), 2*lineBytes), Doc: render.OneLine(summaryOf(d.Doc.Of(s.Text)), 2*lineBytes),
	}
}

// summaryOf returns the first paragraph of a doc comment, without what makes each line a comment.
func summaryOf(doc []byte) (text []byte) {
	ended := false
	for line := range bytes.Lines(doc) {
		line = bytes.TrimPrefix(bytes.TrimSpace(line), []byte("@doc "))
		for _, closer := range []string{"*/", `"""`, "'''", "-}", "*)", "</summary>"} {
			line = bytes.TrimSuffix(line, []byte(closer))
		}
		if rest := bytes.TrimLeft(bytes.TrimPrefix(line, []byte(`r"`)), `/*#-;%!"'`); len(rest) == 0 || rest[0] == ' ' || rest[0] == '@' || len(text) == 0 {
			line = bytes.TrimPrefix(bytes.TrimSpace(rest), []byte("<summary>"))
		}
		switch {
		case len(line) == 0:
			ended = len(text) > 0
		case ended:
			return append(text, "…"...)
		default:
			text = append(append(text, line...), ' ')
		}
	}
	return text
}

// Text returns the reply as compact text.
func (r Symbols) Text() string {
	s := r.Paging.Begin()
	switch name := render.Name(render.Clip(r.Name, 0, r.Paging.LineBytes())); {
	case strings.TrimSpace(r.Name) == "":
		s.Line("%s%s", r.Count("definition"), r.Position(len(r.Results)))
	case r.Total == 0:
		s.Line("No definition of %s. If it is local, generated or from a dependency, find_references shows its uses.", name)
	case r.Total > 1 || r.AtLeast || len(r.Results) == 0 || s.ShowsIDs():
		s.Line("%s of %s%s", r.Count("definition"), name, r.Position(len(r.Results)))
	}
	if len(r.Suggestions) > 0 {
		s.Line("Close names: %s", render.Names(r.Suggestions, r.Paging.LineBytes()))
	}
	results := slices.Clone(r.Results)
	if r.isList {
		render.ByFile(results, func(d *Definition) (string, int) { return d.RelativePath, d.StartLine })
	}
	render.WriteAll(s, results, r.writeDefinition)
	return r.Finish(s)
}

func (r *Symbols) writeDefinition(s *render.Text, d, _ *Definition) {
	line := render.Source{Path: d.RelativePath, Under: d.Scope, Label: render.LineRange(d.StartLine, d.EndLine), Text: d.Signature}
	if s.ShowsIDs() {
		line.Under, line.Remark = strings.TrimPrefix(d.Scope+"."+d.Name, "."), ", "+d.Kind+tagList(d.Tags)+s.ID(d.ID)
	}
	line.Remark += dependencyRemark(d.Dependency)
	if d.Body != "" {
		line.Label, line.Text = "", d.Body
		s.Block(render.Block{Source: line, First: d.BodyLine}, 0)
		return
	}
	if s.Source(line); d.Doc != "" && !r.isList {
		s.Quote("doc", d.Doc)
	}
	for _, item := range d.Outline {
		s.Quote(render.LineRange(item.StartLine, item.EndLine), item.Signature)
	}
}

// tagList leaves out the tags that the text beside it shows.
func tagList(tags []string) string {
	tags = slices.DeleteFunc(slices.Clone(tags), func(tag string) bool { return tag == "documented" || tag == "generic" })
	if len(tags) == 0 {
		return ""
	}
	return " (" + strings.Join(tags, ", ") + ")"
}
