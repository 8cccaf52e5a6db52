package navigate

import (
	"bytes"
	"context"
	"slices"
	"strconv"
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
	Name string
	// Prefix finds the names that start with Name, in any case if it has no capital.
	Prefix bool
	// Kinds keeps the definitions of these kinds, or in these sorts of file, as Query.Kinds does.
	Kinds []string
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
}

// FindSymbol returns the definitions of a name in a folder, the likeliest to be meant first.
func FindSymbol(ctx context.Context, registry *roots.Registry, path string, q SymbolQuery) (reply Symbols, err error) {
	if err := checkName(q.Name); err != nil {
		return reply, err
	}
	err = navigatePage(ctx, registry, path, q, &reply.Page, func(n *navigation, page render.Page) error {
		reply = Symbols{Name: q.Name, Page: page}
		entries, err := n.lookUp(q, &reply)
		if err != nil {
			return err
		}
		reply.Total = len(entries)
		reply.Results = render.PageOf(&reply.Page, reply.Text(), func(i int) (Definition, bool) {
			s, ok := n.graph.Describe(entries[i])
			if !ok {
				return Definition{}, false
			}
			return definitionOf(n.View, s, n.IDOf(entries[i].At), q.LineBytes()), true
		}, writeDefinition)
		reply.AtLeast = reply.AtLeast && reply.Total > 0
		return nil
	})
	return reply, err
}

func (n *navigation) lookUp(q SymbolQuery, reply *Symbols) (entries []graph.Entry, err error) {
	f, err := filter.New(n.View, filter.Criteria{Kinds: q.Kinds})
	if err != nil {
		return nil, err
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
	} else {
		entries = n.graph.Definitions(name)
	}
	if reply.AtLeast = !complete; !complete {
		reply.Warn("only the shortest names with this prefix were looked up; give a longer one")
	}
	if len(entries) == 0 {
		reply.Suggestions = n.graph.Suggest(name)
	}
	all := len(entries)
	if f.Kinds&(1<<symbol.Function) != 0 { // callers seldom know which a language calls it
		f.Kinds |= 1 << symbol.Method
	}
	entries = slices.DeleteFunc(entries, func(e graph.Entry) bool { return f.Kinds != 0 && f.Kinds&(1<<e.Kind) == 0 || !f.PassesFile(e.File) })
	if len(entries) == 0 && all > 0 {
		reply.Warn("there is none of this kind, but %d of others", all)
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
	var s render.Text
	if name := render.Name(render.Clip(r.Name, 0, r.Paging.LineBytes())); r.Total > 0 {
		s.Line("%s of %s%s", r.Count("definition"), name, r.Position(len(r.Results)))
	} else {
		s.Line("No definition of %s. If it is local, generated or from a dependency, find_references shows its uses.", name)
	}
	if len(r.Suggestions) > 0 {
		s.Line("Close names: %s", render.Names(r.Suggestions, r.Paging.LineBytes()))
	}
	render.WriteAll(&s, r.Results, writeDefinition)
	return r.Finish(&s)
}

func writeDefinition(s *render.Text, d, _ *Definition) {
	name := d.Name
	if d.Scope != "" {
		name = d.Scope + "." + name
	}
	s.Line("%s:%s %s %s%s id %s", render.Name(d.RelativePath), render.LineRange(d.StartLine, d.EndLine), d.Kind, render.Name(name), tagList(d.Tags), d.ID)
	s.Quote(strconv.Itoa(d.StartLine), d.Signature)
	if d.Doc != "" {
		s.Quote("doc", d.Doc)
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
