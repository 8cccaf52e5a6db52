package outline

import (
	"strings"

	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/lex"
	"sindexer/internal/parse/symbol"
)

// Rules describe a language by the patterns of its lines. Their lists are separated by spaces.
type Rules struct {
	// NameBytes may be part of a name, beside letters, digits and the underscore.
	NameBytes string
	// Separator parts a name from its owner.
	Separator  string
	IgnoreCase bool
	// Generics says that a < which touches a word opens a bracket.
	Generics bool

	// Modifiers may stand before any definition. Some give it a trait: see modifierTrait.
	Modifiers string
	// Closers start a line that belongs to the definition above although it is not indented. Brackets always do.
	Closers string
	// BodyStarts end a signature, and a search by a pattern.
	BodyStarts string
	// Joiners tie two lines of a signature together when they end the first or start the second.
	Joiners string

	// Docs start a statement that documents the next definition, and InnerDocs one that documents the enclosing one.
	Docs, InnerDocs string
	// Decorators start a statement that belongs to the next definition.
	Decorators string

	// Rules are tried in order, and the first that matches a line decides.
	Rules []Rule
}

// Rule says that a line which starts with a pattern (see step) starts a definition.
type Rule struct {
	Pattern string
	Kind    symbol.Kind
	Traits  symbol.Traits
	Nesting Nesting
	Extent  Extent
	// Until lists the words that start the last line of a flat definition.
	Until string
	// Clauses makes neighbours of the same name one definition.
	Clauses bool
}

// Nothing is the kind of a rule that keeps later rules from matching.
const Nothing = symbol.Block

// Nesting says where a rule applies.
type Nesting uint8

// The nestings.
const (
	outer    Nesting = iota // at the top level, or directly in a module or type
	Anywhere                // in functions and unnamed blocks too
	InType                  // directly in a type or extension
	InStruct
	InEnum
	TopLevel // outside every definition
	InHeader // anywhere in the rest of the first line of a struct or enum member
)

// Extent says where a definition ends.
type Extent uint8

// The extents.
const (
	indented  Extent = iota // before the next line that is not indented further
	Flat                    // at a word of rule.until, or before the next definition that cannot be a member
	Leaf                    // as indented, and nothing inside is a member
	Statement               // as indented, but not before a semicolon
)

// dialect is a language made ready for matching.
type dialect struct {
	lexer *lex.Lexer
	// stops holds the newline and the bytes that may open a comment or string.
	stops, nameByte [256]bool
	ignoreCase      bool
	separator       string
	generics        bool

	modifiers, closers, bodyStarts, joiners, docs, innerDocs, decorators wordSet

	// candidates holds the rules that may match a line with a given first byte.
	candidates [256][]*matcher
	// nestable says whether such a line can start a definition inside a function.
	nestable [256]bool
	inHeader []*matcher
}

// matcher is a rule made ready for matching.
type matcher struct {
	Rule
	steps []step
	until wordSet
}

func compile(l Rules, lexer *lex.Lexer) *dialect {
	d := &dialect{
		lexer: lexer, stops: lexer.Stops("\n"), ignoreCase: l.IgnoreCase,
		separator: l.Separator, generics: l.Generics,
		modifiers: newWordSet(l.Modifiers), closers: newWordSet(l.Closers + " } ) ] {"),
		bodyStarts: newWordSet(l.BodyStarts), joiners: newWordSet(l.Joiners),
		docs: newWordSet(l.Docs), innerDocs: newWordSet(l.InnerDocs), decorators: newWordSet(l.Decorators),
	}
	for b := range d.nameByte {
		d.nameByte[b] = chars.IsWordByte(byte(b)) || strings.IndexByte(l.NameBytes, byte(b)) >= 0
	}
	for _, r := range l.Rules {
		m := &matcher{Rule: r, steps: compilePattern(r.Pattern), until: newWordSet(r.Until)}
		if r.Nesting == InHeader {
			d.inHeader = append(d.inHeader, m)
			continue
		}
		for b := range d.candidates {
			if d.mayStart(m.steps, byte(b)) {
				d.candidates[b] = append(d.candidates[b], m)
				d.nestable[b] = d.nestable[b] || r.Nesting == Anywhere
			}
		}
	}
	return d
}

func modifierTrait(modifier []byte) symbol.Traits {
	switch string(modifier) {
	case "pub", "public", "export", "external":
		return symbol.Exported
	case "private":
		return symbol.Private
	case "static":
		return symbol.Static
	case "abstract":
		return symbol.Abstract
	case "async":
		return symbol.Async
	case "override", "@override", "@Override", "@impl":
		return symbol.Override
	case "@deprecated", "@Deprecated":
		return symbol.Deprecated
	case "@Test":
		return symbol.Test
	}
	return 0
}

// wordSet is a short list of keywords or punctuation.
type wordSet struct {
	words   []string
	initial [256]bool // in either case
}

func newWordSet(list string) wordSet {
	set := wordSet{words: strings.Fields(list)}
	for _, word := range set.words {
		set.initial[word[0]] = true
		if chars.IsLetter(word[0]) {
			set.initial[word[0]^0x20] = true
		}
	}
	return set
}

// startsWith returns the length of the word of a set that a text starts with, or 0.
func (d *dialect) startsWith(text []byte, set *wordSet) int {
	if len(text) == 0 || !set.initial[text[0]] {
		return 0
	}
	return d.findWord(text, set)
}

func (d *dialect) findWord(text []byte, set *wordSet) int {
	for _, word := range set.words {
		if n := len(word); n <= len(text) && d.equal(text[:n], word) && (n == len(text) || !d.fuses(word, text[n])) {
			return n
		}
	}
	return 0
}

func (d *dialect) equal(text []byte, word string) bool {
	for i, c := range text {
		if c != word[i] && (!d.ignoreCase || !chars.IsLetter(c) || c|0x20 != word[i]) {
			return false
		}
	}
	return true
}

// fuses reports whether a word and the byte after it are part of some longer word or operator.
func (d *dialect) fuses(word string, next byte) bool {
	if word == "=" || word == ":" || word == "|" {
		return next == '=' || next == '>' || next == word[0]
	}
	return chars.IsLetter(word[len(word)-1]) && d.nameByte[next]
}
