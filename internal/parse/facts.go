package parse

import (
	"bytes"
	"path"
	"slices"
	"strings"
	"sync"

	"sindexer/internal/lazy"
	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/facts/draft"
	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/lex"
	"sindexer/internal/parse/symbol"
)

// linkFacts returns the facts of the file whose definitions have just been found.
func (p *Parser) linkFacts(l *lang.Language, text []byte) (linked *facts.File) {
	defer func() {
		if recover() != nil { // one odd file must not end a build
			p.draft.Reset()
			linked = p.draft.Link(text, p.file.Definitions)
		}
	}()
	if !l.HasGrammar() {
		p.guessFacts(l, text)
	}
	return p.draft.Link(text, p.file.Definitions)
}

// guessFacts reads the references of a file that has no grammar from its text. What the grammars of the scripts and
// cells in it have found stays.
func (p *Parser) guessFacts(l *lang.Language, text []byte) {
	d := p.draft
	d.Base = 0
	d.SetSource(text, nil, symbol.Span{})
	if l.Reader().FindsReferences() {
		d.ReadTable(&p.file.Table)
		return
	}
	defer p.referToComponents(text) // It comes last, since the last reading of a name counts.
	how := draft.Tokens{Lexer: l.Lexer(), Guess: true, BareCalls: l.Has(lang.BareCalls)}
	if d.HasTree() {
		for _, definition := range p.file.Definitions {
			if definition.Kind == symbol.Template {
				d.ReadTokens(definition.Span, draft.Tokens{Lexer: lex.New(nil), Guess: true})
			}
		}
		return
	}
	d.ReadTokens(symbol.Span{End: chars.Size(text)}, how)
	p.guessImports(l, text)
}

// referToComponents makes calls of the tags in templates. A component that is a whole file has no definition with its
// name, so each tag is also a call by name alone, of its own name and of that of the file it is imported from.
func (p *Parser) referToComponents(text []byte) {
	d, files := p.draft, map[facts.Name]facts.Name{}
	for _, ref := range p.file.References {
		if ref.Relation == symbol.Import { // import Row from "./CartRow.vue"
			if from := chars.TrimRight(text, 0, ref.Name.Start, ` '"`); chars.HasSuffix(text[:from], " from") {
				end, file := from-uint32(len(" from")), path.Base(string(ref.Name.Of(text)))
				files[facts.NameOf(text[chars.WordStart(text, end):end])] = facts.Named(strings.TrimSuffix(file, path.Ext(file)))
			}
		}
	}
	for _, ref := range p.file.References {
		if ref.Relation == symbol.Call && ref.From != symbol.NoParent && p.file.Definitions[ref.From].Kind == symbol.Template {
			component := d.Name(componentName(ref.Name.Of(text)), ref.Name.Start, draft.AsCallee)
			d.Refer(ref.Name.Start, draft.Ref{Expr: component, Arguments: facts.AnyCount})
			d.ReferByName(ref.Name.End, component, facts.Calls) // An offset holds only one reference.
			if file, ok := files[d.NameOf(component)]; ok {
				d.ReferByName(ref.Name.Start-1, d.Name(file, ref.Name.Start, draft.AsCallee), facts.Calls)
			}
		}
	}
}

// componentName returns the name that a tag stands for in a script: CartRow for both CartRow and cart-row.
func componentName(tag []byte) facts.Name {
	name := make([]byte, 0, len(tag))
	for part := range bytes.SplitSeq(tag, []byte("-")) {
		if len(part) > 0 {
			name = append(append(name, bytes.ToUpper(part[:1])...), part[1:]...)
		}
	}
	return facts.NameOf(name)
}

// importLine finds the module in the ways that languages without a grammar here import one.
var importLine = lazy.Regexp(`(?:^\s*[#@-]?(?:import|include|include_lib|use|using|alias|require|open|source|export)(?: qualified| static)?[ (]+|@import\(|\bfrom )` +
	`(?:["'<]([^"'>\s]+)["'>]|([A-Za-z][\w/]*(?:(?:\.|::)\w+)*)(?:\.\{([\w, ]*)|$|[\s;,.]))`)

// importHints spare most lines the expression.
var importHints = strings.Fields("port include use using alias require open source from")

func (p *Parser) guessImports(l *lang.Language, text []byte) {
	const longest = 500
	regions, end := sync.OnceValue(func() lang.Regions { return l.Regions(text) }), 0
	for line := range bytes.Lines(text) {
		start := end
		end, line = end+len(line), line[:min(len(line), longest)]
		if !slices.ContainsFunc(importHints, func(hint string) bool { return bytes.Contains(line, []byte(hint)) }) {
			continue
		}
		at := importLine().FindSubmatchIndex(line)
		if at == nil || at[2] < 0 && bytes.HasPrefix(line[at[0]:], []byte("from")) || regions().At(start+at[0]) != lex.Code {
			continue
		}
		from, items := max(at[2], at[4]), []string{""}
		if at[6] >= 0 && at[7] > at[6] { // alias A.{B, C}
			items = strings.Split(strings.ReplaceAll(string(line[at[6]:at[7]]), " ", ""), ",")
		}
		for _, item := range items {
			i := facts.Import{Path: string(line[from:max(at[3], at[5])]), Item: item}
			if line[from-1] == '<' {
				i.Kind = facts.Angled
			}
			p.draft.Import(uint32(start+from), i)
		}
	}
}
