package outline

import (
	"strings"

	"sindexer/internal/parse/symbol"
)

// language describes a family of languages. Its lists are separated by spaces.
type language struct {
	names      string
	delimiters []delimiter
	// nameBytes may be part of a name, beside letters, digits and the underscore.
	nameBytes string
	// separator parts a name from its owner.
	separator  string
	ignoreCase bool
	// generics says that a < which touches a word opens a bracket.
	generics bool
	// freeForm says that a statement goes on until a semicolon, however its lines are indented.
	freeForm bool

	// modifiers may stand before any definition. Some give it a trait: see modifierTrait.
	modifiers string
	// closers start a line that belongs to the definition above although it is not indented. Brackets always do.
	closers string
	// bodyStarts end a signature, and a search by a pattern.
	bodyStarts string
	// joiners tie two lines of a signature together when they end the first or start the second.
	joiners string

	// docs start a statement that documents the next definition, and innerDocs one that documents the enclosing one.
	docs, innerDocs string
	// decorators start a statement that belongs to the next definition.
	decorators string

	// rules are tried in order, and the first that matches a line decides.
	rules []rule
}

// rule says that a line which starts with a pattern (see step) starts a definition.
type rule struct {
	pattern string
	kind    symbol.Kind
	traits  symbol.Traits
	place   place
	extent  extent
	// until lists the words that start the last line of a flat definition.
	until string
	// clauses makes neighbours of the same name one definition.
	clauses bool
}

// nothing is the kind of a rule that keeps later rules from matching.
const nothing = symbol.Block

// place says where a rule applies.
type place uint8

const (
	outer    place = iota // at the top level, or directly in a module or type
	anywhere              // in functions and unnamed blocks too
	inType                // directly in a type or extension
	inStruct
	inEnum
	topLevel // outside every definition
	inHeader // anywhere in the rest of the first line of a struct or enum member
)

// extent says where a definition ends.
type extent uint8

const (
	indented  extent = iota // before the next line that is not indented further
	flat                    // at a word of rule.until, or before the next definition that cannot be a member
	leaf                    // as indented, and nothing inside is a member
	statement               // as indented, but not before a semicolon
)

// dialect is a language made ready for matching.
type dialect struct {
	lexicon
	separator string
	generics  bool
	freeForm  bool

	modifiers, closers, bodyStarts, joiners, docs, innerDocs, decorators wordSet

	// candidates holds the rules that may match a line with a given first byte.
	candidates [256][]*matcher
	// nestable says whether such a line can start a definition inside a function.
	nestable [256]bool
	inHeader []*matcher
}

// matcher is a rule made ready for matching.
type matcher struct {
	rule
	steps []step
	until wordSet
}

func compile(l language) *dialect {
	d := &dialect{
		lexicon: newLexicon(l), separator: l.separator, generics: l.generics, freeForm: l.freeForm,
		modifiers: newWordSet(l.modifiers), closers: newWordSet(l.closers + " } ) ] {"),
		bodyStarts: newWordSet(l.bodyStarts), joiners: newWordSet(l.joiners),
		docs: newWordSet(l.docs), innerDocs: newWordSet(l.innerDocs), decorators: newWordSet(l.decorators),
	}
	for _, r := range l.rules {
		m := &matcher{rule: r, steps: compilePattern(r.pattern), until: newWordSet(r.until)}
		if r.place == inHeader {
			d.inHeader = append(d.inHeader, m)
			continue
		}
		for b := range d.candidates {
			if d.mayStart(m.steps, byte(b)) {
				d.candidates[b] = append(d.candidates[b], m)
				d.nestable[b] = d.nestable[b] || r.place == anywhere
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
		if isLetter(word[0]) {
			set.initial[word[0]^0x20] = true
		}
	}
	return set
}

// startsWith returns the length of the word of a set that a text starts with, or 0.
func (x *lexicon) startsWith(text []byte, set *wordSet) int {
	if len(text) == 0 || !set.initial[text[0]] {
		return 0
	}
	return x.findWord(text, set)
}

func (x *lexicon) findWord(text []byte, set *wordSet) int {
	for _, word := range set.words {
		if n := len(word); n <= len(text) && x.equal(text[:n], word) && (n == len(text) || !x.fuses(word, text[n])) {
			return n
		}
	}
	return 0
}

func (x *lexicon) equal(text []byte, word string) bool {
	for i, c := range text {
		if c != word[i] && (!x.ignoreCase || !isLetter(c) || c|0x20 != word[i]) {
			return false
		}
	}
	return true
}

// fuses reports whether a word and the byte after it are part of some longer word or operator.
func (x *lexicon) fuses(word string, next byte) bool {
	if word == "=" || word == ":" || word == "|" {
		return next == '=' || next == '>' || next == word[0]
	}
	return isLetter(word[len(word)-1]) && x.nameByte[next]
}

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }

func isAlphanumeric(c byte) bool { return isLetter(c) || c >= '0' && c <= '9' }

func isSpace(c byte) bool { return c <= ' ' }
