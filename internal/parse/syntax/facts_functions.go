package syntax

import (
	"cmp"
	"slices"

	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/facts/draft"
	"sindexer/internal/parse/treesitter"
)

// result is the name of a variable that each function has, and to which its return statements assign.
var result = facts.Named("return value")

// plainParameter is the rule for a parameter that is only a pattern.
var plainParameter = compiledParameter{Parameter: &Parameter{}, types: selector{}, optional: selector{}, labels: selector{}}

func (r *Recorder) parameterRule(n node) *compiledParameter {
	rules := r.roleOf(n).parameters
	for i := range rules {
		if r.holds(&rules[i].guard, n) {
			return &rules[i]
		}
	}
	return &plainParameter
}

func (r *Recorder) parameterType(n node, rule *compiledParameter) draft.Expr {
	e := r.Type(r.last(rule.types, n))
	if rule.Kind == Rest {
		return r.Draft.Add(facts.Expr{Op: facts.Sequence, A: e})
	}
	return e
}

// resultOf returns a function's declared result, or else what it returns.
func (r *Recorder) resultOf(n node, f *compiledFunction) draft.Expr {
	base := r.evaluateAll(f.result, n, draft.AsType, mostItems)
	switch count := len(r.operands) - base; {
	case count > 1:
		return r.Draft.Apply(facts.Tuple, r.popList(base))
	case count == 1:
		declared := r.operands[base]
		if r.operands = r.operands[:base]; declared != 0 {
			return declared
		}
	}
	if body := r.Value(r.last(f.body, n)); body != 0 || len(r.Facts.Returns) == 0 {
		return body
	}
	return r.Draft.Name(result, n.StartByte(), draft.AsValue)
}

// function returns the value of a function that has a result.
func (r *Recorder) function(n node, f *compiledFunction, result draft.Expr) draft.Expr {
	var accepted, required facts.Labels
	least, most, takesReceiver := 0, 0, false
	first, base := r.push(f.parameters, n), len(r.operands)
	for i, end := first, len(r.found); i < end; i++ {
		parameter := r.found[i]
		rule := r.parameterRule(parameter)
		if rule.Kind == Receiver || i == first && rule.Kind == One && r.Facts.Receiver != nil && r.Facts.Receiver(r, n) != 0 {
			takesReceiver = true
			continue
		} else if rule.Kind == None {
			continue
		}
		names := r.push(rule.names, parameter)
		count, optional := max(len(r.found)-names, 1), rule.Kind != One || !r.last(rule.optional, parameter).IsZero()
		if r.found, most = r.found[:names], most+count; rule.Kind != One {
			most = facts.AnyCount
		} else if !optional {
			least += count
		}
		if label := r.last(rule.labels, parameter); !label.IsZero() && string(r.TextOf(label)) != "_" {
			if accepted |= facts.LabelOf(r.NameOf(label)); !optional {
				required |= facts.LabelOf(r.NameOf(label))
			}
		}
		if !r.Facts.OnlyResults && len(r.operands)-base < mostItems {
			value := r.parameterType(parameter, rule)
			for range count {
				r.operands = append(r.operands, value)
			}
		}
	}
	if r.found = r.found[:first]; f.AnyArguments {
		least, most = 0, facts.AnyCount
	} else if !r.last(f.rest, n).IsZero() {
		most = facts.AnyCount
		rest := r.Type(r.last(f.restType, n))
		r.operands = append(r.operands, rest)
	}
	arity := facts.Arity{Least: uint8(min(least, facts.AnyCount)), Most: uint8(min(most, facts.AnyCount)), Receiver: takesReceiver}
	return r.Draft.Add(facts.Expr{Op: facts.Function, A: result, B: r.popList(base), N: arity.Pack(), Name: facts.PackLabels(accepted, required)})
}

// openFunction declares the parameters of a function whose scope has been entered.
func (r *Recorder) openFunction(n node, f *compiledFunction) {
	scope := SpanOf(n)
	if len(r.Facts.Returns) > 0 && r.last(f.result, n).IsZero() {
		nothing := r.Draft.Add(facts.Expr{Op: facts.Nothing})
		r.Draft.Declare(result, scope.Start, draft.Variable{Scope: scope, Holds: span{Start: scope.Start, End: scope.Start}, Value: nothing})
	}
	first, position := r.push(f.parameters, n), 0
	for i, end := first, len(r.found); i < end; i++ {
		parameter := r.found[i]
		rule := r.parameterRule(parameter)
		v := draft.Variable{Scope: scope, Holds: span{Start: parameter.EndByte(), End: scope.End}, Value: r.parameterType(parameter, rule)}
		if r.Facts.Sequential {
			v.Scope.Start = parameter.EndByte()
		}
		if i == first && rule.Kind == One && r.Facts.Receiver != nil {
			v.Value = cmp.Or(r.Facts.Receiver(r, n), v.Value)
		}
		if v.Value != 0 {
			v.Kind = draft.Typed
		}
		if v.Value == 0 && rule.Kind == One && !r.Facts.OnlyResults {
			v.Value = r.PassedValue(n, position)
		}
		names := r.push(rule.names, parameter)
		for j, end := names, len(r.found); j < end; j++ {
			r.destructure(r.found[j], v, 0)
		}
		if r.found = r.found[:names]; rule.Kind != Receiver && rule.Kind != None {
			position++
		}
	}
	r.found = r.found[:first]
}

// PassedValue returns what a function that is an argument of a call is passed at a position.
func (r *Recorder) PassedValue(function treesitter.Node, position int) draft.Expr {
	const farthest, most = 4, 8
	call := function
	for range farthest {
		if call = call.Parent(); call.IsZero() || position >= most {
			break
		}
		rule := r.valueRule(call, draft.AsValue)
		if rule == nil || rule.Arguments == "" {
			continue
		}
		base := r.push(rule.arguments, call)
		argument := slices.IndexFunc(r.found[base:min(len(r.found), base+most)], func(n node) bool { return n.EndByte() == function.EndByte() })
		if r.found = r.found[:base]; argument < 0 {
			break
		}
		if rule.Word != "" { // Each is the argument of a call of its own.
			argument = 0
		}
		return r.Draft.Add(facts.Expr{Op: facts.Parameter, A: r.callee(call, rule), N: int32(argument<<8 | position)})
	}
	return 0
}

// addResult notes a value that the function around the walk returns.
func (r *Recorder) addResult(n node) {
	if scope := r.innermost(functionScope); scope.kind == functionScope {
		nowhere := span{Start: n.EndByte(), End: n.EndByte()}
		r.Draft.Declare(result, n.StartByte(), draft.Variable{Scope: scope.span, Holds: nowhere, Value: r.Value(n)})
	}
}
