package syntax

import (
	"math"
	"slices"
	"unicode/utf8"
)

// A blockKind says what lies between two braces.
type blockKind uint8

const (
	// A block of statements or data may be blanked, alone or with the block around it.
	statements blockKind = iota
	// The body of a function may be blanked, but not the block around it.
	functionBody
	// The members of a type or module stay, and so does the block around them.
	members
	// A block that may be either stays, unless the block around it is blanked.
	unknownBlock
)

// blockRules describe a language whose blocks lie between braces.
type blockRules struct {
	// kindOf judges a block by its header, which has no white space at either end.
	kindOf func(header []byte) blockKind
	// defines reports whether a statement that starts with a word may be a definition.
	defines func(word []byte) bool
	// mentions lists texts that a block must not hold if it is to be blanked.
	mentions []string
	// skipString returns the offset after the string whose first quote is at i.
	skipString func(text []byte, i uint32) uint32

	// The rest is for JavaScript, where expressions define too.

	// namesArrow reports whether the "=>" at i may belong to a definition.
	namesArrow func(text []byte, i uint32) bool
	// skipPattern is skipString for a slash. With it, single quotes make strings and backticks templates.
	skipPattern func(text []byte, i uint32) uint32
}

// An openBlock is one whose closing brace is still to come.
type openBlock struct {
	start uint32 // just after its brace
	// The indentation of its first line, and the least of any line in it.
	firstIndent, leastIndent uint32
	// conditionals is the number of #if directives around it.
	conditionals int
	kind         blockKind
	needed       bool
	// inTemplate marks the "${ }" of a template, whose text goes on after it.
	inTemplate bool
}

const noIndent = math.MaxUint32

// A braceScanner finds the blocks that define nothing.
type braceScanner struct {
	*program
	text         []byte
	open         []openBlock
	idle         []span
	conditionals int
	// mentioned holds, in order, the offsets of the mentions from the latest one passed.
	mentioned []uint32
}

var isLandmark = [256]bool{'\n': true, '{': true, '}': true, '"': true, '`': true, '\'': true, '/': true, '>': true, ';': true}

func (h *braceScanner) idleBlocks(p *program, text []byte) []span {
	h.program, h.text, h.idle, h.conditionals = p, text, h.idle[:0], 0
	h.open = append(h.open[:0], openBlock{kind: members})
	h.findMentions()
	for i := h.startLine(0); i < size(text); {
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
		h.begin(i+1, h.blocks.kindOf(headerBefore(text, i)))
		h.startStatement(trimLeft(text[:min(i+2, size(text))], i+1))
	case ';':
		if hasPrefix(text[i+1:], " ") {
			h.startStatement(i + 2)
		}
	case '}':
		inTemplate := h.innermost().inTemplate
		if h.close(i); inTemplate {
			return h.passTemplate(i + 1)
		}
	case '`':
		if h.blocks.skipPattern != nil {
			return h.passTemplate(i + 1)
		}
		return h.blocks.skipString(text, i)
	case '>':
		if h.blocks.namesArrow != nil && hasSuffix(text[:i], "=") && h.blocks.namesArrow(text, i-1) {
			h.innermost().needed = true
		}
	case '\'':
		if h.blocks.skipPattern != nil {
			return skipQuoted(text, i)
		}
		return skipCharacter(text, i)
	case '/':
		end := skipSlashComment(text, i)
		if end == i && h.blocks.skipPattern != nil {
			return h.blocks.skipPattern(text, i)
		}
		return max(i+1, end)
	default:
		return h.blocks.skipString(text, i)
	}
	return i + 1
}

func (h *braceScanner) begin(start uint32, kind blockKind) {
	h.open = append(h.open, openBlock{start: start, firstIndent: noIndent, leastIndent: noIndent, conditionals: h.conditionals, kind: kind})
}

// passTemplate returns the offset after the backtick or the "${" that ends the text of a template from start.
func (h *braceScanner) passTemplate(start uint32) uint32 {
	for i := start; i < size(h.text); i++ {
		switch c := h.text[i]; {
		case c == '\\':
			i++
		case c == '`':
			return i + 1
		case c == '$' && hasPrefix(h.text[i:], "${"):
			h.begin(i+2, unknownBlock)
			h.innermost().inTemplate = true
			return i + 2
		}
	}
	return size(h.text)
}

func (h *braceScanner) innermost() *openBlock { return &h.open[len(h.open)-1] }

// startLine reads the indentation and the first word of the line at start, and returns where to go on.
func (h *braceScanner) startLine(start uint32) uint32 {
	text, i := h.text, start
	for i < size(text) && (text[i] == '\t' || text[i] == ' ') {
		i++
	}
	switch {
	case i == size(text) || text[i] == '\n' || text[i] == '}' || text[i] == '/':
		return i
	case text[i] == '#' && h.directives:
		return h.passDirective(i)
	}
	end := h.startStatement(i)
	if b, indent := h.innermost(), i-start; indent < b.leastIndent && !isLabel(text[i:lineEnd(text, end, size(text))]) {
		if b.leastIndent = indent; b.firstIndent == noIndent {
			b.firstIndent = indent
		}
	}
	return end
}

// startStatement returns the end of the word at i.
func (h *braceScanner) startStatement(i uint32) uint32 {
	end := skipWord(h.text, i, size(h.text))
	if len(h.open) > 1 && h.blocks.defines(h.text[i:end]) {
		h.innermost().needed = true
	}
	return end
}

func (h *braceScanner) passDirective(i uint32) uint32 {
	b := h.innermost()
	switch name := wordAt(h.text, i+1, size(h.text)).Of(h.text); {
	case hasPrefix(name, "if"):
		h.conditionals++
	case hasPrefix(name, "el"), string(name) == "endif":
		b.needed = b.needed || h.conditionals <= b.conditionals // its #if lies outside
		if name[1] == 'n' {
			h.conditionals--
		}
	case string(name) == "define":
		b.needed = true
	}
	return directiveEnd(h.text, i)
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
	outer.needed = outer.needed || b.needed || b.kind == functionBody || b.kind == members
	indent := indentBefore(h.text, brace)
	if !inFirstColumn(h.text, brace-indent) {
		indent = noIndent
	}
	outer.leastIndent = min(outer.leastIndent, b.leastIndent, indent)
	wellIndented := indent < b.firstIndent && b.firstIndent != noIndent && b.leastIndent == b.firstIndent
	if wellIndented && !b.needed && b.kind <= functionBody {
		for len(h.idle) > 0 && h.idle[len(h.idle)-1].Start > b.start {
			h.idle = h.idle[:len(h.idle)-1]
		}
		h.idle = append(h.idle, span{Start: b.start, End: brace - indent - 1})
	}
}

func (h *braceScanner) findMentions() {
	h.mentioned = append(h.mentioned[:0], 0)
	for _, mention := range h.blocks.mentions {
		for at := skipPast(h.text, 0, size(h.text), mention); at < size(h.text); at = skipPast(h.text, at, size(h.text), mention) {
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
	end := trimSpace(text, floor, brace)
	start, depth := end, 0
	for ; start > floor; start-- {
		switch text[start-1] {
		case ')':
			depth++
		case '(':
			if depth--; depth < 0 {
				return text[skipSpace(text, start, end):end]
			}
		case '{', '}':
			if depth <= 0 {
				return text[start-1 : end]
			}
		case '\n':
			if depth <= 0 {
				return text[skipSpace(text, start, end):end]
			}
		}
	}
	return text[start:end]
}

// skipQuoted is skipString, but leaves the newline that ends an unclosed string.
func skipQuoted(text []byte, i uint32) uint32 {
	return trimRight(text, i+1, skipString(text, i, size(text)), "\n")
}

// skipCharacter returns the offset after the character literal at i, or after its quote if that starts none.
func skipCharacter(text []byte, i uint32) uint32 {
	if hasPrefix(text[i+1:], `\`) {
		return skipQuoted(text, i)
	}
	if _, width := utf8.DecodeRune(text[i+1:]); hasPrefix(text[i+1+uint32(width):], "'") {
		return i + uint32(width) + 2
	}
	return i + 1
}
