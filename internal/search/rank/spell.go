package rank

import "math/bits"

// nameMatcher finds the query's words in the name of a file, folder or symbol. Unlike the index, it sees them in names
// that run words together (threadpool), shorten them (auth) or end them differently (recoverer).
type nameMatcher struct {
	words []spelledWord
	// byInitial has bit i set under the first byte of words[i].
	byInitial [256]uint64
}

type spelledWord struct {
	text     string
	root     int // how much of text is left without its ending
	concepts conceptSet
}

func (s *nameMatcher) learn(w *queryTerms) {
	s.words = make([]spelledWord, 0, len(w.terms))
	add := func(text string, root int, concepts conceptSet) {
		if len(s.words) < 64 {
			s.byInitial[text[0]] |= 1 << len(s.words)
			s.words = append(s.words, spelledWord{text, root, concepts})
		}
	}
	for i, c := range w.concepts {
		add(c.word, commonPrefix([]byte(c.stem), c.word), 1<<i)
	}
	for i := range w.terms {
		if t := &w.terms[i]; t.form == respelled || t.form == compound || t.form == corrected {
			add(t.root(), len(t.root()), t.concepts)
		}
	}
}

func commonPrefix(a []byte, b string) (n int) {
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

// letters is a name in lower case and without separators. Longer names are cut.
type letters struct {
	text   [63]byte
	length int
	// edges has bit i set if a part of the name starts or ends before text[i].
	edges uint64
}

func readLetters[T string | []byte](l *letters, name T) {
	n, edges, before := 0, uint64(1), uint8(between)
	for i := 0; i < len(name) && n < len(l.text); i++ {
		c, sort := name[i], classOfByte[name[i]]
		if sort != small {
			if sort == between || before != capital || i+1 < len(name) && name[i+1]-'a' < 26 {
				edges |= 1 << n
			}
			c += 'a' - 'A'
		}
		l.text[n], before = c, sort
		n += int(min(sort, 1)) // what stands between words is overwritten
	}
	l.length, l.edges = n, edges|1<<n
}

// spell returns the share of a name's letters that the query's words account for, and the concepts that do.
func spell[T string | []byte](s *nameMatcher, name T) (share float64, concepts conceptSet) {
	var l letters
	readLetters(&l, name)
	covered := 0
	for at := 0; at < l.length; {
		if s.byInitial[l.text[at]] == 0 {
			at++
			continue
		}
		longest := 0
		for candidates := s.byInitial[l.text[at]]; candidates != 0; candidates &= candidates - 1 {
			word := &s.words[bits.TrailingZeros64(candidates)]
			if n := l.match(at, word); n > 0 {
				longest, concepts = max(longest, n), concepts|word.concepts
			}
		}
		covered += longest
		at += max(longest, 1)
		if longest > 0 {
			l.edges |= 1 << at
		}
	}
	return float64(covered) / float64(max(l.length, 1)), concepts
}

// match returns how many letters a word accounts for, from a place in the name.
func (l *letters) match(at int, word *spelledWord) int {
	const shortestAbbreviation, shortestInside, shortestRelative, longestEnding = 3, 4, 5, 3
	n := commonPrefix(l.text[at:l.length], word.text)
	if n < min(word.root, shortestAbbreviation) {
		return 0
	}
	starts, rest := l.edges>>at&1 != 0, bits.TrailingZeros64(l.edges>>(at+n))
	switch whole := n >= word.root; {
	case starts && rest == 0 && (whole || n >= shortestAbbreviation):
		return n
	case starts && rest <= longestEnding && (whole && n >= shortestInside || n >= shortestRelative):
		return n + rest
	case whole && (n >= shortestInside || n >= shortestAbbreviation && starts):
		return n
	}
	return 0
}
