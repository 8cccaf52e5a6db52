package segment

import (
	"bytes"
	"encoding/binary"
	"iter"
	"slices"
	"sort"
	"unicode/utf8"

	"sindexer/internal/parse"
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/symbol"
	"sindexer/storage"
)

// A file of code that is too large to index gets a summary in place of chunks: the sorted hashes of its names, each
// with its lowest bit set if the file defines it, and of the starts of the defined names. That tells a query which
// of these files are worth parsing.

const (
	definedBit   = 1
	summaryEntry = 4
)

// AddSummary adds a file that is skipped for its size, with the summary of its text, which it overwrites.
func (b *Builder) AddSummary(file File, text []byte, parser *parse.Parser) {
	b.extracted = appendGrams(b.extracted, text)
	var hashes []uint32
	var recent [1 << 12]uint32 // spares the sort most repetitions
	for word := range identifiers(withoutNotice(text)) {
		hash := NameHash(word) &^ definedBit
		if seen := &recent[hash>>20]; *seen != hash {
			*seen, hashes = hash, append(hashes, hash)
		}
	}
	starts := map[string]bool{}
	define := func(name []byte) {
		hashes = append(hashes, NameHash(name)|definedBit)
		for start := startOf(symbol.LastPart(name)); len(start) > 0 && !starts[string(start)]; start = start[:len(start)-1] {
			starts[string(start)], hashes = true, append(hashes, startHash(start))
		}
	}
	text = takeMacros(text, define)
	parsed := parser.Parse(file.Path, text)
	for i := range parsed.Definitions {
		define(parsed.Definitions[i].Name.Of(text))
	}
	slices.Sort(hashes)
	for i, hash := range hashes {
		if i+1 == len(hashes) || hashes[i+1]|definedBit != hash|definedBit {
			b.extracted = binary.LittleEndian.AppendUint32(b.extracted, hash)
		}
	}
	file.Summarized = true
	b.Add(file, nil, &parse.File{Language: parsed.Language, Category: parsed.Category})
}

// startOf returns as much of a name as a summary keeps for lookups by prefix.
func startOf(name []byte) []byte {
	const startBytes = 8
	return name[:min(len(name), startBytes)]
}

// startHash ignores case, and differs from the hash of a name with the same letters. Bytes beyond ASCII, which may be
// part of a letter in either case, all count as one.
func startHash(start []byte) uint32 {
	folded := []byte{' '}
	for _, c := range start {
		folded = append(folded, min(c|0x20, utf8.RuneSelf))
	}
	return NameHash(folded) | definedBit
}

// takeMacros removes the plain #define lines from a text, in place, and passes their names to define. Generated
// headers are little else, and their syntax trees would take ten times their size.
func takeMacros(text []byte, define func(name []byte)) []byte {
	rest := text[:0]
	for line := range bytes.Lines(text) {
		macro, ok := bytes.CutPrefix(line, []byte("#define "))
		// Such characters could tie the line to its neighbours, in a comment, a string or a longer macro.
		if !ok || bytes.ContainsAny(macro, "\\/\"'`$") || bytes.HasSuffix(rest, []byte("\\\n")) {
			rest = append(rest, line...)
			continue
		}
		for name := range identifiers(macro) {
			define(name)
			break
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

// identifiers yields the runs of letters, digits and underscores that are no numbers.
func identifiers(text []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for at := 0; at < len(text); at++ {
			start := at
			for at < len(text) && inIdentifier[text[at]] {
				at++
			}
			if at > start && text[start] > '9' && !yield(text[start:at]) {
				return
			}
		}
	}
}

// Summary tells which names a large file has. It may err, rarely, on the side of yes.
type Summary struct {
	section *storage.Section
	// The filter of sequences lies from grams up to start, and the hashes from there up to end.
	grams, start, end int
}

// Summary returns the summary of a file that is marked as summarized, given its number.
func (s *Segment) Summary(file int) Summary {
	section, grams := &s.Storage.Sections()[extractedSection], s.extractedEnd(file-1)+4
	return Summary{section, grams, grams + 8*int(binary.LittleEndian.Uint32(section.Bytes(grams-4, 4))), s.extractedEnd(file)}
}

// Defines reports whether the file defines a plain name.
func (s Summary) Defines(name string) bool {
	hash := NameHash([]byte(name)) | definedBit
	return s.find(hash) == hash
}

// MayHave reports whether the file's facts may have a key. It goes by the words of the text.
func (s Summary) MayHave(key facts.Key) bool {
	kind, name := key.Split()
	hash := ShortName(name) | definedBit
	return kind == facts.Defines && s.find(hash) == hash || kind != facts.Defines && s.find(hash)|definedBit == hash
}

// DefinesWithPrefix reports whether the file defines a name that starts as a prefix does, in any case.
func (s Summary) DefinesWithPrefix(prefix string) bool {
	hash := startHash(startOf([]byte(prefix)))
	return prefix == "" || s.find(hash) == hash
}

// Holds reports whether each identifier in a name stands in the file.
func (s Summary) Holds(name string) bool {
	for word := range identifiers([]byte(name)) {
		if hash := NameHash(word) | definedBit; s.find(hash)|definedBit != hash {
			return false
		}
	}
	return true
}

// find returns the first entry that is not below a hash, whether defined or not, or else 0.
func (s Summary) find(hash uint32) uint32 {
	count := (s.end - s.start) / summaryEntry
	entry := func(i int) uint32 {
		return binary.LittleEndian.Uint32(s.section.Bytes(s.start+i*summaryEntry, summaryEntry))
	}
	// Hashes are spread evenly, so the place is near its share of the count. That spares most pages a visit.
	guess := int(uint64(hash) * uint64(count) >> 32)
	low, high := guess, guess
	for step := 32; low > 0 && entry(low)|definedBit >= hash; step *= 2 {
		low, high = max(low-step, 0), low
	}
	for step := 32; high < count && entry(high)|definedBit < hash; step *= 2 {
		low, high = high, min(high+step, count)
	}
	if i := low + sort.Search(high-low, func(i int) bool { return entry(low+i)|definedBit >= hash }); i < count {
		return entry(i)
	}
	return 0
}
