package syntax

import (
	"math"
	"slices"
	"unicode/utf8"

	"sindexer/internal/parse/chars"
)

// A BlockKind says what lies between two braces.
type BlockKind uint8

const (
	// A block of statements or data may be blanked, alone or with the block around it.
	Statements BlockKind = iota
	// The body of a function may be blanked, but not the block around it.
	FunctionBody
	// The members of a type or module stay, and so does the block around them.
	Members
	// A block that may be either stays, unless the block around it is blanked.
	UnknownBlock
)

// BlockRules describe a language whose blocks lie between braces.
type BlockRules struct {
	// KindOf judges a block by its header, which has no white space at either end.
	KindOf func(header []byte) BlockKind
	// Defines reports whether a statement that starts with a word may be a definition.
	Defines func(word []byte) bool
	// Mentions lists texts that a block must not hold if it is to be blanked.
	Mentions []string
	// SkipString returns the offset after the string whose first quote is at i.
	SkipString func(text []byte, i uint32) uint32

	// The rest is for JavaScript, where expressions define too.

	// NamesArrow reports whether the "=>" at i may belong to a definition.
	NamesArrow func(text []byte, i uint32) bool
	// SkipPattern is skipString for a slash. With it, single quotes make strings and backticks templates.
	SkipPattern func(text []byte, i uint32) uint32
}

// An openBlock is one whose closing brace is still to come.
type openBlock struct {
	start uint32 // just after its brace
	// The indentation of its first line, and the least of any line in it.
	firstIndent, leastIndent uint32
	// conditionals is the number of #if directives around it.
	conditionals int
	kind         BlockKind
	needed       bool
	// inTemplate marks the "${ }" of a template, whose text goes on after it.
	inTemplate bool
}

const noIndent = math.MaxUint32

// A braceScanner finds the blocks that define nothing.
type braceScanner struct {
	*Program
	text         []byte
	open         []openBlock
	idle         []span
	conditionals int
	// mentioned holds, in order, the offsets of the mentions from the latest one passed.
	mentioned []uint32
}

var isLandmark = [256]bool{'\n': true, '{': true, '}': true, '"': true, '`': true, '\'': true, '/': true, '>': true, ';': true}

func (h *braceScanner) idleBlocks(p *Program, text []byte) []span {
	h.Program, h.text, h.idle, h.conditionals = p, text, h.idle[:0], 0
	h.open = append(h.open[:0], openBlock{kind: Members})
	h.findMentions()
	for i := h.startLine(0); i < chars.Size(text); {
		if isLandmark[text[i]] {
			i = h.pass(i)
		} else {
			i++
		}
	}
	return h.idle
}

// pass returns the offset after the landmark at i.
func (h *braceScanner) pass(i uint32) uint32 {
	switch text := h.text; text[i] {
	case '\n':
		return h.startLine(i + 1)
	case '{':
		h.begin(i+1, h.Blocks.KindOf(headerBefore(text, i)))
		h.startStatement(chars.TrimLeft(text[:min(i+2, chars.Size(text))], i+1))
	case ';':
		if chars.HasPrefix(text[i+1:], " ") {
			h.startStatement(i + 2)
		}
	case '}':
		inTemplate := h.innermost().inTemplate
		if h.close(i); inTemplate {
			return h.passTemplate(i + 1)
		}
	case '`':
		if h.Blocks.SkipPattern != nil {
			return h.passTemplate(i + 1)
		}
		return h.Blocks.SkipString(text, i)
	case '>':
		if h.Blocks.NamesArrow != nil && chars.HasSuffix(text[:i], "=") && h.Blocks.NamesArrow(text, i-1) {
			h.innermost().needed = true
		}
	case '\'':
		if h.Blocks.SkipPattern != nil {
			return chars.SkipQuoted(text, i)
		}
		return skipCharacter(text, i)
	case '/':
		end := chars.SkipSlashComment(text, i)
		if end == i && h.Blocks.SkipPattern != nil {
			return h.Blocks.SkipPattern(text, i)
		}
		return max(i+1, end)
	default:
		return h.Blocks.SkipString(text, i)
	}
	return i + 1
}

func (h *braceScanner) begin(start uint32, kind BlockKind) {
	h.open = append(h.open, openBlock{start: start, firstIndent: noIndent, leastIndent: noIndent, conditionals: h.conditionals, kind: kind})
}

// passTemplate returns the offset after the backtick or the "${" that ends the text of a template from start.
func (h *braceScanner) passTemplate(start uint32) uint32 {
	for i := start; i < chars.Size(h.text); i++ {
		switch c := h.text[i]; {
		case c == '\\':
			i++
		case c == '`':
			return i + 1
		case c == '$' && chars.HasPrefix(h.text[i:], "${"):
			h.begin(i+2, UnknownBlock)
			h.innermost().inTemplate = true
			return i + 2
		}
	}
	return chars.Size(h.text)
}

func (h *braceScanner) innermost() *openBlock { return &h.open[len(h.open)-1] }

// startLine reads the indentation and the first word of the line at start, and returns where to go on.
func (h *braceScanner) startLine(start uint32) uint32 {
	text, i := h.text, start
	for i < chars.Size(text) && (text[i] == '\t' || text[i] == ' ') {
		i++
	}
	switch {
	case i == chars.Size(text) || text[i] == '\n' || text[i] == '}' || text[i] == '/':
		return i
	case text[i] == '#' && h.Directives:
		return h.passDirective(i)
	}
	end := h.startStatement(i)
	if b, indent := h.innermost(), i-start; indent < b.leastIndent && !isLabel(text[i:chars.LineEnd(text, end, chars.Size(text))]) {
		if b.leastIndent = indent; b.firstIndent == noIndent {
			b.firstIndent = indent
		}
	}
	return end
}

// startStatement returns the end of the word at i.
func (h *braceScanner) startStatement(i uint32) uint32 {
	end := chars.SkipWord(h.text, i, chars.Size(h.text))
	if len(h.open) > 1 && h.Blocks.Defines(h.text[i:end]) {
		h.innermost().needed = true
	}
	return end
}

func (h *braceScanner) passDirective(i uint32) uint32 {
	b := h.innermost()
	switch name := chars.WordAt(h.text, i+1, chars.Size(h.text)).Of(h.text); {
	case chars.HasPrefix(name, "if"):
		h.conditionals++
	case chars.HasPrefix(name, "el"), string(name) == "endif":
		b.needed = b.needed || h.conditionals <= b.conditionals // its #if lies outside
		if name[1] == 'n' {
			h.conditionals--
		}
	case string(name) == "define":
		b.needed = true
	}
	return chars.DirectiveEnd(h.text, i)
}

// close ends the innermost block at its brace.
func (h *braceScanner) close(brace uint32) {
	if len(h.open) == 1 {
		return
	}
	b := *h.innermost()
	h.open = h.open[:len(h.open)-1]
	b.needed = b.needed || b.conditionals != h.conditionals || h.lastMention(brace) >= b.start
	outer := h.innermost()
	outer.needed = outer.needed || b.needed || b.kind == FunctionBody || b.kind == Members
	indent := chars.IndentBefore(h.text, brace)
	if !chars.InFirstColumn(h.text, brace-indent) {
		indent = noIndent
	}
	outer.leastIndent = min(outer.leastIndent, b.leastIndent, indent)
	wellIndented := indent < b.firstIndent && b.firstIndent != noIndent && b.leastIndent == b.firstIndent
	if wellIndented && !b.needed && b.kind <= FunctionBody {
		for len(h.idle) > 0 && h.idle[len(h.idle)-1].Start > b.start {
			h.idle = h.idle[:len(h.idle)-1]
		}
		h.idle = append(h.idle, span{Start: b.start, End: brace - indent - 1})
	}
}

func (h *braceScanner) findMentions() {
	h.mentioned = append(h.mentioned[:0], 0)
	for _, mention := range h.Blocks.Mentions {
		for at := chars.SkipPast(h.text, 0, chars.Size(h.text), mention); at < chars.Size(h.text); at = chars.SkipPast(h.text, at, chars.Size(h.text), mention) {
			h.mentioned = append(h.mentioned, at-1)
		}
	}
	slices.Sort(h.mentioned)
}

// lastMention returns the offset of the last mention before end, or 0. Calls come in order of end.
func (h *braceScanner) lastMention(end uint32) uint32 {
	for len(h.mentioned) > 1 && h.mentioned[1] < end {
		h.mentioned = h.mentioned[1:]
	}
	return h.mentioned[0]
}

// headerBefore returns the text before a brace, back to the start of the line on which its parentheses open.
// It stops at a parenthesis that stays open, and at an earlier brace, which it includes.
func headerBefore(text []byte, brace uint32) []byte {
	const longest = 600
	floor := brace - min(brace, longest)
	end := chars.TrimSpace(text, floor, brace)
	start, depth := end, 0
	for ; start > floor; start-- {
		switch text[start-1] {
		case ')':
			depth++
		case '(':
			if depth--; depth < 0 {
				return text[chars.SkipSpace(text, start, end):end]
			}
		case '{', '}':
			if depth <= 0 {
				return text[start-1 : end]
			}
		case '\n':
			if depth <= 0 {
				return text[chars.SkipSpace(text, start, end):end]
			}
		}
	}
	return text[start:end]
}

// skipCharacter returns the offset after the character literal at i, or after its quote if that starts none.
func skipCharacter(text []byte, i uint32) uint32 {
	if chars.HasPrefix(text[i+1:], `\`) {
		return chars.SkipQuoted(text, i)
	}
	if _, width := utf8.DecodeRune(text[i+1:]); chars.HasPrefix(text[i+1+uint32(width):], "'") {
		return i + uint32(width) + 2
	}
	return i + 1
}
