package segment

import (
	"bytes"
	"encoding/binary"
	"iter"
	"slices"
	"unicode/utf8"

	"sindexer/internal/index/grams"
	"sindexer/internal/parse"
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/lex"
	"sindexer/internal/parse/symbol"
	"sindexer/storage"
)

// A file of code that is too large to index gets a summary in place of chunks, which tells a query whether the file is
// worth parsing. After the filter of grams.go come the names of its words and definitions, and the hashes of the starts
// of the defined names. The top bits of each choose a bucket. There is a uint32 zero, the uint32 count of the entries up
// to the end of each bucket, and per entry, in order, a uint32 of the other bits above the marks.

// marks say where a name stands. It has none if that is only in comments.
type marks uint32

const (
	defined marks = 1 << iota
	inCode

	markBits   = 2
	restBits   = 32 - markBits
	buckets    = 1 << (facts.NameBits - restBits)
	entryBytes = 4
)

// AddSummary adds a file that is skipped for its size, with the summary of its text, which it overwrites.
func (b *Builder) AddSummary(file File, text []byte, parser *parse.Parser) {
	filter := grams.NewLong(int64(len(text)))
	_, _ = filter.Write(text)
	words := filter.Words() // the summary starts with their uint32 count, and then them
	b.extracted, _ = binary.Append(binary.LittleEndian.AppendUint32(b.extracted, uint32(len(words))), binary.LittleEndian, words)
	var entries []uint64
	var recent [1 << 12]uint64 // spares the sort most repetitions
	add := func(name facts.Name, m marks) {
		if entry, seen := uint64(name)<<markBits|uint64(m), &recent[name%facts.Name(len(recent))]; *seen != entry {
			*seen, entries = entry, append(entries, entry)
		}
	}
	starts := map[string]bool{}
	define := func(name []byte) {
		name = symbol.LastPart(name)
		add(facts.NameOf(name), defined)
		for start := startOf(name); len(start) > 0 && !starts[string(start)]; start = start[:len(start)-1] {
			starts[string(start)] = true
			add(startHash(start), defined)
		}
	}
	text = takeMacros(text, define, func(word []byte) { add(facts.NameOf(word), inCode) })
	parsed := parser.Parse(file.Path, text)
	for i := range parsed.Definitions {
		define(parsed.Definitions[i].Name.Of(text))
	}
	var regions lang.Regions
	body := withoutNotice(text)
	if language := lang.Named(parsed.Language); language.Family == "c" { // elsewhere a comment may give a type
		regions = language.Regions(body)
	}
	for at, word := range identifiers(body) {
		if regions.At(at) == lex.Comment {
			add(facts.NameOf(word), 0)
		} else {
			add(facts.NameOf(word), inCode)
		}
	}
	b.extracted = appendEntries(b.extracted, entries)
	file.Summarized = true
	b.Add(file, nil, &parse.File{Language: parsed.Language, Category: parsed.Category})
}

// appendEntries appends each name once, with all its marks.
func appendEntries(dst []byte, entries []uint64) []byte {
	slices.Sort(entries)
	ends, merged := make([]uint32, buckets+1), make([]uint32, 0, len(entries))
	for i, entry := range entries {
		if i > 0 && entry>>markBits == entries[i-1]>>markBits {
			merged[len(merged)-1] |= uint32(entry)
		} else {
			merged = append(merged, uint32(entry))
			ends[entry>>32+1]++
		}
	}
	for i := range buckets {
		ends[i+1] += ends[i]
	}
	dst, _ = binary.Append(dst, binary.LittleEndian, append(ends, merged...))
	return dst
}

// startOf returns as much of a name as a summary keeps for lookups by prefix.
func startOf(name []byte) []byte {
	const startBytes = 8
	return name[:min(len(name), startBytes)]
}

// startHash ignores case, and differs from the hash of a name with the same letters. Bytes beyond ASCII, which may be
// part of a letter in either case, all count as one.
func startHash(start []byte) facts.Name {
	folded := []byte{' '}
	for _, c := range start {
		folded = append(folded, min(c|0x20, utf8.RuneSelf))
	}
	return facts.NameOf(folded)
}

// takeMacros removes the plain #define lines from a text, in place, and passes on their names and their other words.
// Generated headers are little else, and their syntax trees would take ten times their size.
func takeMacros(text []byte, define, mention func(word []byte)) []byte {
	rest := text[:0]
	for line := range bytes.Lines(text) {
		macro, ok := bytes.CutPrefix(line, []byte("#define "))
		// Such characters could tie the line to its neighbours, in a comment, a string or a longer macro.
		if !ok || bytes.ContainsAny(macro, "\\/\"'`$") || bytes.HasSuffix(rest, []byte("\\\n")) {
			rest = append(rest, line...)
			continue
		}
		take := define
		for _, word := range identifiers(macro) {
			take(word)
			take = mention
		}
	}
	return rest
}

// withoutNotice drops the block comment that opens a file. The words of a licence, such as copy and merge, would
// otherwise have a query for those names parse every generated header.
func withoutNotice(text []byte) []byte {
	if bytes.HasPrefix(text, []byte("/*")) {
		_, text, _ = bytes.Cut(text, []byte("*/"))
	}
	return text
}

var inIdentifier = func() (table [256]bool) {
	for c := range table {
		table[c] = c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c == '_' || c >= utf8.RuneSelf
	}
	return table
}()

// identifiers yields the runs of letters, digits and underscores that are no numbers, with their offsets.
func identifiers(text []byte) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		for at := 0; at < len(text); at++ {
			start := at
			for at < len(text) && inIdentifier[text[at]] {
				at++
			}
			if at > start && text[start] > '9' && !yield(start, text[start:at]) {
				return
			}
		}
	}
}

// Summary tells which names a large file has. It may err, rarely, on the side of yes.
type Summary struct {
	section *storage.Section
	// The filter of sequences lies from grams up to start, and the names from there on.
	grams, start int
}

// Summary returns the summary of a file that is marked as summarized, given its number.
func (s *Segment) Summary(file int) Summary {
	section, filter := &s.Storage.Sections()[extractedSection], s.extractedEnd(file-1)+4
	return Summary{section, filter, filter + 8*int(binary.LittleEndian.Uint32(section.Bytes(filter-4, 4)))}
}

// MayContain is [grams.MayContain] for the file's text.
func (s Summary) MayContain(literal string) bool {
	return grams.MayContain(literal, (s.start-s.grams)/8, func(i int) uint64 { return binary.LittleEndian.Uint64(s.section.Bytes(s.grams+8*i, 8)) })
}

// Defines reports whether the file defines a plain name.
func (s Summary) Defines(name string) bool {
	m, _ := s.find(facts.NameOf(symbol.LastPart([]byte(name))))
	return m&defined != 0
}

// MayHave reports whether the file's facts may have a key. It goes by the words of the code.
func (s Summary) MayHave(key facts.Key) bool {
	kind, name := key.Split()
	m, _ := s.find(name)
	return kind == facts.Defines && m&defined != 0 || kind != facts.Defines && m&inCode != 0
}

// DefinesWithPrefix reports whether the file defines a name that starts as a prefix does, in any case.
func (s Summary) DefinesWithPrefix(prefix string) bool {
	_, found := s.find(startHash(startOf([]byte(prefix))))
	return prefix == "" || found
}

// Holds reports whether each identifier in a name stands in the file.
func (s Summary) Holds(name string) bool {
	for _, word := range identifiers([]byte(name)) {
		if _, found := s.find(facts.NameOf(word)); !found {
			return false
		}
	}
	return true
}

func (s Summary) find(name facts.Name) (_ marks, found bool) {
	bounds := s.section.Bytes(s.start+4*int(name>>restBits), 8)
	first, end := int(binary.LittleEndian.Uint32(bounds)), int(binary.LittleEndian.Uint32(bounds[4:]))
	if first == end {
		return 0, false
	}
	entries := s.section.Bytes(s.start+4*(buckets+1)+entryBytes*first, entryBytes*(end-first))
	entry := func(i int) uint32 { return binary.LittleEndian.Uint32(entries[entryBytes*i:]) }
	// Hashes are spread evenly, so the place is near its share of the bucket.
	least := uint32(name) << markBits
	i := int(uint64(least) * uint64(end-first) >> 32)
	for i > 0 && entry(i) > least {
		i--
	}
	for i+1 < end-first && entry(i) < least {
		i++
	}
	if m := entry(i) - least; m < 1<<markBits {
		return marks(m), true
	}
	return 0, false
}
