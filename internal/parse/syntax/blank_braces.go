package syntax

import (
	"math"
	"slices"

	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/lex"
)

// A BlockKind says what lies between two braces.
type BlockKind uint8

// The kinds of block.
const (
	// Statements, or data, may be blanked alone or with the block around them.
	Statements BlockKind = iota
	// FunctionBody may be blanked, but the block around it must stay, since it holds the function's header.
	FunctionBody
	// Members of a type or module stay, and so does the block around them.
	Members
	// UnknownBlock may hold members, so it stays unless the block around it is blanked.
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
	// NamesArrow, if set, reports whether the "=>" at i may belong to a definition.
	NamesArrow func(text []byte, i uint32) bool
}

// An openBlock is one whose closing brace is still to come.
type openBlock struct {
	start uint32 // just after its brace
	// The indentation of its first line, and the least of any line in it.
	firstIndent, leastIndent uint32
	// conditionals is the number of #if directives around it.
	conditionals int
	kind         BlockKind
	// needed says that the block may define something, and must stay.
	needed bool
}

const noIndent = math.MaxUint32

// A braceScanner finds the blocks that define nothing.
type braceScanner struct {
	*Program
	text         []byte
	tokens       lex.Scanner
	open         []openBlock
	blanks       []span
	conditionals int
	// mentioned holds the offsets of the rules' Mentions in order, starting with the last one that the scan has passed.
	mentioned []uint32
}

func (s *braceScanner) findBlanks(p *Program, text []byte) []span {
	s.Program, s.text, s.blanks, s.conditionals = p, text, s.blanks[:0], 0
	s.open = append(s.open[:0], openBlock{kind: Members})
	s.findMentions()
	s.tokens = p.lexer.Scan(text)
	s.scan(s.startLine(0), chars.Size(text))
	return s.blanks
}

func (s *braceScanner) scan(i, end uint32) {
	for text, stops := s.text[:end], &s.stops; i < end; {
		if stops[text[i]] {
			i = s.pass(i)
		} else {
			i++
		}
	}
}

// scanInterpolation reads the code inside a string like a block, since it too may define something.
func (s *braceScanner) scanInterpolation(start, end int) {
	s.begin(uint32(start), UnknownBlock)
	s.scan(uint32(start), uint32(end))
	s.close(uint32(end))
}

// pass reads the punctuation, comment or string at i, and returns the offset after it.
func (s *braceScanner) pass(i uint32) uint32 {
	switch text := s.text; text[i] {
	case '\n':
		return s.startLine(i + 1)
	case '{':
		s.begin(i+1, s.Blocks.KindOf(headerBefore(text, i)))
		s.startStatement(chars.TrimLeft(text[:min(i+2, chars.Size(text))], i+1))
	case ';':
		if chars.HasPrefix(text[i+1:], " ") {
			s.startStatement(i + 2)
		}
	case '}':
		s.close(i)
	case '>':
		if s.Blocks.NamesArrow != nil && chars.HasSuffix(text[:i], "=") && s.Blocks.NamesArrow(text, i-1) {
			s.innermost().needed = true
		}
	default:
		t := s.tokens.At(int(i))
		s.tokens.Interpolations(t, s.scanInterpolation)
		return max(i+1, uint32(t.End))
	}
	return i + 1
}

func (s *braceScanner) begin(start uint32, kind BlockKind) {
	s.open = append(s.open, openBlock{start: start, firstIndent: noIndent, leastIndent: noIndent, conditionals: s.conditionals, kind: kind})
}

func (s *braceScanner) innermost() *openBlock { return &s.open[len(s.open)-1] }

// startLine reads the indentation and the first word of the line at start, and returns where to go on.
func (s *braceScanner) startLine(start uint32) uint32 {
	text, i := s.text, start
	for i < chars.Size(text) && (text[i] == '\t' || text[i] == ' ') {
		i++
	}
	switch {
	case i == chars.Size(text) || text[i] == '\n' || text[i] == '}' || text[i] == '/':
		return i
	case text[i] == '#' && s.Directives:
		return s.passDirective(i)
	}
	end := s.startStatement(i)
	if b, indent := s.innermost(), i-start; indent < b.leastIndent && !isLabel(text[i:chars.LineEnd(text, end, chars.Size(text))]) {
		if b.leastIndent = indent; b.firstIndent == noIndent {
			b.firstIndent = indent
		}
	}
	return end
}

// startStatement returns the end of the word at i.
func (s *braceScanner) startStatement(i uint32) uint32 {
	end := chars.SkipWord(s.text, i, chars.Size(s.text))
	if len(s.open) > 1 && s.Blocks.Defines(s.text[i:end]) {
		s.innermost().needed = true
	}
	return end
}

func (s *braceScanner) passDirective(i uint32) uint32 {
	b := s.innermost()
	switch name := chars.WordAt(s.text, i+1, chars.Size(s.text)).Of(s.text); {
	case chars.HasPrefix(name, "if"):
		s.conditionals++
	case chars.HasPrefix(name, "el"), string(name) == "endif":
		b.needed = b.needed || s.conditionals <= b.conditionals // the block holds only a part of this conditional
		if name[1] == 'n' {
			s.conditionals--
		}
	case string(name) == "define":
		b.needed = true
	}
	return lex.DirectiveEnd(s.text, i)
}

// close ends the innermost block at its brace. The block is blanked only if the brace starts its line, is indented less
// than the first line inside, and no line inside is indented less than the first.
func (s *braceScanner) close(brace uint32) {
	if len(s.open) == 1 {
		return
	}
	b := *s.innermost()
	s.open = s.open[:len(s.open)-1]
	b.needed = b.needed || b.conditionals != s.conditionals || s.lastMention(brace) >= b.start
	outer := s.innermost()
	outer.needed = outer.needed || b.needed || b.kind == FunctionBody || b.kind == Members
	indent := chars.IndentBefore(s.text, brace)
	if !chars.InFirstColumn(s.text, brace-indent) {
		indent = noIndent
	}
	outer.leastIndent = min(outer.leastIndent, b.leastIndent, indent)
	wellIndented := indent < b.firstIndent && b.firstIndent != noIndent && b.leastIndent == b.firstIndent
	if wellIndented && !b.needed && b.kind <= FunctionBody {
		for len(s.blanks) > 0 && s.blanks[len(s.blanks)-1].Start > b.start {
			s.blanks = s.blanks[:len(s.blanks)-1]
		}
		s.blanks = append(s.blanks, span{Start: b.start, End: brace - indent - 1})
	}
}

func (s *braceScanner) findMentions() {
	s.mentioned = append(s.mentioned[:0], 0)
	for _, mention := range s.Blocks.Mentions {
		for at := chars.SkipPast(s.text, 0, chars.Size(s.text), mention); at < chars.Size(s.text); at = chars.SkipPast(s.text, at, chars.Size(s.text), mention) {
			s.mentioned = append(s.mentioned, at-1)
		}
	}
	slices.Sort(s.mentioned)
}

// lastMention returns the offset of the last mention before end, or 0. Calls come in order of end.
func (s *braceScanner) lastMention(end uint32) uint32 {
	for len(s.mentioned) > 1 && s.mentioned[1] < end {
		s.mentioned = s.mentioned[1:]
	}
	return s.mentioned[0]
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
