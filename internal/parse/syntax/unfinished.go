package syntax

import (
	"bytes"
	"iter"
	"slices"
	"strings"

	"sindexer/internal/parse/chars"
)

// This file supplies what half-typed code lacks: the brackets that it leaves open, and the rest of a header.

const openers, closers = "([{", ")]}"

// maxParameterLists is how many of a header's parentheses are tried as the start of its parameters.
const maxParameterLists = 2

// brackets yields the offset of each bracket in s that is outside comments and strings.
func (y *layout) brackets(s span) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		scanner := y.lexer.Scan(y.text[:s.End])
		for at := s.Start; at < s.End; at++ {
			if c := y.text[at]; strings.IndexByte(openers+closers, c) >= 0 {
				if !yield(at) {
					return
				}
			} else if y.lexer.Opens(c) {
				at = max(at+1, uint32(scanner.At(int(at)).End)) - 1
			}
		}
	}
}

// balance returns the brackets that close those which s leaves open, innermost first, and whether any closing bracket
// of s is out of place.
func (y *layout) balance(s span) (missing string, stray bool) {
	var wanted []byte
	for at := range y.brackets(s) {
		if i := strings.IndexByte(openers, y.text[at]); i >= 0 {
			wanted = append(wanted, closers[i])
		} else if last := len(wanted) - 1; last >= 0 && wanted[last] == y.text[at] {
			wanted = wanted[:last]
		} else {
			stray = true
		}
	}
	slices.Reverse(wanted)
	return string(wanted), stray
}

// frameOf returns the frame around a block's body. If the block just stops, the frame closes it.
func (y *layout) frameOf(whole, body span) frame {
	f := frame{header: span{Start: whole.Start, End: body.Start}, footer: span{Start: body.End, End: whole.End}}
	if f.footer.Empty() {
		f.closing, _ = y.balance(f.header)
		last := max(chars.TrimSpace(y.text, whole.Start, body.Start), 1) - 1
		// After a bracket or one of these signs, no keyword has opened a block.
		if (f.closing == "" || y.Closer != "}") && strings.IndexByte(openers+":=", y.text[last]) < 0 {
			f.closing = y.Closer + f.closing
		}
	}
	return f
}

// isUnfinished tells a block that someone is still typing from one that the grammar merely does not know.
func (y *layout) isUnfinished(b block) bool {
	missing, stray := y.balance(y.extent(b))
	if missing != "" || y.Facts.Macros { // A macro's call needs no end, and may stand for an opening bracket.
		return missing != ""
	}
	last := y.lastOfCode(y.lines[b.end-1])
	return stray || last != ';' && last != '}'
}

// A completion cuts a header short at an offset, closes its brackets, and adds a text.
type completion struct {
	cut  uint32
	text string
}

// completions returns the ways to finish a block's header, likeliest first. Those that would also make a function of a
// variable are left out unless bold is set.
func (y *layout) completions(b block, parentheses []uint32, bold bool) []completion {
	var list []completion
	for _, at := range slices.Backward(parentheses) {
		if list = append(list, completion{cut: at + 1}); len(list) == maxParameterLists {
			break
		}
	}
	if bold && len(list) > 0 {
		list = append(list, completion{list[0].cut, " =>"})
	}
	last := y.lines[b.first]
	for _, l := range y.lines[b.first:b.end] {
		if l.indent > last.indent || y.closes(l) {
			break
		}
		last = l
	}
	end := chars.TrimRight(y.text, last.code, codeEnd(y.lexer, y.text, last.code, last.end), ": ")
	list = append(list, completion{cut: end})
	if generics := bytes.IndexAny(y.text[last.code:end], "<["); generics >= 0 {
		end = chars.TrimSpace(y.text, last.code, last.code+uint32(generics))
	}
	if bold && slices.Contains(y.text[last.code:end], ' ') { // A lone word may be anything.
		list = append(list, completion{end, "()"})
	}
	return list
}

// outerParentheses returns the offsets of those that open outside all other brackets, before a block's body starts.
func (y *layout) outerParentheses(b block) []uint32 {
	var found []uint32
	depth, next := 0, b.first+1
	for at := range y.brackets(y.extent(b)) {
		for ; next < b.end && y.lines[next].start <= at; next++ {
			if depth == 0 && y.lines[next].indent > y.lines[b.first].indent {
				return found
			}
		}
		switch c := y.text[at]; {
		case depth == 0 && c == '(':
			found, depth = append(found, at), 1
		case depth == 0 && c != '[':
			return found
		case strings.IndexByte(openers, c) >= 0:
			depth++
		default:
			depth--
		}
	}
	return found
}

// completed returns the frame and the interior that a block has with a completed header.
func (y *layout) completed(b block, c completion) (frame, block) {
	whole, inner, outer := y.extent(b), b, y.lines[b.first].indent
	for inner.first < b.end && (y.lines[inner.first].start < c.cut || y.lines[inner.first].indent <= outer) {
		inner.first++
	}
	for inner.end > inner.first && y.lines[inner.end-1].indent <= outer {
		inner.end--
	}
	f := frame{header: span{Start: whole.Start, End: c.cut}, footer: span{Start: whole.End, End: whole.End}, closing: y.Closer}
	f.opening, _ = y.balance(f.header)
	switch f.opening += c.text; y.Closer {
	case "}":
		f.opening += " {"
	case "":
		f.opening += ":"
	}
	f.opening += "\n"
	return f, inner
}
