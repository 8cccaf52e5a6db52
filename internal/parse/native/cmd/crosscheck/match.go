package main

import (
	"bytes"
	"slices"
	"strings"

	"sindexer/internal/parse/native"
	"sindexer/internal/parse/symbol"
)

// A source is a text with the offsets at which its lines start.
type source struct {
	text   []byte
	starts []int
}

func newSource(text []byte) source {
	s, offset := source{text: text}, 0
	for line := range bytes.Lines(text) {
		s.starts = append(s.starts, offset)
		offset += len(line)
	}
	return s
}

// lineAt counts from 1.
func (s source) lineAt(offset int) int {
	line, _ := slices.BinarySearch(s.starts, offset+1)
	return line
}

func (s source) line(number int) []byte {
	if number < 1 || number > len(s.starts) {
		return nil
	}
	line, _, _ := bytes.Cut(s.text[s.starts[number-1]:], []byte("\n"))
	return line
}

// found holds, for each name, the ranges of lines where a definition of it has its header.
type found map[string][][2]int

func (f found) add(name string, first, last int) {
	f[plain(name)] = append(f[plain(name)], [2]int{first, last})
}

func (f found) has(t tag) bool {
	return slices.ContainsFunc(f[plain(t.name)], func(lines [2]int) bool { return lines[0] <= t.line && t.line <= lines[1] })
}

// plain removes the differences in how the tools spell a name: qualifiers, spaces and the kind of an operator.
func plain(name string) string {
	if strings.HasPrefix(name, "operator") {
		return "operator"
	}
	if strings.HasSuffix(name, ":") { // a selector, which we name by its first word
		name, _, _ = strings.Cut(name, ":")
	}
	words := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune(" .:[]~#$'\"`", r) })
	if len(words) == 0 {
		return name
	}
	return strings.Replace(words[len(words)-1], "companion", "Companion", 1)
}

func (s source) ourDefinitions(grammar string, table *symbol.Table) found {
	f := found{}
	for _, d := range table.Definitions {
		name, line := string(d.Name.Of(s.text)), s.lineAt(int(d.Name.Start))
		f.add(name, min(line, s.lineAt(int(d.Span.Start))), max(line, s.lineAt(int(d.Signature.End))))
		switch {
		case grammar == "elixir": // Ctags has a tag for each clause, where we see one function.
			f.add(name, line, s.lineAt(int(d.Span.End)))
		case grammar == "objc" && d.Kind.IsCallable(): // It goes by the line of the opening brace.
			f.add(name, line, s.lineAt(int(d.Signature.End))+1)
		}
		// Ctags calls TEST(Suite, Name) { } "TEST", where we call it "Name".
		if macro, _, ok := strings.Cut(string(d.Signature.Of(s.text)), "("); ok && d.Kind.IsCallable() &&
			macro == strings.ToUpper(macro) {
			f.add(macro, s.lineAt(int(d.Signature.Start)), line)
		}
		// In "typedef struct a { } a" ctags sees two types, where we see one.
		if d.Kind.IsType() && bytes.HasPrefix(d.Signature.Of(s.text), []byte("typedef")) {
			f.add(name, s.lineAt(int(d.Span.End)), s.lineAt(int(d.Span.End)))
		}
	}
	return f
}

// nativeDefinitions is generous to native's tree of C, C++ or C#: every name in the header of a definition counts,
// and so does any function declarator, even inside an error.
func (s source) nativeDefinitions(entries []native.Entry) found {
	f := found{}
	var inHeader []bool // by depth
	for _, e := range entries {
		inHeader = append(inHeader[:e.Depth], e.Depth > 0 && inHeader[e.Depth-1])
		switch {
		case isDefinition(e.Kind):
			inHeader[e.Depth] = true
		case e.Field == "body" || e.Field == "accessors":
			inHeader[e.Depth] = false
		case inHeader[e.Depth] && (strings.HasPrefix(e.Kind, "operator") || strings.HasSuffix(e.Kind, "identifier") ||
			e.Kind == "primitive_type"):
			f.add(string(s.text[e.Start:e.End]), s.lineAt(int(e.Start))-1, s.lineAt(int(e.End))+1)
		}
	}
	return f
}

func isDefinition(kind string) bool {
	switch kind {
	case "function_definition", "function_declarator", "type_definition", "struct_specifier", "union_specifier",
		"enum_specifier", "class_specifier", "local_function_statement":
		return true
	}
	return strings.HasSuffix(kind, "_declaration") && kind != "template_declaration" && kind != "variable_declaration" &&
		kind != "file_scoped_namespace_declaration"
}
