package treesitter

import (
	"bytes"
	"slices"
)

// word is an identifier or keyword, with the arguments in parentheses that follow it.
type word struct {
	start, end, argumentsEnd uint32
	isMacro                  bool
}

func (w word) hasArguments() bool { return w.argumentsEnd > w.end }

// repairTokens supplies or drops a token or so, which mends most trouble with macros. Several of these repairs often
// work; they are in the order that is likeliest to keep the name of a definition.
func (r *recovery) repairTokens() bool {
	r.spent += nearby
	start := r.skipSpace(r.stuck, r.stuck+nearby)
	previousEnd := r.skipSpaceBack(start)
	if r.stuck == r.p.token.start {
		previousEnd = min(previousEnd, r.p.top().end.pos) // before any comment
	}
	here := r.wordAt(start)
	var buffer [5]word
	before := r.wordsBefore(previousEnd, buffer[:0])

	followsCall := r.byteAt(previousEnd-1) == ')' && (r.byteAt(start) == '{' || r.lineAt(previousEnd) < r.lineAt(start))
	if followsCall && r.tryInsertion(previousEnd, ";") { // a macro as a statement, or as the head of a loop
		return true
	}
	return r.dropMacro(here, before) || r.dropOneOfMacros(here, before) || r.supplyToken(previousEnd) ||
		r.dropWord(here, before) || r.dropMacroStatement() || r.dropArguments() ||
		r.dropPunctuation(start, previousEnd) || r.p.lang.hasDirectives && r.takeRunnerUp(fairScore)
}

// dropMacroStatement blanks an unindented statement that starts with a macro call, such as TRACE(int a, ...)->b();
func (r *recovery) dropMacroStatement() bool {
	line, ok := r.lineAt(r.stuck), r.p.lang.hasDirectives
	if ok && r.indent(line) != 0 {
		line, ok = r.enclosing(line)
	}
	w := r.wordAt(r.lineStart(line))
	if !ok || !w.isMacro || !w.hasArguments() {
		return false
	}
	statement := r.lines(line, max(r.blockEnd(line), r.lineAt(w.argumentsEnd-1)+1))
	end := r.skipSpaceBack(statement.end)
	return r.text[end-1] == ';' && end > r.stuck && !bytes.Contains(r.text[w.argumentsEnd:end], []byte("{")) &&
		r.attempt([]edit{statement}, 1) >= 1
}

// dropOneOfMacros drops a macro although the parser then fails again soon, as it does among several of them.
func (r *recovery) dropOneOfMacros(here word, before []word) bool {
	drop := func(w word, needed int) bool {
		return w.isMacro && !w.hasArguments() && r.attempt([]edit{blank(w.start, w.end)}, needed) >= needed
	}
	if !r.p.lang.hasDirectives {
		return false
	}
	next := r.wordAt(r.skipSpace(here.end, here.end+nearby))
	return slices.ContainsFunc(before, func(w word) bool { return drop(w, fairScore) }) || next.end > next.start && drop(here, 0)
}

func (r *recovery) dropMacro(here word, before []word) bool {
	if here.isMacro && !here.hasArguments() && r.try(blank(here.start, here.end)) {
		return true
	}
	for _, w := range before {
		if w.isMacro && !w.hasArguments() && r.try(blank(w.start, w.end)) {
			return true
		}
	}
	for _, w := range before { // on a line of its own, above a definition
		if w.isMacro && w.hasArguments() && r.lineAt(w.argumentsEnd) < r.lineAt(here.start) &&
			r.startsLine(w.start) && r.try(blank(w.start, w.argumentsEnd)) {
			return true
		}
	}
	return here.isMacro && here.hasArguments() && !r.followsType(before) && r.try(blank(here.start, here.argumentsEnd))
}

// followsType reports whether the last word is a call of a macro that starts its statement, as in API(int) NAME(void).
func (r *recovery) followsType(before []word) bool {
	return len(before) == 1 && before[0].isMacro && before[0].hasArguments()
}

func (r *recovery) supplyToken(pos uint32) bool {
	endsLine := r.lineAt(pos) < r.lineAt(r.stuck) || r.byteAt(r.stuck) == '}'
	return endsLine && (r.tryInsertion(pos, ";") || r.tryInsertion(pos, ",") || r.tryInsertion(pos, ")"))
}

func (r *recovery) tryInsertion(pos uint32, text string) bool {
	e, ok := r.insertion(pos, text)
	return ok && r.try(e)
}

func (r *recovery) dropWord(here word, before []word) bool {
	for _, w := range before {
		if !r.p.lang.hasDirectives && r.isStructural(w) {
			break
		}
		if w.hasArguments() == w.isMacro && w.argumentsEnd <= r.stuck && r.try(blank(w.start, w.argumentsEnd)) {
			return true
		}
	}
	return here.end > here.start && r.try(blank(here.start, here.argumentsEnd))
}

// isStructural reports whether a word is on a line before the error, or starts a line that opens a block.
func (r *recovery) isStructural(w word) bool {
	line := r.lineAt(w.start)
	return line < r.lineAt(r.stuck) || r.startsLine(w.start) && r.previousCode(r.blockEnd(line)) > line
}

// dropArguments empties the parentheses that the error is in: a macro's arguments need not be expressions.
func (r *recovery) dropArguments() bool {
	depth := 0
	for pos := r.stuck; pos > reachBack(r.stuck) && !isOneOf(r.text[pos-1], "{}"); pos-- {
		switch r.text[pos-1] {
		case ')':
			depth++
		case '(':
			if depth--; depth >= 0 {
				continue
			}
			end := r.groupEnd(pos - 1)
			if end <= max(r.stuck, pos+1) {
				return false
			}
			if r.try(blank(pos, end-1)) || r.try(edit{pos, end - 1, "_"}) {
				return true
			}
			if depth = 0; !r.p.lang.hasDirectives { // elsewhere, the parentheses further out hold real code
				return false
			}
		}
	}
	return false
}

// dropPunctuation leaves braces and quotes alone, as dropping one of a pair only moves the error.
func (r *recovery) dropPunctuation(start, previousEnd uint32) bool {
	for _, pos := range [...]uint32{start, previousEnd - 1} {
		if c := r.byteAt(pos); c != 0 && !isWordByte(c) && !isOneOf(c, "{}\"'`"+space) && r.try(blank(pos, pos+1)) {
			return true
		}
	}
	return false
}

func (r *recovery) wordAt(start uint32) word {
	w := word{start: start, end: r.wordEnd(start)}
	w.argumentsEnd = w.end
	if open := r.skipSpace(w.end, w.end+1); w.end > start && r.byteAt(open) == '(' {
		w.argumentsEnd = max(w.end, r.groupEnd(open))
	}
	w.isMacro = looksLikeMacro(r.text[start:w.end])
	return w
}

// wordsBefore fills words with those that precede pos in its statement, nearest first, stepping over arguments.
func (r *recovery) wordsBefore(pos uint32, words []word) []word {
	for depth, limit := 0, reachBack(pos); pos > limit && len(words) < cap(words); {
		c := r.text[pos-1]
		switch {
		case isOneOf(c, ";{}#/\"") || c == '\n' && r.byteAt(pos) == '\n':
			return words
		case c == ')':
			depth++
		case c == '(':
			depth = max(0, depth-1)
		case isWordByte(c) && depth == 0:
			pos = r.wordStart(pos)
			words = append(words, r.wordAt(pos))
			continue
		}
		pos--
	}
	return words
}

// groupEnd returns the offset after the parenthesis that closes the one at open, or 0 if none is near.
func (r *recovery) groupEnd(open uint32) uint32 {
	depth := 0
	for i, c := range r.text[open:min(int(open)+4*nearby, len(r.text))] {
		switch c {
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 {
				return open + uint32(i) + 1
			}
		case '{', '}':
			return 0
		}
	}
	return 0
}

// looksLikeMacro reports whether a name is like __init or EXPORT.
func looksLikeMacro(name []byte) bool {
	if len(name) < 2 || name[0]-'0' < 10 {
		return false
	}
	for _, c := range name {
		if c-'a' < 26 {
			return name[0] == '_'
		}
	}
	return true
}
