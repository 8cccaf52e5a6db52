package graph

import (
	"fmt"
	"go/ast"
	"go/parser"
	"maps"
	"math"
	"path"
	"slices"
	"strings"
	"sync"

	"sindexer/bm25"
	"sindexer/internal/parse/symbol"
)

// A Go type implements an interface without naming it. Those that do are among the types that declare the
// interface's rarest method, and the types that embed one of them.

// methodSet is the shapes of an interface's methods, by name.
type methodSet struct {
	shapes map[string]shape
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
		set := methodSet{shapes: map[string]shape{}, generic: e.Traits&symbol.Generic != 0}
		g.addMethods(&set, s, &found, map[Place]bool{})
		seen[s.site().Place()] = true
		for _, candidate := range g.candidatesFor(set, &found) {
			if place, match := candidate.site().Place(), g.implements(candidate, set, s.Path); !seen[place] && match != noMatch {
				seen[place] = true
				found.Links = append(found.Links, Link{Site: candidate.site(), Symbol: candidate, Match: match})
			}
		}
	}
	surestFirst(found.Links)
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
			set.shapes["Error"] = shapeOf(errorMethod())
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
	for _, ref := range s.bases() {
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
		if e.Kind != symbol.Method || e.Dialect.Name != "go" || g.ctx.Err() != nil {
			continue
		}
		if s, ok := g.Load(e); ok && set.fits(method, s) != noMatch {
			add(g.receiverType(s))
		}
	}
	for done := 0; done != len(types); done++ { // the list grows
		embedders := g.subtypes(g.SubjectOf(types[done]), g.mayEmbed(types[done]), math.MaxInt)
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
			if s.Definition().Traits&symbol.Exported == 0 || qualifier != nil && !g.holds(at, qualifier) {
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
		if e.Kind.IsType() && e.Owner == noOwner && sameFolder(e.File.Path, method.Path) && (owner.File == nil || e.File.Path == method.Path) {
			owner, _ = g.Load(e)
		}
	}
	return owner
}

// fits says how well a method has the shape that the set asks of its name.
func (set methodSet) fits(name string, method Symbol) Match {
	switch has, wanted := shapeOf(method), set.shapes[name]; {
	case has.exact == wanted.exact:
		return Sure
	case has.loose == wanted.loose, set.generic && strings.Count(has.loose, ";") == strings.Count(wanted.loose, ";"):
		return NameOnly
	}
	return noMatch
}

// implements says how well a type, or a pointer to it, is known to have the methods of an interface from a given file.
func (g *Graph) implements(s Symbol, set methodSet, interfaceFile string) Match {
	match := sureIf(!set.partial)
	for name := range set.shapes {
		member, _ := g.selectMember(s, name)
		if member.File == nil || !isCapitalized(name) && !sameFolder(member.Path, interfaceFile) {
			return noMatch
		}
		match = min(match, set.fits(name, member))
	}
	return match
}

// errorMethod is the method of the built-in interface.
var errorMethod = sync.OnceValue(func() Symbol {
	return Symbol{Parse("/builtin.go", []byte("package builtin\ntype error interface{ Error() string }\n")), 1}
})

// selectMember returns the method or field that x.name means in Go: the only one at the least depth of embedding.
// It is settled if there is one, or if it can only come from a type outside the repository.
func (g *Graph) selectMember(s Symbol, name string) (selected Symbol, settled bool) {
	const deepest = 6
	for depth, types := 0, []Symbol{s}; depth < deepest && len(types) > 0; depth++ {
		var found, deeper []Symbol
		for _, t := range types[:min(len(types), 64)] {
			members := slices.DeleteFunc(g.membersOf(t, name), func(m Symbol) bool {
				return m.Definition().Parent != symbol.NoParent && (m.Path != t.Path || m.Definition().Parent != t.Index)
			})
			if len(members) > 0 {
				found = append(found, members[0])
			} else if name == "Error" && t.embedsError() {
				found = append(found, errorMethod())
			}
			embedded, unknown := g.embeddedIn(t)
			deeper, settled = append(deeper, embedded...), settled || len(unknown) > 0
		}
		if len(found) > 1 && s.Definition().Kind == symbol.Struct && found[0].site().Place() != found[1].site().Place() {
			return Symbol{}, false
		} else if len(found) > 0 {
			return found[0], true
		}
		types = deeper
	}
	return Symbol{}, settled && isCapitalized(name)
}

// shape spells a method's parameters and results without their names, each followed by a semicolon.
type shape struct {
	// loose leaves out the packages of the types, which an alias or a renamed import may hide.
	exact, loose string
}

func shapeOf(s Symbol) shape {
	d := s.Definition()
	signature := string(s.Text[d.Name.End:max(d.Name.End, d.Signature.End)])
	parsed, _ := parser.ParseExpr("func" + signature) // what does not parse equals only itself
	function, ok := parsed.(*ast.FuncType)
	if !ok || d.Kind != symbol.Method {
		return shape{signature, signature}
	}
	var text strings.Builder
	for _, list := range []*ast.FieldList{function.Params, function.Results} {
		if text.WriteByte('|'); list == nil {
			continue
		}
		for _, field := range list.List {
			text.WriteString(strings.Repeat(spell(field.Type, path.Base(path.Dir(s.Path)))+";", max(len(field.Names), 1)))
		}
	}
	exact := builtInAliases.Replace(text.String())
	return shape{exact, packageMarks().ReplaceAllString(exact, "")}
}

var (
	builtInAliases = strings.NewReplacer(" byte ", " uint8 ", " rune ", " int32 ", " any ", " *ast.InterfaceType  *ast.FieldList ")
	packageMarks   = lazily(`<[^>]*>`)
)

// spell writes a type out, with the package of each name in angle brackets.
func spell(expression ast.Expr, home string) string {
	var text strings.Builder
	ast.Inspect(expression, func(n ast.Node) bool {
		switch n := n.(type) {
		case nil:
		case *ast.Ident:
			if !isGoBuiltIn(n.Name) {
				text.WriteString("<" + home + ">")
			}
			text.WriteString(" " + n.Name + " ")
		case *ast.SelectorExpr:
			fmt.Fprintf(&text, "<%v> %s ", n.X, n.Sel.Name)
			return false
		case *ast.Field:
			text.WriteString(strings.Repeat(spell(n.Type, home), max(len(n.Names), 1)))
			return false
		default:
			fmt.Fprintf(&text, " %T ", n)
		}
		return true
	})
	return text.String()
}

func isGoBuiltIn(name string) bool {
	const names = " any bool byte complex64 complex128 error float32 float64 int int8 int16 int32 int64 rune string uint uint8 uint16 uint32 uint64 uintptr "
	return strings.Contains(names, " "+name+" ")
}
