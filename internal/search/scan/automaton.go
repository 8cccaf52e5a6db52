package scan

import (
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"
)

// automaton runs a program over text. It is a DFA that is built as the text needs it: one table lookup a byte,
// where package regexp would take many times as long. It is for one goroutine.
type automaton struct {
	program *syntax.Prog
	goal    goal
	// next holds 256 transitions per state, each the offset of a state's own, or unknown or matched. Bytes beyond
	// ASCII stay unknown there: their runes are in wide.
	next   []int32
	wide   map[wideStep]int32
	states []state
	known  map[string]int32
	// starts holds the first state by the kind of rune before it, once known. resets counts how often all were forgotten.
	starts [4]int32
	resets int

	visited []bool
	stack   []uint32
}

// goal is what an automaton looks for.
type goal uint8

const (
	// anyInLine stops at the first place where a match ends. No match passes a line break.
	anyInLine goal = iota
	// leftmost goes on to the end of the match that starts first and that the expression prefers.
	leftmost
	// longest takes only matches that start where it does, and goes on while there may be a longer one.
	longest
)

// These stand for what is no character, and so match nothing.
const (
	invalidByte = unicode.MaxRune + 1 + iota
	textEdge
)

// state is the instructions that wait for the next rune, and a rune that stands for the one before.
type state struct {
	waiting []uint32
	before  rune
	// accepts says that a match ended ahead of the rune before, and closed that no further match may start.
	accepts, closed bool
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

func newAutomaton(program *syntax.Prog, goal goal) *automaton {
	a := &automaton{program: program, goal: goal, visited: make([]bool, len(program.Inst))}
	a.reset()
	return a
}

func (a *automaton) reset() {
	a.next, a.states = append(a.next[:0], make([]int32, lineStart)...), append(a.states[:0], state{})
	a.wide, a.known = map[wideStep]int32{}, map[string]int32{}
	a.starts, a.resets = [4]int32{}, a.resets+1
	a.intern(state{before: -1})
}

func (a *automaton) intern(s state) int32 {
	key := binary.LittleEndian.AppendUint32(nil, uint32(s.before))
	key = append(key, bit(s.accepts), bit(s.closed))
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

func bit(set bool) byte {
	if set {
		return 1
	}
	return 0
}

// orInvalid tells a byte that is not UTF-8 from the replacement character, given what was decoded.
func orInvalid(r rune, size int) (rune, int) {
	switch {
	case size == 0:
		return textEdge, 0
	case size == 1 && r == utf8.RuneError:
		return invalidByte, 1
	}
	return r, size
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
			r, size = orInvalid(utf8.DecodeRune(text[at:]))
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

// boundaryRune returns an ASCII rune that is to word boundaries what r is, or -1 for the edge of what is searched.
func (a *automaton) boundaryRune(r rune) rune {
	switch {
	case r == textEdge, r == '\n' && a.goal == anyInLine:
		return -1
	case r == '\n':
		return r
	case r < utf8.RuneSelf && !syntax.IsWordChar(r):
		return ' '
	case r < utf8.RuneSelf, unicode.In(r, wordTables...):
		return 'a'
	}
	return ' '
}

func (a *automaton) advance(s state, r rune) int32 {
	to := state{before: a.boundaryRune(r), closed: s.closed || a.goal == longest}
	context := syntax.EmptyOpContext(s.before, to.before)
	if s.before != 'a' {
		context |= emptyNoWordBefore
	}
	if to.before != 'a' {
		context |= emptyNoWordAfter
	}
	clear(a.visited)
	// What the expression prefers is on top of the stack, and a new start comes last.
	if a.stack = append(a.stack[:0], s.waiting...); !s.closed {
		a.stack = append(a.stack, uint32(a.program.Start))
	}
	for slices.Reverse(a.stack); len(a.stack) > 0; {
		pc := a.stack[len(a.stack)-1]
		if a.stack = a.stack[:len(a.stack)-1]; a.visited[pc] {
			continue
		}
		a.visited[pc] = true
		switch instruction := &a.program.Inst[pc]; instruction.Op {
		case syntax.InstMatch:
			if a.goal == anyInLine {
				return matched
			}
			if to.accepts, to.closed = true, true; a.goal == leftmost {
				a.stack = a.stack[:0]
			}
		case syntax.InstFail:
		case syntax.InstAlt, syntax.InstAltMatch:
			a.stack = append(a.stack, instruction.Arg, instruction.Out)
		case syntax.InstCapture, syntax.InstNop:
			a.stack = append(a.stack, instruction.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(instruction.Arg)&^context == 0 {
				a.stack = append(a.stack, instruction.Out)
			}
		default:
			if instruction.MatchRune(r) {
				to.waiting = append(to.waiting, instruction.Out)
			}
		}
	}
	if r == '\n' && a.goal == anyInLine {
		return lineStart
	}
	if a.goal != leftmost { // the order does not count, and so there are fewer states
		slices.Sort(to.waiting)
		to.waiting = slices.Compact(to.waiting)
	}
	return a.intern(to)
}
