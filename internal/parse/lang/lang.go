// Package lang holds all that is known about each language and file format: how its files are recognised, how its
// definitions and references are found, how its names are scoped, and what its tests look like. A language is one
// call of register, in a file of its own or of its family. No other package names a language.
package lang

import (
	"cmp"
	"fmt"
	"strings"
	"sync"

	"sindexer/internal/parse/grammars"
	"sindexer/internal/parse/lex"
	"sindexer/internal/parse/outline"
	"sindexer/internal/parse/syntax"
	"sindexer/internal/parse/treesitter"
)

// Language describes a language or file format. Its lists are separated by spaces.
type Language struct {
	// Name is the natural name, and that of the grammar if there is one. It is empty for a file of no known type.
	Name     string
	Category Category

	// Detection.

	// extensions are reported as they are spelled, and those in labelled as the label. If the label is empty, the
	// first extension stands in. A file that is known by its name or #! line also reports the label.
	label, labelled, extensions string
	// files lists whole file names. One that ends in a dot also stands for the name with any unknown extension.
	files        string
	interpreters string
	// aliases lists further names that a filter may use, and partOf is a name whose filter accepts this language too.
	aliases, partOf string
	// ambiguous is an extension that other languages use too. For such a file, sniff tells the language's name.
	ambiguous string
	sniff     func(text []byte) string
	// binary lists the extensions of files that may not be text, or is "*" for all.
	binary string
	// markup says that a file counts as code for what it embeds, and is seldom written by hand once it is large.
	markup bool
	// encoding is a regular expression whose group is the encoding that a file declares at its start.
	encoding string

	// Parsing. Definitions come from one of rules, patterns and reader. Tables are functions so that they cost
	// nothing at start-up.

	rules    func() syntax.Rules
	scanner  func() treesitter.Scanner // if the grammar has external tokens
	patterns func() outline.Rules
	reader   *outline.Reader
	// parser, if set, builds the trees that the rules read, of the nodes of the family's grammar.
	parser func(*lex.Lexer, []byte, *treesitter.Builder)
	// forms are the ways in which comments and strings are written.
	forms func() []lex.Form

	// Imports and scoping.

	// resolution says how names are found across files. By default it is that of the family.
	resolution func() Resolution
	// Family is shared by the languages that can call each other. By default it is the name.
	Family string
	// Modules says how an import leads to files.
	Modules Modules
	// Separator joins the parts of an imported module's name. It is empty where an import is a path.
	Separator string
	// indexFiles lists the names, without extension, of the files that stand for their folder.
	indexFiles string
	// features are EmbedsCode and Auxiliary by default in a format that is not code.
	features Features

	// Conventions of projects.

	// testPrefixed lists the extensions for which a name that starts with "test_" is enough to make a file a test,
	// and testFiles the names, without extension, that only tests have.
	testPrefixed, testFiles string
	// testLine is a regular expression for the start of a line that declares a test.
	testLine string
	// generated lists how the names of generated files end.
	generated string

	libraryOnce sync.Once
	library     *Library

	lexerOnce sync.Once
	lexer     *lex.Lexer

	once    sync.Once
	grammar *treesitter.Language
	program *syntax.Program
	err     error
}

// Category is the broad sort of a file's content.
type Category uint8

// The categories. Indexes store the numbers.
const (
	Code Category = iota
	Docs
	Config // settings and data
)

// Features is a set of facts about how a language finds a name.
type Features uint16

// The features.
const (
	// ImplicitReceiver says that a member can be called without a receiver.
	ImplicitReceiver Features = 1 << iota
	// BareCalls says that a name alone may be a call.
	BareCalls
	// FolderPackages says that a folder's files see each other's names, and are imported together.
	FolderPackages
	// GlobalNames says that top-level names are visible without an import.
	GlobalNames
	// ImportsItems says that an import may go on past the module, to something in it.
	ImportsItems
	// RootNamespace says that the first parts of a module's name need not be folders.
	RootNamespace
	// ImplicitInterfaces says that a type implements an interface by having its methods.
	ImplicitInterfaces
	// Arities says that the functions of one name and several arities are written and read as one.
	Arities
	// IgnoresCase says that a call may spell a name with other capitals.
	IgnoresCase
	// EmbedsCode says that a file may hold code of any language, as a template does.
	EmbedsCode
	// Auxiliary says that the language is for building or presenting a project.
	Auxiliary
)

var all []*Language

func register(l *Language) *Language {
	l.Family = cmp.Or(l.Family, l.Name)
	if l.Category != Code && l.features == 0 {
		l.features = EmbedsCode | Auxiliary
	}
	all = append(all, l)
	return l
}

// All returns every language. The caller must not change the slice.
func All() []*Language { return all }

// Has reports whether the language has any of the features.
func (l *Language) Has(features Features) bool { return l.features&features != 0 }

// HasGrammar reports whether files are parsed to a syntax tree, and so have references.
func (l *Language) HasGrammar() bool { return l.rules != nil }

// IsProgramming reports whether the language is one in which people write programs.
func (l *Language) IsProgramming() bool { return l.Name != "" && l.Category == Code && !l.markup }

// IsIndexFile reports whether a file of the given name, without its extension, stands for its folder.
func (l *Language) IsIndexFile(stem string) bool { return lists(l.indexFiles, stem) }

// Grammar returns the language's grammar with its scanner, which it loads at first use.
func (l *Language) Grammar() (*treesitter.Language, error) {
	l.once.Do(l.load)
	return l.grammar, l.err
}

// Scanner returns the constructor of the grammar's scanner, or nil if it has none.
func (l *Language) Scanner() func() treesitter.Scanner { return l.scanner }

// Program returns the rules of a language that has a grammar, which it compiles at first use.
func (l *Language) Program() (*syntax.Program, error) {
	l.once.Do(l.load)
	return l.program, l.err
}

// Reader returns the way to outline a language that has no grammar, or nil if there is none.
func (l *Language) Reader() *outline.Reader {
	l.once.Do(l.load)
	return l.reader
}

// Lexer returns the lexer of the language's comments and strings.
func (l *Language) Lexer() *lex.Lexer {
	l.lexerOnce.Do(func() {
		var forms []lex.Form
		if l.forms != nil {
			forms = l.forms()
		}
		l.lexer = lex.New(forms)
	})
	return l.lexer
}

func (l *Language) load() {
	if l.patterns != nil {
		l.reader = outline.Compile(l.patterns(), l.Lexer())
	}
	if !l.HasGrammar() {
		l.err = fmt.Errorf("the language %q has no grammar", l.Name)
	} else if l.grammar, l.err = l.loadGrammar(); l.err == nil {
		l.program = syntax.Compile(l.rules(), l.grammar, l.Lexer())
	}
}

func (l *Language) loadGrammar() (*treesitter.Language, error) {
	if l.parser == nil {
		return grammars.New(l.Name, l.scanner)
	}
	shared, err := Named(l.Family).Grammar()
	if err != nil {
		return nil, err
	}
	return shared.ParsedBy(func(text []byte, b *treesitter.Builder) { l.parser(l.Lexer(), text, b) }), nil
}

func lists(list, word string) bool {
	for listed := range strings.FieldsSeq(list) {
		if listed == word {
			return true
		}
	}
	return false
}
