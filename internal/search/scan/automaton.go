package scan

import (
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"
)

// automaton says which lines match a program. It is a DFA that is built as the text needs it: one table lookup a byte,
// where package regexp would take many times as long. It is for one goroutine.
type automaton struct {
	program *syntax.Prog
	// spansLines lets a match go on past a line break.
	spansLines bool
	// next holds 256 transitions per state, each the offset of a state's own, or unknown or matched. Bytes beyond
	// ASCII stay unknown there: their runes are in wide.
	next   []int32
	wide   map[wideStep]int32
	states []state
	known  map[string]int32

	visited []bool
	stack   []uint32
}

// state is the instructions that wait for the next rune, and a rune that stands for the one before.
type state struct {
	waiting []uint32
	before  rune
}

type wideStep struct {
	from int32
	on   rune
}

const (
	unknown, matched = 0, -1
	// The state at the start of a line is the second, since the offset of the first means unknown.
	lineStart = 256
	// maxStates bounds the memory. When it is reached, the states are forgotten.
	maxStates = 4096
)

func newAutomaton(program *syntax.Prog, spansLines bool) *automaton {
	a := &automaton{program: program, spansLines: spansLines, visited: make([]bool, len(program.Inst))}
	a.reset()
	return a
}

func (a *automaton) reset() {
	a.next, a.states = append(a.next[:0], make([]int32, lineStart)...), append(a.states[:0], state{})
	a.wide, a.known = map[wideStep]int32{}, map[string]int32{}
	a.intern(state{before: -1})
}

func (a *automaton) intern(s state) int32 {
	key := binary.LittleEndian.AppendUint32(nil, uint32(s.before))
	for _, pc := range s.waiting {
		key = binary.LittleEndian.AppendUint32(key, pc)
	}
	offset, ok := a.known[string(key)]
	if !ok {
		offset = int32(len(a.next))
		a.known[string(key)], a.states, a.next = offset, append(a.states, s), append(a.next, make([]int32, 256)...)
	}
	return offset
}

// find returns where in text the first match ends, or -1. Text is whole lines, and the last need not have its line break.
func (a *automaton) find(text []byte) int {
	state, at := a.run(lineStart, text)
	if at < 0 && len(text) > 0 && text[len(text)-1] != '\n' && a.step(state, '\n') == matched {
		return len(text)
	}
	return at
}

// run goes on from a state through whole characters. It returns matched and where the first match ends, or else the
// last state and -1. A match shows only at the character that follows it.
func (a *automaton) run(current int32, text []byte) (_ int32, end int) {
	for at := 0; at < len(text); at++ {
		next, size := a.next[int(current)+int(text[at])], 1
		if next > 0 {
			current = next
			continue
		}
		if next == unknown {
			var r rune
			r, size = utf8.DecodeRune(text[at:])
			next = a.step(current, r)
		}
		if next == matched {
			return matched, at
		}
		current, at = next, at+size-1
	}
	return current, -1
}

// step returns a transition, and works it out if it is new.
func (a *automaton) step(from int32, r rune) int32 {
	if r < utf8.RuneSelf && a.next[from+r] != unknown {
		return a.next[from+r]
	} else if to, ok := a.wide[wideStep{from, r}]; ok {
		return to
	}
	s := a.states[from/256]
	if len(a.states) >= maxStates || len(a.wide) >= 64*maxStates {
		a.reset()
		from = a.intern(s)
	}
	to := a.advance(s, r)
	if r < utf8.RuneSelf {
		a.next[from+r] = to
	} else {
		a.wide[wideStep{from, r}] = to
	}
	return to
}

// boundaryRune returns an ASCII rune that is to word boundaries what r is, or -1 for the end of a line.
func boundaryRune(r rune) rune {
	switch {
	case r == '\n':
		return -1
	case unicode.In(r, wordTables...):
		return 'a'
	}
	return ' '
}

func (a *automaton) advance(s state, r rune) int32 {
	context := syntax.EmptyOpContext(s.before, boundaryRune(r))
	clear(a.visited)
	var waiting []uint32
	for a.stack = append(append(a.stack[:0], uint32(a.program.Start)), s.waiting...); len(a.stack) > 0; {
		pc := a.stack[len(a.stack)-1]
		if a.stack = a.stack[:len(a.stack)-1]; a.visited[pc] {
			continue
		}
		a.visited[pc] = true
		switch instruction := &a.program.Inst[pc]; instruction.Op {
		case syntax.InstMatch:
			return matched
		case syntax.InstFail:
		case syntax.InstAlt, syntax.InstAltMatch:
			a.stack = append(a.stack, instruction.Out, instruction.Arg)
		case syntax.InstCapture, syntax.InstNop:
			a.stack = append(a.stack, instruction.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(instruction.Arg)&^context == 0 {
				a.stack = append(a.stack, instruction.Out)
			}
		default:
			if instruction.MatchRune(r) {
				waiting = append(waiting, instruction.Out)
			}
		}
	}
	if r == '\n' && !a.spansLines {
		return lineStart
	}
	slices.Sort(waiting)
	return a.intern(state{slices.Compact(waiting), boundaryRune(r)})
}
