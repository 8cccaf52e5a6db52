package lang

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"sindexer/internal/parse/chars"
)

var (
	plainText       = &Language{Category: Docs}
	unknownLanguage = &Language{}
)

// fileType is a language with the name reported for one file.
type fileType struct {
	language *Language
	label    string
}

type languageIndex struct {
	byExtension, byFile, byInterpreter map[string]fileType
	// byName holds every word that a filter may use.
	byName map[string]*Language
}

var index = sync.OnceValue(func() *languageIndex {
	x := &languageIndex{map[string]fileType{}, map[string]fileType{}, map[string]fileType{}, map[string]*Language{}}
	for _, l := range all {
		first, _, _ := strings.Cut(l.extensions, " ")
		usual := fileType{l, cmp.Or(l.label, first)}
		for extension := range strings.FieldsSeq(l.labelled) {
			x.byExtension[extension], x.byName[extension] = usual, l
		}
		for extension := range strings.FieldsSeq(l.extensions) {
			x.byExtension[extension], x.byName[extension] = fileType{l, extension}, l
		}
		for file := range strings.FieldsSeq(l.files) {
			x.byFile[file], x.byFile[strings.TrimSuffix(file, ".")] = usual, usual
		}
		for interpreter := range strings.FieldsSeq(l.interpreters) {
			x.byInterpreter[interpreter] = usual
		}
	}
	for _, l := range all {
		for name := range strings.FieldsSeq(l.Name + " " + l.aliases) {
			x.byName[name] = l
		}
	}
	return x
})

// maxExtension is the length beyond which the end of a name is not taken for an extension.
const maxExtension = 12

// Detect tells a file's language from its name, or failing that from its #! line. The label is the name that
// replies show and indexes store, such as "python", "kt", or "text" for a file of no known type.
func Detect(filePath string, text []byte) (l *Language, label string) {
	x := index()
	var buffer [64]byte
	name := appendLower(buffer[:0], path.Base(filePath))
	if t, ok := x.byFile[string(name)]; ok {
		return t.language, t.label
	}
	stem, extension := splitExtension(name)
	if dot := bytes.LastIndexByte(stem, '.'); dot >= 0 && len(extension) > 0 { // a double extension, such as lua.txt
		if t, ok := x.byExtension[string(name[dot+1:])]; ok {
			return t.language, t.label
		}
	}
	if t, ok := x.byExtension[string(extension)]; ok {
		if string(extension) == t.language.ambiguous {
			return x.byName[t.language.sniff(text)], t.label
		}
		return t.language, t.label
	}
	if t, ok := x.byFile[string(name[:bytes.IndexByte(name, '.')+1])]; ok {
		return t.language, t.label
	}
	if _, inner := splitExtension(stem); string(extension) == "in" { // a template, such as config.h.in
		if t, ok := x.byExtension[string(inner)]; ok {
			return t.language, t.label
		}
	}
	if t, ok := x.byInterpreter[string(interpreter(text))]; ok {
		return t.language, t.label
	}
	if len(extension) == 0 {
		return plainText, "text"
	}
	return unknownLanguage, string(extension)
}

// OfPath returns the language that a file's name indicates.
func OfPath(path string) *Language {
	l, _ := Detect(path, nil)
	return l
}

// unlisted holds the languages that Named has made up.
var unlisted sync.Map

// Named returns the language that has the given name, label, alias or extension. Any other name gives a language
// of its own, which may be that of a template.
func Named(name string) *Language {
	if l := index().byName[name]; l != nil {
		return l
	}
	l, ok := unlisted.Load(name)
	if !ok {
		name = strings.Clone(name) // it may be part of a segment's whole list of names
		l, _ = unlisted.LoadOrStore(name, &Language{Name: name, Family: name, features: EmbedsCode | Auxiliary})
	}
	return l.(*Language)
}

// Matches reports whether a filter for the wanted language accepts a file that has the given label. In any case,
// wanted may be the label itself, a natural name ("kotlin", "golang", "c++") or an extension of the same language.
func Matches(label, wanted string) bool {
	wanted = strings.TrimPrefix(strings.ToLower(strings.TrimSpace(wanted)), ".")
	if wanted == label {
		return true
	}
	have, want := index().byName[label], index().byName[wanted]
	if have == nil || want == nil {
		return false
	}
	return have == want || want.label == label || have.partOf == want.Name || have.partOf == wanted
}

func appendLower(buffer []byte, s string) []byte {
	for _, c := range []byte(s) {
		if c >= 'A' && c <= 'Z' {
			c += 'a' - 'A'
		}
		buffer = append(buffer, c)
	}
	return buffer
}

// splitExtension finds no extension in names such as .profile, notes.2024 and v1.0-draft.
func splitExtension(name []byte) (stem, extension []byte) {
	dot := bytes.LastIndexByte(name, '.')
	if dot <= 0 {
		return name, nil
	}
	extension = name[dot+1:]
	if len(extension) > maxExtension || len(bytes.Trim(extension, "0123456789")) == 0 ||
		slices.ContainsFunc(extension, func(c byte) bool { return !chars.IsWordByte(c) && c != '+' }) {
		return name, nil
	}
	return name[:dot], extension
}

// interpreter returns the program that a #! line runs, without its folder and version.
func interpreter(text []byte) []byte {
	line, ok := bytes.CutPrefix(text[:min(len(text), 256)], []byte("#!"))
	if !ok {
		return nil
	}
	line, _, _ = bytes.Cut(line, []byte("\n"))
	for word := range bytes.FieldsSeq(line) {
		program := word[bytes.LastIndexByte(word, '/')+1:]
		if word[0] != '-' && bytes.IndexByte(word, '=') < 0 && string(program) != "env" {
			return bytes.TrimRight(program, "0123456789.-")
		}
	}
	return nil
}
