package segment

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"sindexer/bm25"
	"sindexer/internal/parse"
	"sindexer/internal/parse/symbol"
)

// The fields of a chunk's terms.
const (
	// InName marks a term of the name of the definition that the chunk is.
	InName = bm25.FirstField << iota
	// InMember marks a term of the name of another definition in the chunk.
	InMember
	// Defined marks the head of the name of any definition in the chunk.
	Defined
	// InDoc marks a term of a doc comment.
	InDoc
	// InScope marks a term of the name of an enclosing definition or of the owner.
	InScope
)

// The fields of a file's title, which is its path.
const (
	InFolder = bm25.FirstField << iota
	InParentFolder
	InFileName
	// WholeInFileName marks the head of a word of the file's name.
	WholeInFileName
)

func (b *Builder) addTitle(file string) {
	folders, name := path.Split(file)
	stem := cmp.Or(strings.TrimSuffix(name, path.Ext(name)), name)
	b.index.Title([]byte(file), InFolder, 0)
	b.index.Title([]byte(path.Base(folders)), InParentFolder, 0)
	b.index.Title([]byte(stem), InFileName, WholeInFileName)
}

// addTerms indexes a chunk, given the definitions whose names it holds.
func (b *Builder) addTerms(chunk parse.Chunk, named []int32) {
	at := chunk.Span.Start
	addDoc := func(doc symbol.Span) {
		if start, end := max(doc.Start, at), min(doc.End, chunk.Span.End); start < end {
			b.index.Text(b.text[at:start], 0)
			b.index.Text(b.text[start:end], InDoc)
			at = end
		}
	}
	if chunk.Definition != symbol.NoParent && !slices.Contains(named, chunk.Definition) {
		piece := &b.definitions[chunk.Definition]
		addDoc(piece.Doc)
		b.index.Label(piece.Name.Of(b.text), InScope, 0)
	}
	for _, i := range named {
		definition, field := &b.definitions[i], InMember
		if i == chunk.Definition {
			field = InName
		}
		addDoc(definition.Doc)
		name := definition.Name.Of(b.text)
		if b.index.Label(name, field, Defined); isOperator(name) {
			b.index.Label([]byte(OperatorTerm(name)), Defined, 0)
		}
	}
	b.index.Text(b.text[at:chunk.Span.End], 0)

	const scopeDepth = 3
	for i, depth := chunk.Definition, 0; i != symbol.NoParent && depth < scopeDepth; i, depth = b.definitions[i].Parent, depth+1 {
		b.index.Label(b.ownerOf(i), InScope, 0)
	}
	b.index.EndChunk()
}

// isOperator reports whether a name is all punctuation, as are <*> and []=.
func isOperator(name []byte) bool {
	isWordy := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	return len(name) > 0 && !bytes.ContainsFunc(name, isWordy)
}

// OperatorTerm is the term that marks the definitions of a name without words.
func OperatorTerm(name []byte) string { return "0op" + strconv.FormatUint(uint64(NameHash(name)), 10) }
