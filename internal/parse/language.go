package parse

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"
)

// language is one row of the table in languages.go. Its lists are separated by spaces.
type language struct {
	// name is the natural name, and that of the grammar or outline that finds definitions, if there is one.
	name string
	// reported is File.Language for the extensions listed in renamed, and for a file known by name or #! line.
	// If it is empty, the first extension stands in. Any other file reports its own extension.
	reported            string
	renamed, extensions string
	// files are whole file names. One that ends in a dot also stands for the name with any unknown extension.
	files        string
	interpreters string
	// aliases are further names that a filter may use.
	aliases  string
	grammar  bool
	category Category
}

// fileType is a language with the name reported for one file.
type fileType struct {
	*language
	label string
}

type languageIndex struct {
	byExtension, byFile, byInterpreter map[string]fileType
	// byName holds every word that a filter may use.
	byName map[string]*language
}

var knownLanguages = sync.OnceValue(func() *languageIndex {
	index := &languageIndex{map[string]fileType{}, map[string]fileType{}, map[string]fileType{}, map[string]*language{}}
	for i := range languages {
		l := &languages[i]
		first, _, _ := strings.Cut(l.extensions, " ")
		usual := fileType{l, cmp.Or(l.reported, first)}
		for extension := range strings.FieldsSeq(l.renamed) {
			index.byExtension[extension], index.byName[extension] = usual, l
		}
		for extension := range strings.FieldsSeq(l.extensions) {
			index.byExtension[extension], index.byName[extension] = fileType{l, extension}, l
		}
		for file := range strings.FieldsSeq(l.files) {
			index.byFile[file], index.byFile[strings.TrimSuffix(file, ".")] = usual, usual
		}
		for interpreter := range strings.FieldsSeq(l.interpreters) {
			index.byInterpreter[interpreter] = usual
		}
	}
	for i := range languages {
		for name := range strings.FieldsSeq(languages[i].name + " " + languages[i].aliases) {
			index.byName[name] = &languages[i]
		}
	}
	return index
})

// maxExtension is the length beyond which the end of a name is not taken for an extension.
const maxExtension = 12

// detect tells a file's type from its name, or failing that from its #! line.
func detect(filePath string, text []byte) fileType {
	index := knownLanguages()
	var buffer [64]byte
	name := appendLower(buffer[:0], path.Base(filePath))
	if t, ok := index.byFile[string(name)]; ok {
		return t
	}
	stem, extension := splitExtension(name)
	if bytes.HasSuffix(stem, []byte(".lua")) && (string(extension) == "txt" || string(extension) == "bytes") {
		return index.byExtension["lua"] // Unity ships text only under these extensions
	}
	if t, ok := index.byExtension[string(extension)]; ok {
		if string(extension) == "h" {
			t.language = index.byName[headerLanguage(text)]
		}
		return t
	}
	if t, ok := index.byFile[string(name[:bytes.IndexByte(name, '.')+1])]; ok {
		return t
	}
	if _, inner := splitExtension(stem); string(extension) == "in" { // a template, such as config.h.in
		if t, ok := index.byExtension[string(inner)]; ok {
			return t
		}
	}
	if t, ok := index.byInterpreter[string(interpreter(text))]; ok {
		return t
	}
	if len(extension) == 0 {
		return fileType{&plainText, "text"}
	}
	return fileType{&unknownLanguage, string(extension)}
}

// LanguageOf returns the natural name of the language or format that a file's name indicates, or "".
func LanguageOf(path string) string { return detect(path, nil).name }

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
		slices.ContainsFunc(extension, func(c byte) bool { return !isWordByte(c) && c != '+' }) {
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

// LanguageMatches reports whether a filter for the wanted language accepts a file whose File.Language is language.
// In any case, wanted may be that value itself, a natural name ("kotlin", "golang", "c++") or an extension of
// the same language.
func LanguageMatches(language, wanted string) bool {
	wanted = strings.TrimPrefix(strings.ToLower(strings.TrimSpace(wanted)), ".")
	if wanted == language {
		return true
	}
	index := knownLanguages()
	have, want := index.byName[language], index.byName[wanted]
	if have == nil || want == nil {
		return false
	}
	return have == want || want.reported == language ||
		have.name == "tsx" && want.name == "typescript" || have.name == "zsh" && wanted == "shell"
}
