package bm25

import (
	"slices"
	"strings"
)

// This is Porter's second English stemmer, on bytes and without allocation. Snowball's generated one, against which it
// is tested, took up to an eighth of the time of indexing text, where most words are new.

const longestEnglishWord = 24

// stemmer holds a word while its endings are taken off. A y that is a consonant stands in it as Y.
type stemmer struct {
	letters [longestEnglishWord]byte
	length  int
	// Most endings count only if they start in the first region, and some only in the second.
	firstRegion, secondRegion int
}

// ending is replaced if it is the longest of its step that a word has, and its conditions hold.
type ending struct {
	text, replacement string
	// after, if set, lists the letters that may stand before it.
	after    string
	inSecond bool
}

// step lists endings by their last letter, the longest first.
type step [26][]ending

// replacing reads pairs such as "ator:ate".
func replacing(pairs string, inSecond bool, others ...ending) (s step) {
	for pair := range strings.FieldsSeq(pairs) {
		text, replacement, _ := strings.Cut(pair, ":")
		others = append(others, ending{text: text, replacement: replacement, inSecond: inSecond})
	}
	slices.SortStableFunc(others, func(a, b ending) int { return len(b.text) - len(a.text) })
	for _, e := range others {
		last := e.text[len(e.text)-1] - 'a'
		s[last] = append(s[last], e)
	}
	return s
}

var derivations = [...]step{
	replacing("tional:tion enci:ence anci:ance abli:able entli:ent izer:ize ization:ize ational:ate ation:ate ator:ate alism:al "+
		"aliti:al alli:al fulness:ful ousli:ous ousness:ous iveness:ive iviti:ive biliti:ble bli:ble fulli:ful lessli:less", false,
		ending{text: "ogi", replacement: "og", after: "l"}, ending{text: "li", after: "cdeghkmnrt"}),
	replacing("tional:tion ational:ate alize:al icate:ic iciti:ic ical:ic ful ness", false, ending{text: "ative", inSecond: true}),
	replacing("al ance ence er ic able ible ant ement ment ent ism ate iti ous ive ize", true, ending{text: "ion", after: "st", inSecond: true}),
}

// irregularStem returns "" for a word that follows the rules.
func irregularStem(word []byte) string {
	switch string(word) {
	case "skis":
		return "ski"
	case "skies", "sky":
		return "sky"
	case "dying", "lying", "tying":
		return string(word[:1]) + "ie"
	case "idly", "gently", "singly":
		return string(word[:len(word)-1])
	case "ugly", "early", "only":
		return string(word[:len(word)-1]) + "i"
	case "news", "howe", "atlas", "cosmos", "bias", "andes":
		return string(word)
	}
	return ""
}

// stem returns the stem of a lower-case word, valid until the next call, or the word if it is not made of ASCII letters.
func (s *stemmer) stem(word []byte) []byte {
	if len(word) < 3 || len(word) > longestEnglishWord || !s.load(word) {
		return word
	}
	if irregular := irregularStem(word); irregular != "" {
		return append(s.letters[:0], irregular...)
	}
	switch s.dropPlural(); string(s.word()) {
	case "inning", "outing", "canning", "herring", "earring", "proceed", "exceed", "succeed":
		return s.word()
	}
	s.dropTense()
	if last := s.length - 1; last > 1 && s.letters[last]|0x20 == 'y' && !isVowel(s.letters[last-1]) {
		s.letters[last] = 'i'
	}
	for i := range derivations {
		s.apply(&derivations[i])
	}
	switch last := s.length - 1; {
	case s.letters[last] == 'e' && (last >= s.secondRegion || last >= s.firstRegion && !s.isShortBefore(last)),
		last >= s.secondRegion && s.ends("ll"):
		s.length--
	}
	for i := range s.length {
		s.letters[i] |= 0x20
	}
	return s.word()
}

func isVowel(c byte) bool {
	const vowels = 1 | 1<<('e'-'a') | 1<<('i'-'a') | 1<<('o'-'a') | 1<<('u'-'a') | 1<<('y'-'a')
	return uint32(vowels)>>(c-'a')&1 != 0
}

// load takes a word, finds its regions, and reports whether it is all letters.
func (s *stemmer) load(word []byte) bool {
	for i, c := range word {
		if c < 'a' || c > 'z' {
			return false
		} else if c == 'y' && (i == 0 || isVowel(s.letters[i-1])) {
			c = 'Y'
		}
		s.letters[i] = c
	}
	s.length = len(word)
	s.firstRegion = s.regionFrom(0)
	for _, start := range [...]string{"gener", "commun", "arsen"} {
		if len(word) >= len(start) && string(word[:len(start)]) == start {
			s.firstRegion = len(start)
		}
	}
	s.secondRegion = s.regionFrom(s.firstRegion)
	return true
}

// regionFrom returns where the first consonant that follows a vowel ends.
func (s *stemmer) regionFrom(start int) int {
	for i := start + 1; i < s.length; i++ {
		if isVowel(s.letters[i-1]) && !isVowel(s.letters[i]) {
			return i + 1
		}
	}
	return s.length
}

func (s *stemmer) word() []byte { return s.letters[:s.length] }

func (s *stemmer) ends(text string) bool {
	return s.length >= len(text) && string(s.letters[s.length-len(text):s.length]) == text
}

func (s *stemmer) hasVowelBefore(end int) bool { return slices.ContainsFunc(s.letters[:end], isVowel) }

// isShortBefore reports whether a short syllable ends at a place.
func (s *stemmer) isShortBefore(end int) bool {
	if end < 2 || isVowel(s.letters[end-1]) || !isVowel(s.letters[end-2]) {
		return false
	}
	last := s.letters[end-1]
	return end == 2 || !isVowel(s.letters[end-3]) && last != 'w' && last != 'x' && last != 'Y'
}

func (s *stemmer) dropPlural() {
	switch {
	case s.ends("sses"), s.length > 4 && (s.ends("ies") || s.ends("ied")):
		s.length -= 2
	case s.ends("ies"), s.ends("ied"), s.ends("s") && !s.ends("us") && !s.ends("ss") && s.hasVowelBefore(s.length-2):
		s.length--
	}
}

func (s *stemmer) dropTense() {
	whole := s.length
	if s.ends("ly") {
		s.length -= len("ly")
	}
	switch {
	case s.ends("eed") && s.length-len("eed") >= s.firstRegion:
		s.length--
	case s.ends("ed") && !s.ends("eed") && s.hasVowelBefore(s.length-len("ed")):
		s.mendEnd(s.length - len("ed"))
	case s.ends("ing") && s.hasVowelBefore(s.length-len("ing")):
		s.mendEnd(s.length - len("ing"))
	default:
		s.length = whole
	}
}

// mendEnd cuts the word, and undoes what adding an ending had done to it: hoping gives hope, and hopping hop.
func (s *stemmer) mendEnd(end int) {
	switch s.length = end; {
	case s.ends("at"), s.ends("bl"), s.ends("iz"), end == s.firstRegion && s.isShortBefore(end):
		s.letters[end] = 'e'
		s.length++
	case end > 1 && s.letters[end-1] == s.letters[end-2] && strings.IndexByte("bdfgmnprt", s.letters[end-1]) >= 0:
		s.length--
	}
}

func (s *stemmer) apply(endings *step) {
	list := endings[s.letters[s.length-1]|0x20-'a']
	for i := range list {
		e := &list[i]
		if start := s.length - len(e.text); start >= 0 && s.letters[start] == e.text[0] && s.ends(e.text) {
			if start >= s.firstRegion && (!e.inSecond || start >= s.secondRegion) &&
				(e.after == "" || strings.IndexByte(e.after, s.letters[start-1]) >= 0) {
				s.length = start + copy(s.letters[start:], e.replacement)
			}
			return
		}
	}
}
