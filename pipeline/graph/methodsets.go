package graph

import (
	"fmt"
	"go/ast"
	"go/parser"
	"maps"
	"math"
	"slices"
	"strings"

	"sindexer/bm25"
	"sindexer/parse/symbol"
	"sindexer/pipeline/graph/dialect"
)

// A Go type implements an interface without naming it. Those that do are among the types that declare the
// interface's rarest method, and the types that embed one of them.

// methodSet is the shapes of an interface's methods, by name.
type methodSet struct {
	shapes map[string]string
	// partial says that it embeds an interface from outside the repository, and generic that it has type parameters.
	partial, generic bool
}

func (g *Graph) goImplementations(subject Subject) (found Found) {
	seen := map[Place]bool{}
	for _, e := range subject.Entries {
		s, ok := g.Load(e)
		if !ok || e.Kind != symbol.Interface || s.Dialect.Name != "go" {
			continue
		}
		set := methodSet{shapes: map[string]string{}, generic: e.Traits&symbol.Generic != 0}
		g.addMethods(&set, s, &found, map[Place]bool{})
		seen[s.site().Place()] = true
		for _, candidate := range g.candidatesFor(set, &found) {
			if place := candidate.site().Place(); !seen[place] && g.implements(candidate, set, s.Path) {
				seen[place] = true
				found.Links = append(found.Links, Link{Site: candidate.site(), Symbol: candidate, Sure: !set.partial && !set.generic})
			}
		}
	}
	return found
}

func (g *Graph) addMethods(set *methodSet, s Symbol, found *Found, seen map[Place]bool) {
	for queue := []Symbol{s}; len(queue) > 0; queue = queue[1:] {
		s := queue[0]
		if seen[s.site().Place()] {
			continue
		}
		seen[s.site().Place()] = true
		for i := s.Index + 1; int(i) < len(s.Definitions) && s.Definitions[i].Span.Start < s.Definition().Span.End; i++ {
			if s.Definitions[i].Parent == s.Index {
				set.shapes[s.Name(i)] = shapeOf(Symbol{s.File, i})
			}
		}
		if s.embedsError() {
			set.shapes["Error"] = errorShape()
		}
		embedded, unknown := g.embeddedIn(s)
		for _, name := range unknown {
			set.partial = true
			found.addUnresolved(name)
		}
		queue = append(queue, embedded...)
	}
}

// embedsError looks for the one built-in interface with a method, of which the parser reports no use.
func (s Symbol) embedsError() bool {
	for at := range Occurrences(s.Text, s.Definition().Span, "error") {
		if line, _, _ := strings.Cut(string(s.LineSpan(at.Start).Of(s.Text)), "//"); strings.TrimSpace(line) == "error" ||
			strings.HasSuffix(strings.TrimSpace(line), "{ error }") {
			return true
		}
	}
	return false
}

// embeddedIn returns the types whose methods a type takes over, and the names of those outside the repository.
func (g *Graph) embeddedIn(s Symbol) (types []Symbol, unknown []string) {
	refs := s.bases()
	if d := s.Definition(); d.Kind == symbol.Type { // an alias, or a new name for an interface
		if all := s.referencesIn(d.Span); len(all) > 0 && strings.Trim(string(s.Text[d.Name.End:max(d.Name.End, startOf(all[0]))]), " \t=") == "" {
			refs = all[:1]
		}
	}
	for _, ref := range refs {
		ref.Relation = symbol.TypeUse
		r := g.ask(s.File, ref).resolve(g.named(string(ref.Name.Of(s.Text))))
		if r.level <= byName {
			unknown = append(unknown, string(s.Text[startOf(ref):ref.Name.End]))
		} else if embedded, ok := g.Load(r.best[0]); ok {
			d := s.Definition()
			if d.Kind != symbol.Type || r.best[0].Kind != symbol.Type && r.best[0].Kind != symbol.Struct || strings.Contains(string(s.Text[d.Name.End:ref.Name.Start]), "=") {
				types = append(types, embedded)
			}
		}
	}
	return types, unknown
}

func startOf(ref symbol.Reference) uint32 {
	if ref.Qualifier.Empty() {
		return ref.Name.Start
	}
	return ref.Qualifier.Start
}

func (g *Graph) candidatesFor(set methodSet, found *Found) (types []Symbol) {
	if len(set.shapes) == 0 {
		return nil
	}
	method := slices.MinFunc(slices.Sorted(maps.Keys(set.shapes)), func(a, b string) int { return len(g.named(a)) - len(g.named(b)) })
	seen := map[Place]bool{}
	add := func(s Symbol) {
		if s.File != nil && s.Dialect.Name == "go" && s.Definition().Kind.IsType() && !seen[s.site().Place()] {
			seen[s.site().Place()], types = true, append(types, s)
		}
	}
	for _, e := range g.named(method) {
		if e.Kind != symbol.Method || dialect.Of(e.File.Language).Name != "go" || g.ctx.Err() != nil {
			continue
		}
		if s, ok := g.Load(e); ok && set.fits(method, shapeOf(s)) {
			add(g.receiverType(s))
		}
	}
	for i := 0; i < len(types); i++ {
		embedders := g.subtypes(g.SubjectOf(types[i]), g.mayEmbed(types[i]), math.MaxInt)
		found.Unread += embedders.Unread
		for _, link := range embedders.Links {
			add(link.Symbol)
		}
	}
	return types
}

// mayEmbed returns a test of the chunks in which a type could be embedded.
func (g *Graph) mayEmbed(s Symbol) func(bm25.Address) bool {
	folder := s.Path[:max(strings.LastIndexByte(s.Path, '/'), 0)]
	qualifier := rarest(folder[strings.LastIndexByte(folder, '/')+1:], g.Corpus.Lookup)
	return func(at bm25.Address) bool {
		if !sameFolder(g.File(at).Path, s.Path) {
			first, end := g.Segments[at.Segment].Index.PassagesOf(at.Document)
			if s.Definition().Traits&symbol.Exported == 0 {
				return false
			}
			mentioned := qualifier == nil || folder == ""
			if !mentioned {
				for range qualifier.Within(at.Segment, first, end) {
					mentioned = true
					break
				}
			}
			if !mentioned {
				return false
			}
		}
		for e := range g.entriesAt(at) {
			if e.Kind.IsType() {
				return true
			}
		}
		return g.Chunk(at).Kind.IsType() || g.Chunk(at).Kind == symbol.Field
	}
}

// receiverType returns the type that declares a method, or the zero symbol.
func (g *Graph) receiverType(method Symbol) (owner Symbol) {
	if parent := method.Definition().Parent; parent != symbol.NoParent {
		return Symbol{method.File, parent}
	}
	for _, e := range g.named(method.Owner(method.Index)) {
		if e.Kind.IsType() && e.Owner == hashOf("") && sameFolder(e.File.Path, method.Path) && (owner.File == nil || e.File.Path == method.Path) {
			owner, _ = g.Load(e)
		}
	}
	return owner
}

func (set methodSet) fits(name, shape string) bool {
	if set.generic { // the types may differ, but not their number
		return strings.Count(shape, ";") == strings.Count(set.shapes[name], ";")
	}
	return shape == set.shapes[name]
}

// implements reports whether a type, or a pointer to it, has the methods of an interface from a given file.
func (g *Graph) implements(s Symbol, set methodSet, interfaceFile string) bool {
	for name := range set.shapes {
		if shape, file := g.selectMethod(s, name); file == "" || !set.fits(name, shape) || !isCapitalized(name) && !sameFolder(file, interfaceFile) {
			return false
		}
	}
	return true
}

// selectMethod returns the shape and the file of the method that x.name means: the one at the least depth of embedding.
func (g *Graph) selectMethod(s Symbol, name string) (shape, file string) {
	const mostTypes = 64
	queue := []Symbol{s}
	for i := 0; i < min(len(queue), mostTypes); i++ {
		for _, member := range g.membersOf(queue[i], name) {
			if parent := member.Definition().Parent; parent == symbol.NoParent || member.Path == queue[i].Path && parent == queue[i].Index {
				return shapeOf(member), member.Path
			}
		}
		if name == "Error" && queue[i].embedsError() {
			return errorShape(), queue[i].Path
		}
		embedded, _ := g.embeddedIn(queue[i])
		queue = append(queue, embedded...)
	}
	return "", ""
}

func errorShape() string { return shapeOfSignature("() string") }

func shapeOf(s Symbol) string {
	if d := s.Definition(); d.Kind == symbol.Method {
		return shapeOfSignature(string(s.Text[d.Name.End:max(d.Name.End, d.Signature.End)]))
	}
	return "no method"
}

// shapeOfSignature spells parameters and results without their names or packages, each followed by a semicolon.
func shapeOfSignature(signature string) string {
	parsed, _ := parser.ParseExpr("func" + signature) // what does not parse equals only itself
	function, ok := parsed.(*ast.FuncType)
	if !ok {
		return signature
	}
	var shape strings.Builder
	for _, list := range []*ast.FieldList{function.Params, function.Results} {
		if shape.WriteByte('|'); list == nil {
			continue
		}
		for _, field := range list.List {
			shape.WriteString(strings.Repeat(shapeOfType(field.Type)+";", max(len(field.Names), 1)))
		}
	}
	return shape.String()
}

func shapeOfType(expression ast.Expr) string {
	var shape strings.Builder
	aliases := strings.NewReplacer(" byte ", " uint8 ", " rune ", " int32 ", " any ", " *ast.InterfaceType  *ast.FieldList ")
	ast.Inspect(expression, func(n ast.Node) bool {
		switch n := n.(type) {
		case nil:
		case *ast.Ident:
			shape.WriteString(" " + n.Name + " ")
		case *ast.SelectorExpr:
			shape.WriteString(" " + n.Sel.Name + " ")
			return false
		case *ast.Field:
			shape.WriteString(strings.Repeat(shapeOfType(n.Type), max(len(n.Names), 1)))
			return false
		default:
			fmt.Fprintf(&shape, " %T ", n)
		}
		return true
	})
	return aliases.Replace(shape.String())
}
