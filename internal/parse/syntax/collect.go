package syntax

import (
	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/parse/treesitter"
)

// A Candidate is a definition as the tree shows it. Its Span lacks the comments and decorators in front, and its
// Signature may be too long.
type Candidate struct {
	symbol.Definition
	// Lead is the text before the first name of the declaration, where its modifiers are.
	Lead         span
	Flags        Flags
	Surroundings Surroundings
	// pass counts the parses before the one that found the candidate.
	pass uint32
	// label is the visibility that the latest access label inside a type has set, if there has been one.
	label    Flags
	labelled bool
}

// findings is what the walks over a file's trees have found.
type findings struct {
	candidates []Candidate
	refs       []symbol.Reference
	// attributes holds the decorators, annotations and attributes.
	attributes []span
	// exports holds the names that are exported apart from their definitions.
	exports []span
	// quoted holds code that the tree shows as mere tokens, such as the items inside a Rust macro call.
	quoted []span
	// misread holds code whose tree has no error but cannot be right.
	misread []span
}

// A scope is a node that encloses the walk's position.
type scope struct {
	end   uint32
	place Surroundings
	// definition is the index of the scope's candidate, or symbol.NoParent for a closure.
	definition int32
	// access is the visibility that a label such as "private:" has set.
	access Flags
}

// A Collector walks trees and applies a program's rules.
type Collector struct {
	*Program
	findings
	withReferences bool
	pass           uint32
	// recording says that the recorder has a draft, and that references are wanted.
	recording bool
	recorder  Recorder

	// Source is the text of the tree being walked.
	Source []byte
	// firstOfPass is the index of the first candidate from that tree.
	firstOfPass int
	scopes      []scope
	// wrapper is the latest wrapper, and wrapperSpan its span with those of the wrappers around it.
	wrapper     node
	wrapperSpan span
	// matches is a stack of the nodes that selectors have found.
	matches []node
	draft   Candidate
}

func (c *Collector) reset(p *Program, withReferences bool) {
	c.Program, c.withReferences, c.pass = p, withReferences, 0
	if c.recording = withReferences && c.recorder.Draft != nil; c.recording {
		c.recorder.Draft.Rewind(c.recorder.start)
	}
	c.candidates, c.refs = c.candidates[:0], c.refs[:0]
	c.attributes, c.exports = c.attributes[:0], c.exports[:0]
	c.quoted, c.misread = c.quoted[:0], c.misread[:0]
}

// collect adds what the tree of source holds to the findings.
func (c *Collector) collect(tree *treesitter.Tree, source []byte) {
	c.Source, c.firstOfPass = source, len(c.candidates)
	c.wrapper, c.wrapperSpan = node{}, span{}
	c.scopes = append(c.scopes[:0], scope{end: ^uint32(0), place: TopLevel, definition: symbol.NoParent})
	wanted := c.forDefinitions
	if c.withReferences {
		wanted = c.forReferences
	}
	if c.recording {
		wanted = c.recorder.begin(c, tree)
	}
	for n := range tree.Select(wanted) {
		for start := n.StartByte(); c.scope().end <= start; {
			c.scopes = c.scopes[:len(c.scopes)-1]
		}
		c.visit(n, c.roleOf(n))
	}
	c.pass++
}

func (c *Collector) scope() *scope { return &c.scopes[len(c.scopes)-1] }

func (c *Collector) visit(n node, r *role) {
	here := c.scope()
	if r.wraps {
		c.wrapper, c.wrapperSpan = n, c.withWrappers(n)
	}
	if r.decorator {
		c.attributes = append(c.attributes, SpanOf(n))
	}
	if r.yields && here.definition != symbol.NoParent {
		c.candidates[here.definition].Flags |= Generator
	}
	place, depth, known := here.place, len(c.scopes), len(c.candidates)
	for i := range r.rules {
		if rule := &r.rules[i]; (rule.In == 0 || rule.In&place != 0) && c.holds(&rule.guard, n) {
			c.define(n, rule)
			break
		}
	}
	if r.closure && len(c.scopes) == depth {
		c.scopes = append(c.scopes, scope{end: n.EndByte(), place: Local, definition: symbol.NoParent})
	}
	if c.recording {
		c.recorder.visit(n, r, c.candidates[known:])
	}
	if c.withReferences {
		for i := range r.uses {
			if u := &r.uses[i]; c.holds(&u.guard, n) {
				c.refer(n, u)
				break
			}
		}
	}
	if c.recording && (r.read || r.minorRead) {
		c.recorder.read(n, r)
	}
}

func (c *Collector) holds(g *guard, n node) bool {
	if g.test != nil && !g.test(c.Source, n) || g.unless != nil && !c.last(g.unless, n).IsZero() {
		return false
	}
	if g.when == nil {
		return true
	}
	match := c.last(g.when, n)
	return !match.IsZero() && (g.is == nil || g.is[string(c.TextOf(match))])
}

// last returns the last node that s selects from n, or the zero node. A lone field is taken to hold one node.
func (c *Collector) last(s selector, n node) node {
	if len(s) == 1 && len(s[0]) == 1 && s[0][0].test == inField {
		return n.ChildByField(s[0][0].field)
	}
	base := len(c.matches)
	c.matches = s.appendMatches(c.matches, n)
	var match node
	if len(c.matches) > base {
		match = c.matches[len(c.matches)-1]
	}
	c.matches = c.matches[:base]
	return match
}

// TextOf returns the text of n, or nil for the zero node.
func (c *Collector) TextOf(n node) []byte {
	if n.IsZero() {
		return nil
	}
	return SpanOf(n).Of(c.Source)
}

// maxNames bounds the names of one declaration, since a hook may look through the declaration for each.
const maxNames = 256

// define adds a candidate for each name that the rule finds in n. Several names share out the node's span.
func (c *Collector) define(n node, r *compiledRule) {
	c.matches = r.names.appendMatches(c.matches[:0], n)
	count, first := len(c.matches), len(c.candidates)
	if !r.List {
		count = min(count, maxNames)
	}
	if count == 0 {
		return
	}
	// The draft lives in the collector, since a local variable that a hook sees would be allocated.
	d := &c.draft
	var lead span
	for i := range count {
		item := c.matches[i]
		c.describe(n, r, d)
		var qualifier span
		if d.Name, qualifier = c.Resolve(item); d.Owner.Empty() {
			d.Owner = WithoutTypeArguments(c.Source, qualifier)
		}
		if i == 0 {
			lead = span{Start: d.Span.Start, End: max(d.Name.Start, item.StartByte())}
		} else {
			d.Span.Start = item.StartByte()
		}
		if i < count-1 {
			d.Span.End = item.EndByte()
		}
		if d.Lead = lead; r.List {
			d.Span, d.Lead = SpanOf(item), span{}
		}
		if (r.Refine == nil || r.Refine(c, n, item, d)) && !d.Name.Empty() {
			c.candidates = append(c.candidates, *d)
		}
	}
	if len(c.candidates) > first {
		c.enter(n, r.Members)
	}
}

// describe sets d to what all the names of a declaration have in common.
func (c *Collector) describe(n node, r *compiledRule, d *Candidate) {
	here, whole := c.scope(), c.withWrappers(n)
	*d = Candidate{}
	d.Kind, d.Span, d.Signature = r.Kind, whole, whole
	d.Flags, d.Surroundings, d.pass = r.Flags|here.access, here.place, c.pass
	if r.bodies != nil {
		if body := c.last(r.bodies, n); !body.IsZero() {
			d.Signature.End = body.StartByte()
		}
	}
	if r.owners != nil {
		d.Owner, _ = c.Resolve(c.last(r.owners, n))
	}
	if c.genericsPath != nil && HasBody(d.Kind) && !c.last(c.genericsPath, n).IsZero() {
		d.Flags |= Generic
	}
}

// HasBody reports whether a definition of the kind is a header followed by members or statements.
func HasBody(k symbol.Kind) bool { return k >= symbol.Function && k <= symbol.Extension }

// withWrappers returns the span of n with that of the wrappers that end with it.
func (c *Collector) withWrappers(n node) span {
	if end := c.wrapperSpan.End; end >= n.EndByte() {
		// The text is asked first, because a distant parent is slow to find.
		if rest := chars.SkipSpace(c.Source, n.EndByte(), end); (rest == end || c.Source[rest] == ';') && n.Parent() == c.wrapper {
			return c.wrapperSpan
		}
	}
	return SpanOf(n)
}

// enter opens the scope of the newest candidate, which n defines.
func (c *Collector) enter(n node, access Flags) {
	index := len(c.candidates) - 1
	inner := scope{end: n.EndByte(), definition: int32(index), access: access}
	switch kind := c.candidates[index].Kind; {
	case kind.IsCallable():
		inner.place = Local
	case kind.IsType() || kind == symbol.Extension:
		inner.place = Member
	case kind == symbol.Module:
		inner.place = TopLevel
	default:
		return
	}
	c.scopes = append(c.scopes, inner)
}

func (c *Collector) refer(n node, u *compiledUse) {
	c.matches = u.names.appendMatches(c.matches[:0], n)
	if last := len(c.matches) - 1; u.Joined && last >= 0 {
		name := span{Start: c.matches[0].StartByte(), End: c.matches[last].EndByte()}
		c.addReference(n, n, symbol.Reference{Name: name, Relation: u.Relation})
		return
	}
	for i := range len(c.matches) {
		ref, match := symbol.Reference{Relation: u.Relation}, c.matches[i]
		if u.Relation == symbol.Import {
			if r := c.roleOf(match); r.inner != nil && !r.qualifies {
				match = c.last(r.inner, match)
			}
			if !match.IsZero() {
				ref.Name = chars.Unquote(c.Source, SpanOf(match))
			}
		} else if ref.Name, ref.Qualifier = c.Resolve(match); !c.isWorthReferring(ref, u) {
			continue
		}
		c.addReference(n, match, ref)
	}
}

// addReference adds a reference that was found in n, and whose name the node match holds.
func (c *Collector) addReference(n, match node, ref symbol.Reference) {
	if c.refs = append(c.refs, ref); c.recording {
		c.recorder.use(n, match, ref)
	}
}

func (c *Collector) isWorthReferring(ref symbol.Reference, u *compiledUse) bool {
	name := ref.Name.Of(c.Source)
	isBuiltin := ref.Qualifier.Empty() && !u.EvenBuiltins && c.builtinSet[string(name)]
	return len(name) > 0 && !isBuiltin && (!u.Capitalized || !chars.IsLower(name[0]))
}
