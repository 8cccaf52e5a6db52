package graph

import (
	"bytes"
	"slices"
	"strings"

	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/lex"
	"sindexer/internal/parse/symbol"
)

// longestGap bounds the text between a variable and its type.
const longestGap = 80

// declarationOf returns where a function last declares a local name before a use of it.
func (f *File) declarationOf(use symbol.Span) (declared symbol.Span, ok bool) {
	var start uint32
	var headers []symbol.Span
	for i, depth := f.Enclosing(use.Start), 0; i != symbol.NoParent && depth < maxNesting; i, depth = f.Definitions[i].Parent, depth+1 {
		if d := &f.Definitions[i]; depth == 0 || d.Kind.IsCallable() {
			start, headers = max(d.Span.Start, d.Signature.Start), append(headers, d.Signature)
		}
	}
	if start == 0 && f.Dialect.Has(lang.FolderPackages) || f.isMinifiedAt(use) {
		return declared, false
	}
	const mostTried = 64
	name, body := use.Of(f.Text), f.lookBack(start, use.Start)
	for tried := 0; tried < mostTried && !body.Empty(); {
		found := bytes.LastIndex(body.Of(f.Text), name)
		if found < 0 {
			break
		}
		body.End = body.Start + uint32(found)
		if at := spanOf(int(body.End), int(body.End)+len(name)); isWholeWord(f.Text, at) && f.Text[at.End] != '.' && f.Text[at.End] != '(' {
			if tried++; f.declaresAt(at, use.Start) && f.reaches(at, use.Start) {
				return at, true
			}
		}
	}
	for _, header := range headers {
		for at := range Occurrences(f.Text, f.lookBack(header.Start, min(header.End, use.Start)), string(name)) {
			if f.isParameter(at) || f.declaresAt(at, use.Start) {
				return at, true
			}
		}
	}
	return declared, false
}

// isMinifiedAt reports whether a name's line is too long for statements to be looked for in it.
func (f *File) isMinifiedAt(name symbol.Span) bool {
	line := f.LineSpan(name.Start)
	return line.End-line.Start > 2000
}

// fieldAssignment returns where the class around a use of self.name first gives that a type or a value.
func (f *File) fieldAssignment(use symbol.Span, self string) (symbol.Span, bool) {
	class := f.Enclosing(use.Start)
	for class != symbol.NoParent && !f.Definitions[class].Kind.IsType() {
		class = f.Definitions[class].Parent
	}
	if class == symbol.NoParent || f.isMinifiedAt(use) {
		return symbol.Span{}, false
	}
	for at := range Occurrences(f.Text, f.Definitions[class].Span, self+"."+string(use.Of(f.Text))) {
		at.Start += uint32(len(self) + 1)
		if _, assigned := f.valueOf(at); assigned || !f.typeAfter(int(at.End), int(f.LineSpan(at.Start).End)).Empty() {
			return at, true
		}
	}
	return symbol.Span{}, false
}

// declaresAt reports whether a name is given a type or a value there, in a statement that ends before a use.
func (f *File) declaresAt(name symbol.Span, use uint32) bool {
	if !f.qualifierBefore(name.Start).Empty() || f.ContextOf(name) == InComment || f.ContextOf(name) == InString {
		return false
	} else if !f.typeBeside(name).Empty() {
		return true
	}
	value, ok := f.valueOf(name)
	return ok && value.End <= use && (f.Dialect.Name != "go" || f.Text[value.Start-2] == ':' || f.ContextOf(name) == InDefinition || f.follows(name, "var "))
}

// isParameter reports whether a name in a function's header is a parameter without a type.
func (f *File) isParameter(name symbol.Span) bool {
	before, after := bytes.TrimRight(f.Text[:name.Start], " \t\n"), bytes.TrimLeft(f.Text[name.End:], " ")
	return (f.Dialect.Family == "python" || f.Dialect.Family == "javascript") && len(f.referencesIn(name)) == 0 &&
		len(before) > 0 && strings.IndexByte("(,", before[len(before)-1]) >= 0 && len(after) > 0 && strings.IndexByte(",)=:", after[0]) >= 0
}

func (f *File) importsOnLineOf(name symbol.Span) bool {
	return !f.isMinifiedAt(name) && slices.ContainsFunc(f.referencesIn(f.LineSpan(name.Start)), func(ref symbol.Reference) bool { return ref.Relation == symbol.Import })
}

func (f *File) follows(name symbol.Span, text string) bool {
	return bytes.HasSuffix(f.Text[:name.Start], []byte(text))
}

var blockHeader = lazily(`^\s*(?:\} else )?(?:if|for|switch|while)\b`)

// reaches reports whether the block of a declaration is still open at a use, going by the indentation of its braces.
func (f *File) reaches(declared symbol.Span, use uint32) bool {
	indentOf := func(line []byte) int { return len(line) - len(bytes.TrimLeft(line, " \t")) }
	own := f.LineSpan(declared.Start)
	if own.End >= use {
		return true
	}
	indent, lead := indentOf(own.Of(f.Text)), f.Text[own.Start:declared.Start]
	if blockHeader().Match(lead) || bytes.Count(lead, []byte("(")) > bytes.Count(lead, []byte(")")) {
		indent++ // it holds in the block that its line opens
	}
	for line := range bytes.Lines(f.Text[own.End+1 : use]) {
		rest := line[indentOf(line):]
		closes := bytes.HasPrefix(rest, []byte("}")) || bytes.HasPrefix(rest, []byte("case ")) || bytes.HasPrefix(rest, []byte("default:"))
		if closes && indentOf(line) < indent && (rest[0] == '}' && !bytes.HasPrefix(rest, []byte("} else")) || indentOf(line) < indentOf(own.Of(f.Text))) {
			return false
		}
	}
	return true
}

// valueOf returns the expression that is assigned to a name, from just after the equals sign.
func (f *File) valueOf(name symbol.Span) (value symbol.Span, ok bool) {
	rest := f.Text[name.End:min(int(name.End)+longestGap, len(f.Text))]
	after := bytes.TrimLeft(rest, " ")
	if f.Dialect.Name == "go" {
		after = bytes.TrimLeftFunc(rest, isInList)
	}
	if after = bytes.TrimPrefix(after, []byte(":")); !bytes.HasPrefix(after, []byte("= ")) {
		return value, false
	}
	start := int(name.End) + len(rest) - len(after) + 1
	end, isHeader := start, blockHeader().Match(f.LineSpan(name.Start).Of(f.Text))
	for ; end < min(len(f.Text), start+4*longestGap*longestGap); end++ {
		c, sort := f.Text[end], f.regions().At(end)
		if sort == lex.String {
			continue
		}
		if sort == lex.Comment || strings.IndexByte(";,)]}", c) >= 0 || c == '{' && isHeader && f.Text[end-1] == ' ' ||
			c == '\n' && f.Text[end-1] != '.' && !bytes.HasPrefix(bytes.TrimLeft(f.Text[end:], " \t\n"), []byte(".")) {
			break
		}
		if c == '(' || c == '[' || c == '{' {
			end = max(end, f.partner(end))
		}
	}
	return spanOf(start, end), true
}

// typeBeside returns where the type is written that a name is declared with: T x, x: T, or in Go x T.
func (f *File) typeBeside(name symbol.Span) symbol.Span {
	line := f.LineSpan(name.Start)
	end := int(min(line.End, name.End+longestGap))
	if f.Dialect.Name == "go" {
		if found := goDeclared().FindSubmatchIndex(f.Text[name.End:max(end, int(name.End))]); found != nil {
			return spanOf(int(name.End)+found[2], end)
		}
		return symbol.Span{}
	}
	for _, ref := range slices.Backward(f.referencesIn(spanOf(max(int(line.Start), int(name.Start)-longestGap), int(name.Start)))) {
		if ref.Relation == symbol.TypeUse && ref.Name.End <= name.Start && isTypeSuffix(f.Text[ref.Name.End:name.Start]) && string(ref.Name.Of(f.Text)) != "var" {
			return spanOf(int(startOf(ref)), int(name.Start))
		}
	}
	return f.typeAfter(int(name.End), end)
}

var goDeclared = lazily(`^(?:, \w+)*[ \t]+(\*\w|\w|\[)`)

// typeAfter returns the type that a colon or an arrow leads to from the start of a range.
func (f *File) typeAfter(start, end int) symbol.Span {
	if after := f.referencesIn(spanOf(start, end)); len(after) > 0 && after[0].Relation == symbol.TypeUse && int(startOf(after[0])) > start {
		gap := string(f.Text[start:startOf(after[0])])
		if rest := strings.Trim(gap, " \t:&*?->"); strings.ContainsAny(gap, ":>") && !strings.HasPrefix(gap, "::") && slices.Contains([]string{"", "mut", "dyn"}, rest) {
			return spanOf(int(startOf(after[0])), end)
		}
	}
	return symbol.Span{}
}

// isTypeSuffix reports whether a text can stand between a type and the name that it declares.
func isTypeSuffix(gap []byte) bool {
	if bytes.HasPrefix(gap, []byte("<")) && bytes.Count(gap, []byte("<")) == bytes.Count(gap, []byte(">")) {
		gap = gap[bytes.LastIndexByte(gap, '>')+1:]
	}
	return len(gap) > 0 && len(bytes.Trim(gap, " \t*&?$")) == 0
}

// resultType returns where a function's header names the type of a result, which only Go has several of.
func (s Symbol) resultType(result int) symbol.Span {
	d := s.Definition()
	open := bytes.IndexByte(s.Text[d.Name.End:max(d.Name.End, d.Signature.End)], '(')
	if open < 0 {
		return symbol.Span{}
	}
	start, end := s.partner(int(d.Name.End)+open)+1, int(d.Signature.End)
	switch {
	case start == 0 || start >= end:
	case s.Dialect.Name != "go":
		if after := s.typeAfter(start, end); !after.Empty() {
			return after
		}
	case s.Text[start+1] != '(':
		return spanOf(start+1, end)
	default:
		start += 2
		for ; result > 0 && start < end; result-- {
			start += max(bytes.Index(s.Text[start:end], []byte(", ")), 0) + 2
		}
		for first := range eachWord(s.Text, spanOf(start, end)) {
			if named := s.typeBeside(first); int(first.Start) == start && !named.Empty() && int(named.Start) < end {
				return named
			}
			break
		}
		return spanOf(start, end)
	}
	if s.Dialect.Name == "go" {
		return symbol.Span{}
	}
	return s.typeBeside(d.Name)
}
