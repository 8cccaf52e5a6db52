package draft

import (
	"slices"
	"testing"

	"sindexer/internal/parse/facts"
)

func TestAVariableHidesAFunctionOnlyInItsScope(t *testing.T) {
	const text = "run()\n{run=0;\nrun()}\nrun()\nrun()\n"
	name := facts.Named("run")
	for separateCalls, want := range map[bool][]uint32{false: {1, 4}, true: {1, 3, 4}} {
		var d Draft
		d.Reset()
		d.Scoping = &Scoping{SeparateCalls: separateCalls}
		d.SetSource([]byte(text), nil, span{End: uint32(len(text))})
		call := func(at uint32) { d.Refer(at, Ref{Expr: d.Name(name, at, AsCallee)}) }
		for _, at := range []uint32{21, 14, 0} { // in any order, and before the declaration
			call(at)
		}
		d.Declare(name, 7, Variable{Scope: span{Start: 6, End: 20}})
		mark := d.Mark()
		call(27)
		d.Rewind(mark)

		var lines []uint32
		for _, ref := range d.Link([]byte(text), nil).Refs {
			lines = append(lines, ref.Line)
		}
		if !slices.Equal(lines, want) {
			t.Errorf("with separate calls %v, the calls are on lines %v", separateCalls, lines)
		}
	}
}
