package rank

import (
	"slices"
	"strings"
	"unicode"

	"sindexer/bm25"
	"sindexer/internal/index/segment"
	"sindexer/internal/parse/symbol"
)

// name is a query that may be just the name of something, bare or qualified.
type name struct {
	// head is the term that marks its definitions, if they have to be looked up.
	head      string
	hash      uint32
	owner     uint16
	qualified bool
	// doubtful is set if the query reads as well as something else. Its qualifier then has to be the owner.
	doubtful bool
}

// definers are words that may come before a name, as in "class Foo".
var definers = []string{"class", "def", "enum", "fn", "func", "function", "interface", "struct", "trait", "type"}

// nameIn returns the name that text is, if it can be one.
func nameIn(text string) *name {
	const longest, titleSpaces = 300, 3
	if definer, rest, ok := strings.Cut(text, " "); ok && slices.Contains(definers, definer) && looksLikeCode(rest) {
		text = rest
	}
	if plain, ok := strings.CutSuffix(text, "()"); ok && !strings.HasSuffix(plain, "operator") {
		text = plain
	}
	owner, last := cutQualifier(text)
	switch spaces := strings.Count(last, " "); {
	case len(text) > longest || strings.Contains(text, "\n"):
		return nil
	case spaces >= titleSpaces: // the title of a test or a section, which its own words will find
		return &name{hash: segment.NameHash([]byte(last))}
	case spaces > 0 && !strings.HasPrefix(last, "operator"):
		return nil
	}
	n := &name{
		head: segment.OperatorTerm([]byte(last)), hash: segment.NameHash([]byte(last)),
		owner: segment.OwnerHash([]byte(owner)), qualified: owner != "", doubtful: strings.Contains(owner, " "),
	}
	if words := bm25.Words(last); len(words) > 0 {
		n.head = words[0].Head()
	}
	return n
}

// cutQualifier splits a name at the last of the marks that languages put after an owner. Of several marks in a row
// the first counts, since the others may belong to the name: A.#private, A::operator->.
func cutQualifier(text string) (owner, last string) {
	last = text
	for at := 1; at < len(text); at++ {
		if strings.IndexByte(`.:#\-`, text[at-1]) >= 0 {
			continue
		}
		for _, mark := range [...]string{"::", "->", ".", ":", "#", `\`} {
			if rest, ok := strings.CutPrefix(text[at:], mark); ok && rest != "" && rest != ":" {
				owner, last = text[:at], rest
				break
			}
		}
	}
	if arrow := strings.LastIndex(owner, "->"); arrow >= 0 {
		owner = owner[arrow+len("->"):]
	}
	return owner, last
}

func looksLikeCode(word string) bool {
	return strings.ContainsFunc(word, unicode.IsUpper) || strings.Contains(word, "_")
}

// fitIn says how well the best definition in a chunk fits the name, up to 1, and on which line it is.
func (n *name) fitIn(chunk *segment.Chunk) (best float64, line int) {
	for d := range chunk.Definitions() {
		owned := n.qualified && d.Owner == n.owner
		if d.Name != n.hash || n.doubtful && !owned {
			continue
		}
		fit := 0.5 + 0.1*definitionPriority(d) + 0.1*has(d.Traits&symbol.Declaration == 0) + 0.3*has(owned)
		fit -= 0.15 * has(d.Traits&symbol.Test != 0) // its title may end in the name of what it tests
		if fit > best {
			best, line = fit, d.Line
		}
	}
	return best, line
}

// definitionPriority says how likely a definition is to be what its name means, of several with that name.
func definitionPriority(d segment.Definition) float64 {
	switch {
	case d.Kind == symbol.Section, d.Kind == symbol.Key:
		return -2
	case d.Kind.IsType():
		return 1
	case d.Kind == symbol.Module:
		return 0.8
	case d.Kind == symbol.Function, d.Kind == symbol.Macro:
		return 0.6
	case d.Kind.IsCallable():
		return 0.4
	}
	return 0.2
}

// mention is a word of the query that is written as code is: with capitals, underscores, a qualifier or parentheses.
type mention struct {
	hash  uint32
	whole string
	// marked is set if punctuation says so, which is surer than a capital.
	marked bool
}

func mentionsIn(text string) (mentions []mention) {
	isLetter := func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
	for at := 0; at < len(text) && len(mentions) < maxWordsLookedUp; {
		start := strings.IndexFunc(text[at:], isLetter)
		if start < 0 {
			break
		}
		start += at
		length := strings.IndexFunc(text[start:], func(r rune) bool { return !isLetter(r) })
		if at = start + length; length < 0 {
			at = len(text)
		}
		word := text[start:at]
		marked := start > 0 && strings.IndexByte("`.:#", text[start-1]) >= 0 || strings.HasPrefix(text[at:], "(")
		if marked || looksLikeCode(word) {
			mentions = append(mentions, mention{segment.NameHash([]byte(word)), word, marked})
		}
	}
	return mentions
}
