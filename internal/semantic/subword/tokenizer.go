// Package subword cuts text into the token ids that Hugging Face's tokenizers library gives for a tokenizer.json,
// by byte-level BPE (bpe.go) or by BERT's WordPiece. The stages of WordPiece are the library's:
//
//  1. added tokens that match the text as it is (literals.go)
//  2. cleaning, accents and case (normalize.go)
//  3. added tokens that match the normalized text
//  4. words, which end at white space and punctuation (words.go)
//  5. the longest pieces of each word that the vocabulary has (pieces.go)
package subword

// Settings are the parts of a tokenizer besides its vocabulary.
type Settings struct {
	Folding Folding
	// MaxWordChars is the length beyond which a word is unknown.
	MaxWordChars int
	// CutChars, unless 0, is the length that longer words are first cut into.
	CutChars int
	// Tokens is the size of the vocabulary, and MedianChars the median length of its tokens.
	Tokens, MedianChars int
	// Unknown is the id of a word that cannot be spelled.
	Unknown uint32
}

// Tokenizer holds buffers and remembers recent words, so each goroutine needs its own.
type Tokenizer struct {
	settings        Settings
	trie            trie
	raw, normalized literals
	normalizer      *normalizer
	recent          *wordCache
}

// New returns a tokenizer for what [Compile] returned. It uses table in place, which must be aligned to 4 bytes.
func New(settings Settings, table []byte) *Tokenizer {
	t := trieAt(table)
	return &Tokenizer{
		settings: settings, trie: t,
		raw: newLiterals(t, rawLiterals), normalized: newLiterals(t, normalizedLiterals),
		normalizer: newNormalizer(settings.Folding), recent: newWordCache(),
	}
}

// Append appends the ids of text's tokens to ids, up to a total of limit. Bytes that are not UTF-8 are left out.
func (t *Tokenizer) Append(ids []uint32, text []byte, limit int) []uint32 {
	ids = t.raw.split(ids, text, func(ids []uint32, plain []byte) []uint32 {
		return t.normalized.split(ids, t.normalizer.normalize(plain), func(ids []uint32, plain []byte) []uint32 {
			return t.appendWords(ids, plain, limit)
		})
	})
	return ids[:min(len(ids), limit)]
}
