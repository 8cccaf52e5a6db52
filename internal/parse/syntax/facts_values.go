package syntax

import (
	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/facts/draft"
	"sindexer/internal/parse/treesitter"
)

const (
	// maxValueDepth bounds the recursion into an expression.
	maxValueDepth = 200
	// mostItems bounds the alternatives of a union and the parts of a tuple.
	mostItems = 16
)

// Value returns what an expression stands for.
func (r *Recorder) Value(n treesitter.Node) draft.Expr { return r.evaluate(n, draft.AsValue) }

// Type returns a value of the type that a node names.
func (r *Recorder) Type(n treesitter.Node) draft.Expr { return r.evaluate(n, draft.AsType) }

// Entity returns the type or module itself that a node names.
func (r *Recorder) Entity(n treesitter.Node) draft.Expr { return r.withoutInstance(r.Type(n)) }

// Macro returns the macro that a node names.
func (r *Recorder) Macro(n treesitter.Node) draft.Expr { return r.evaluate(n, draft.AsMacro) }

// NameOf returns the name that a node's text is, without any quotes.
func (r *Recorder) NameOf(n treesitter.Node) facts.Name {
	return facts.NameOf(chars.Unquote(r.Source, SpanOf(n)).Of(r.Source))
}

func (r *Recorder) withoutInstance(e draft.Expr) draft.Expr {
	for r.Draft.Expr(e).Op == facts.Instance || r.Draft.Expr(e).Op == facts.Given {
		e = r.Draft.Expr(e).A
	}
	return e
}

func (r *Recorder) valueRule(n node, mode draft.Mode) *compiledValue {
	rules := r.roleOf(n).values
	for i := range rules {
		if rule := &rules[i]; (!rule.InTypes || mode == draft.AsType) && r.holds(&rule.guard, n) {
			return rule
		}
	}
	return nil
}

func (r *Recorder) evaluate(n node, mode draft.Mode) (e draft.Expr) {
	if n.IsZero() || r.depth >= maxValueDepth {
		return 0
	}
	role := r.roleOf(n)
	if role.typeIdentifier {
		mode = draft.AsType
	}
	if role.identifier && len(role.values) == 0 {
		return r.inMode(r.Draft.Word(SpanOf(n), mode), mode)
	}
	// A chain asks for each of its links again and again, and always as a value.
	known := &r.values[n.Number()]
	if *known != 0 && mode == draft.AsValue {
		return *known - 1
	}
	r.depth++
	if rule := r.valueRule(n, mode); rule != nil {
		e = r.apply(n, rule, mode)
	} else if role.function != nil {
		e = r.function(n, role.function, r.resultOf(n, role.function))
	} else {
		e = r.byName(n, role, mode)
	}
	if role.typeArguments != nil {
		e = r.given(e, r.list(role.typeArguments, n, draft.AsType, mostItems), mode)
	}
	if r.depth--; mode == draft.AsValue {
		*known = e + 1
	}
	return e
}

// given returns a name with a list of type arguments.
func (r *Recorder) given(name, arguments draft.Expr, mode draft.Mode) draft.Expr {
	if arguments == 0 {
		return name
	} else if mode == draft.AsType {
		return r.Draft.Add(facts.Expr{Op: facts.Instance, A: r.withoutInstance(name), B: arguments})
	}
	return r.Draft.Add(facts.Expr{Op: facts.Given, A: name, B: arguments})
}

// inMode turns the name of a type into a value of it.
func (r *Recorder) inMode(name draft.Expr, mode draft.Mode) draft.Expr {
	if mode == draft.AsType {
		return r.Draft.Apply(facts.Instance, name)
	}
	return name
}

// byName evaluates a node that has no rule of its own, by the way to the name that it holds.
func (r *Recorder) byName(n node, role *role, mode draft.Mode) draft.Expr {
	if role.identifier {
		return r.inMode(r.Draft.Word(SpanOf(n), mode), mode)
	} else if role.inner == nil {
		return 0
	}
	inner := r.last(role.inner, n)
	if !role.qualifies {
		return r.evaluate(inner, mode)
	}
	var receiver node
	for child := range n.Children() {
		if child.EndByte() <= inner.StartByte() && child.IsNamed() && !r.roleOf(child).comment {
			receiver = child
			break
		}
	}
	if receiver.IsZero() {
		return r.evaluate(inner, mode)
	}
	return r.inMode(r.selection(r.receiver(receiver, mode == draft.AsType), inner), mode)
}

func (r *Recorder) receiver(n node, static bool) draft.Expr {
	if static {
		return r.Entity(n)
	}
	return r.Value(n)
}

// selection returns the member of a value that a node names. The name may be qualified in turn, as b::c is in a::b::c.
func (r *Recorder) selection(of draft.Expr, n node) draft.Expr {
	name, qualifier := r.Resolve(n)
	if name.Empty() {
		return 0
	} else if !qualifier.Empty() && of != 0 {
		of = r.Draft.Path(of, qualifier, draft.AsType)
	}
	return r.Draft.Member(of, facts.NameOf(name.Of(r.Source)))
}

func (r *Recorder) apply(n node, rule *compiledValue, mode draft.Mode) draft.Expr {
	if rule.Read != nil {
		return rule.Read(r, n)
	}
	d := r.Draft
	switch rule.Op {
	case Same:
		return r.evaluate(r.last(rule.of, n), mode)
	case Evaluated:
		return r.Value(r.last(rule.of, n))
	case facts.Member:
		return r.inMode(r.selection(r.receiver(r.last(rule.of, n), rule.Static || mode == draft.AsType), r.last(rule.name, n)), mode)
	case facts.Call:
		count, _ := r.countArguments(n, rule)
		callee, passed := r.callee(n, rule), rule.arguments
		if rule.Trailing != "" && r.last(passed, n).IsZero() {
			passed = rule.trailing
		}
		return d.Add(facts.Expr{Op: facts.Call, A: callee, B: r.list(passed, n, draft.AsValue, facts.KeptArguments), N: int32(count)})
	case facts.Instance:
		if arguments := r.typeArguments(n, rule); arguments != 0 {
			return d.Add(facts.Expr{Op: facts.Instance, A: r.Entity(r.last(rule.of, n)), B: arguments})
		}
		return r.Type(r.last(rule.of, n))
	case facts.TypeOf:
		return d.Apply(facts.TypeOf, r.Type(r.last(rule.of, n)))
	case facts.Either:
		return r.anyOf(rule.of, n, withoutCallee(mode))
	case facts.Tuple:
		return d.Add(facts.Expr{Op: facts.Tuple, A: r.list(rule.of, n, withoutCallee(mode), mostItems)})
	case facts.Sequence:
		mode = withoutCallee(mode)
		return d.Add(facts.Expr{Op: facts.Sequence, A: r.evaluate(r.last(rule.of, n), mode), B: r.evaluate(r.last(rule.with, n), mode)})
	case facts.Builtin:
		if rule.Word == "" {
			return d.Add(facts.Expr{Op: facts.Builtin, Name: r.NameOf(n)})
		}
		return d.Builtin(rule.Word)
	case facts.Nothing:
		return d.Add(facts.Expr{Op: facts.Nothing})
	case facts.Unknown:
		return 0
	}
	return d.Apply(rule.Op, r.Value(r.last(rule.of, n)))
}

func (r *Recorder) typeArguments(n node, rule *compiledValue) draft.Expr {
	first, base := r.push(rule.with, n), len(r.operands)
	for i, end := first, min(len(r.found), first+mostItems); i < end; i++ {
		if argument := r.found[i]; rule.Skip == "" || r.TypeOf(argument) != rule.Skip {
			value := r.Type(argument)
			r.operands = append(r.operands, value)
		}
	}
	r.found = r.found[:first]
	return r.popList(base)
}

func withoutCallee(mode draft.Mode) draft.Mode {
	if mode == draft.AsCallee {
		return draft.AsValue
	}
	return mode
}

// callee returns what a call calls.
func (r *Recorder) callee(n node, rule *compiledValue) draft.Expr {
	of := r.last(rule.of, n)
	switch {
	case rule.Op == facts.Instance:
		return r.Entity(of)
	case rule.Word != "":
		return r.Draft.Member(r.Value(of), facts.Named(rule.Word))
	case rule.Name == "":
		return r.evaluate(of, draft.AsCallee)
	}
	name := r.last(rule.name, n)
	if of.IsZero() {
		return r.evaluate(name, draft.AsCallee)
	}
	return r.selection(r.receiver(of, rule.Static), name)
}

func (r *Recorder) countArguments(n node, rule *compiledValue) (count uint8, labels facts.Labels) {
	base := r.push(rule.arguments, n)
	if rule.Trailing != "" {
		r.push(rule.trailing, n)
	}
	count = uint8(min(len(r.found)-base, facts.AnyCount))
	for _, argument := range r.found[base:] {
		if r.roleOf(argument).spread || argument.IsError() {
			count = facts.AnyCount
		} else if len(r.label) == 0 {
			continue
		} else if label := r.last(r.label, argument); !label.IsZero() {
			labels |= facts.LabelOf(r.NameOf(label))
		}
	}
	r.found = r.found[:base]
	return count, labels
}

// evaluateAll pushes the values of the first nodes that a selector finds on r.operands, and returns where they start.
func (r *Recorder) evaluateAll(s selector, n node, mode draft.Mode, most int) int {
	first, base := r.push(s, n), len(r.operands)
	for i, end := first, min(len(r.found), first+most); i < end; i++ {
		value := r.evaluate(r.found[i], mode)
		r.operands = append(r.operands, value)
	}
	r.found = r.found[:first]
	return base
}

func (r *Recorder) list(s selector, n node, mode draft.Mode, most int) draft.Expr {
	return r.popList(r.evaluateAll(s, n, mode, most))
}

func (r *Recorder) popList(base int) draft.Expr {
	list := r.Draft.List(r.operands[base:]...)
	r.operands = r.operands[:base]
	return list
}

func (r *Recorder) anyOf(s selector, n node, mode draft.Mode) (e draft.Expr) {
	base := r.evaluateAll(s, n, mode, mostItems)
	for i, value := range r.operands[base:] {
		if i == 0 {
			e = value
		} else {
			e = r.Draft.Either(e, value)
		}
	}
	r.operands = r.operands[:base]
	return e
}
