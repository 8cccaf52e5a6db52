package syntax

import (
	"slices"

	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/facts/draft"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/parse/treesitter"
)

// A Recorder applies a program's FactRules while a Collector walks a tree, and writes to a draft.
type Recorder struct {
	*Collector
	Draft *draft.Draft

	// start is what the draft held before this text.
	start  draft.Mark
	blocks []lexicalScope
	// taken has a bit for each offset at which a name is accounted for, and so is no plain read.
	taken []uint64
	// values holds one more than the value of each node that has been asked for, or zero.
	values []draft.Expr
	depth  int
	// found and operands are stacks.
	found    []node
	operands []draft.Expr
}

// A lexicalScope is a node around the walk's position that bounds names or assignments.
type lexicalScope struct {
	span
	kind scopeKind
	// namespaces is the list of those that are open.
	namespaces draft.Expr
}

type scopeKind uint8

const (
	branchScope scopeKind = iota
	blockScope
	functionScope
	outerScope // a file, module or type
)

// begin returns the nodes that the walk of a tree must visit.
func (r *Recorder) begin(c *Collector, tree *treesitter.Tree) []bool {
	r.Collector, r.depth, r.found, r.operands = c, 0, r.found[:0], r.operands[:0]
	r.Draft.Scoping = &c.scoping
	r.blocks = append(r.blocks[:0], lexicalScope{span: draft.Everywhere, kind: outerScope})
	words := len(c.Source)/64 + 1
	r.taken, r.values = slices.Grow(r.taken[:0], words)[:words], slices.Grow(r.values[:0], tree.Size())[:tree.Size()]
	clear(r.taken)
	clear(r.values)
	if c.pass == 0 {
		r.Draft.SetSource(c.Source, nil, span{})
	}
	if r.Draft.Minor {
		return c.forAllFacts
	}
	return c.forFacts
}

// Take marks the name at an offset as accounted for, and reports whether it was not yet.
func (r *Recorder) Take(at uint32) bool {
	word, bit := &r.taken[at/64], uint64(1)<<(at%64)
	free := *word&bit == 0
	*word |= bit
	return free
}

// TakeAll marks every name in a node as accounted for.
func (r *Recorder) TakeAll(n treesitter.Node) {
	for at := n.StartByte(); at < n.EndByte(); at++ {
		r.Take(at)
	}
}

// visit records a node, which has given the definitions in defined.
func (r *Recorder) visit(n node, role *role, defined []Candidate) {
	for start := n.StartByte(); r.blocks[len(r.blocks)-1].End <= start; {
		r.blocks = r.blocks[:len(r.blocks)-1]
	}
	for i := range defined {
		r.define(n, role, &defined[i])
	}
	r.enter(n, role, defined)
	for i := range role.bindings {
		if b := &role.bindings[i]; r.holds(&b.guard, n) {
			r.bind(n, b)
		}
	}
	if role.function != nil {
		r.openFunction(n, role.function)
	}
	if role.statement != nil {
		role.statement(r, n)
	}
	if role.notReads != nil {
		base := r.push(role.notReads, n)
		for _, name := range r.found[base:] {
			r.Take(name.StartByte())
		}
		r.found = r.found[:base]
	}
	if role.returns != nil {
		if result := r.last(role.returns, n); !result.IsZero() {
			r.addResult(result)
		}
	}
	if role.tokens && !r.isQuoted(n) && r.Take(n.StartByte()) {
		r.TakeAll(n)
		r.ReadTokens(n)
	}
}

// ReadTokens records the references in a node that the grammar leaves unparsed, and returns the value that it ends in.
// Reading one twice does no harm.
func (r *Recorder) ReadTokens(n treesitter.Node) draft.Expr {
	return r.Draft.ReadTokens(SpanOf(n), draft.Tokens{Lexer: r.lexer, Blocks: r.Facts.MacroCalls != ""})
}

// isQuoted reports whether a node's tokens are going to be parsed.
func (r *Recorder) isQuoted(n node) bool {
	last := len(r.quoted) - 1
	if last < 0 || r.quoted[last] != (span{Start: n.StartByte() + 1, End: n.EndByte() - 1}) {
		return false
	}
	r.TakeAll(n)
	return true
}

// enter opens the scope that a node is, if any.
func (r *Recorder) enter(n node, role *role, defined []Candidate) {
	inner := lexicalScope{span: SpanOf(n), namespaces: r.blocks[len(r.blocks)-1].namespaces}
	var kind symbol.Kind
	if len(defined) > 0 {
		kind = defined[len(defined)-1].Kind
	}
	switch {
	case role.function != nil:
		inner.kind = functionScope
	case kind == symbol.Module && r.Facts.Namespaces:
		d := &defined[len(defined)-1]
		path := d.Name
		if !d.Owner.Empty() {
			path.Start = d.Owner.Start
		}
		inner.kind, inner.namespaces = outerScope, r.Draft.Namespaces(r.OpenNamespaces(), path)
		r.Draft.Describe(d.Name.Start, inner.namespaces, 0)
	case (kind.IsType() || kind == symbol.Extension || kind == symbol.Module) && !r.declaresAfter(role):
		inner.kind = outerScope
	case role.block && !r.isBodyOfModule(n):
		inner.kind = blockScope
	case !role.branch:
		return
	}
	r.blocks = append(r.blocks, inner)
}

func (r *Recorder) isBodyOfModule(n node) bool {
	outer := &r.blocks[len(r.blocks)-1]
	return outer.kind == outerScope && outer.End == n.EndByte() && r.scope().place == TopLevel
}

// declaresAfter reports whether a node declares names for the code that follows it, as "const A = class {}" does.
func (r *Recorder) declaresAfter(role *role) bool {
	return slices.ContainsFunc(role.bindings, func(b compiledBinding) bool { return b.Kind <= InFunction })
}

// innermost returns the nearest scope of a kind or a wider one.
func (r *Recorder) innermost(kind scopeKind) *lexicalScope {
	i := len(r.blocks) - 1
	for r.blocks[i].kind < kind {
		i--
	}
	return &r.blocks[i]
}

// InFunction reports whether the walk is inside a function or a block.
func (r *Recorder) InFunction() bool { return r.innermost(blockScope).kind != outerScope }

// define declares the name of a definition, and notes its owner and, for a function, its type.
func (r *Recorder) define(n node, role *role, d *Candidate) {
	if d.Kind != symbol.Extension {
		r.Take(d.Name.Start)
	}
	var value, owner draft.Expr
	if role.function != nil {
		value = r.Value(n)
	}
	if !d.Owner.Empty() && (d.Kind != symbol.Module || !r.Facts.Namespaces) && d.Flags&Test == 0 {
		owner = r.Draft.Path(0, d.Owner, draft.AsType)
	}
	if d.Kind == symbol.Extension {
		owner = r.Draft.Path(owner, d.Name, draft.AsType)
	}
	r.Draft.Describe(d.Name.Start, value, owner)
	if d.Flags&Titled != 0 { // It is local to a scope that holds nothing.
		r.Draft.Declare(facts.NameOf(d.Name.Of(r.Source)), d.Name.Start, draft.Variable{Kind: draft.Defined})
		return
	}
	isPlain := d.Kind == symbol.Function || d.Kind.IsType() || d.Kind == symbol.Module || d.Kind == symbol.Method && r.scoping.VisibleMembers
	if scope := r.innermost(blockScope); isPlain && owner == 0 && (d.Flags&Declaration == 0 || scope.kind == outerScope) {
		v := draft.Variable{Scope: scope.span, Holds: r.after(n.EndByte()), Kind: draft.Defined, Outer: scope.kind == outerScope}
		v.Value = r.Draft.At(d.Name.Start, facts.Expr{Op: facts.Defined})
		r.Draft.Declare(facts.NameOf(d.Name.Of(r.Source)), d.Name.Start, v)
	}
}

// after returns where an assignment that ends at an offset is sure to have run.
func (r *Recorder) after(end uint32) span {
	return span{Start: end, End: max(end, r.blocks[len(r.blocks)-1].End)}
}

// use records a reference that a Use has found in n, and whose name the node match holds.
func (r *Recorder) use(n, match node, found symbol.Reference) {
	name, qualifier, relation := found.Name, found.Qualifier, found.Relation
	if relation == symbol.Import {
		r.useImport(n, name)
		return
	} else if !r.Take(name.Start) {
		return
	}
	ref, mode := draft.Ref{Role: facts.Mentions, Arguments: facts.AnyCount}, draft.AsType
	switch {
	case relation == symbol.Base:
		ref.Role = facts.Inherits
	case relation == symbol.Call && r.roleOf(n).handsOver:
		ref.Role, ref.Labels, mode = facts.Reads, facts.HandedOver, draft.AsCallee
	case relation == symbol.Call:
		ref.Role, mode = facts.Calls, draft.AsCallee
		if rule := r.valueRule(n, mode); rule != nil && rule.Arguments != "" {
			ref.Arguments, ref.Labels = r.countArguments(n, rule)
		} else if r.roleOf(n).macroCall {
			ref.Labels, mode = facts.MacroCall, draft.AsMacro
		}
	}
	if r.Facts.TypedCalls {
		mode = r.addTypes(&ref, n, match, mode)
	}
	ref.Expr = r.target(match, mode, name, qualifier)
	if relation == symbol.Base {
		if whole := r.Type(match); r.Draft.Expr(whole).Op == facts.Instance && r.Draft.NameOf(r.Draft.Expr(whole).A) == r.Draft.NameOf(ref.Expr) {
			ref.Expr = whole
		}
	}
	r.Draft.Refer(name.Start, ref)
}

// addTypes gives a reference what chooses among namesakes where types do, and returns the mode of its name.
func (r *Recorder) addTypes(ref *draft.Ref, n, match node, mode draft.Mode) draft.Mode {
	if way := r.roleOf(match).typeArguments; way != nil && !r.last(way, match).IsZero() {
		ref.Labels |= facts.HasTypeArguments
	}
	switch rule := r.valueRule(n, mode); {
	case ref.Role != facts.Calls || rule == nil:
	case rule.Op == facts.Instance:
		ref.Labels |= facts.Constructs
		return draft.AsType
	case rule.Op == facts.Call:
		ref.Call = r.Value(n)
	}
	return mode
}

// target returns the name or member that a node refers to.
func (r *Recorder) target(n node, mode draft.Mode, name, qualifier span) draft.Expr {
	var e draft.Expr
	if rule := r.valueRule(n, mode); rule != nil && rule.Op == facts.Call && rule.Name != "" {
		e = r.callee(n, rule)
	} else {
		e = r.withoutInstance(r.evaluate(n, mode))
	}
	if x := r.Draft.Expr(e); x.Op == facts.Element { // It has type arguments, as in f[T](x).
		e = x.A
	}
	switch wanted := facts.NameOf(name.Of(r.Source)); {
	case r.Draft.NameOf(e) == wanted:
		return e
	case qualifier.Empty():
		return r.Draft.Name(wanted, name.Start, mode)
	default:
		return r.Draft.Member(0, wanted)
	}
}

// useImport records an import for which the language has no hook.
func (r *Recorder) useImport(n node, path span) {
	if r.roleOf(n).statement != nil || path.Empty() {
		return
	}
	i := facts.Import{Path: string(path.Of(r.Source))}
	if path.Start > 0 && r.Source[path.Start-1] == '<' {
		i.Kind = facts.Angled
	}
	r.Draft.Import(path.Start, i)
}

// read records a name or a selection that no other rule has accounted for.
func (r *Recorder) read(n node, role *role) {
	name, qualifier := SpanOf(n), span{}
	if !role.identifier {
		name, qualifier = r.Resolve(n)
	}
	if name.Empty() || !r.Take(name.Start) {
		return
	}
	if isMinor := role.minorRead || r.Facts.ShoutedConstants && chars.IsShouted(name.Of(r.Source)); !isMinor || r.Draft.Minor {
		ref := draft.Ref{Expr: r.target(n, draft.AsValue, name, qualifier), Role: facts.Reads, Arguments: facts.AnyCount}
		if r.Facts.ReadsAreCalls {
			ref.Role = facts.Calls
		}
		r.Draft.Refer(name.Start, ref)
	}
}

// push adds what a selector finds in n to r.found, and returns where that starts. The caller cuts it off again.
func (r *Recorder) push(s selector, n node) int {
	base := len(r.found)
	r.found = s.appendMatches(r.found, n)
	return base
}

// InFunctionBeyondType reports whether any scope around the walk is a function.
func (r *Recorder) InFunctionBeyondType() bool {
	return slices.ContainsFunc(r.blocks, func(s lexicalScope) bool { return s.kind == functionScope })
}

// EnterBlock makes the rest of a node, which ends where the present one does, a block.
func (r *Recorder) EnterBlock(n treesitter.Node) {
	r.blocks = append(r.blocks, lexicalScope{span: SpanOf(n), kind: blockScope})
}

// InType reports whether any scope around the walk is a type.
func (r *Recorder) InType() bool {
	return slices.ContainsFunc(r.scopes, func(s scope) bool { return s.place == Member })
}
