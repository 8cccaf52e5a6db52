package lang

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// mayNameLanguages lists the paths whose strings may be the names or extensions of languages.
var mayNameLanguages = []string{
	"internal/parse/lang",
	"internal/parse/unity",                // reads the C# and Lua of a Unity project, and lang imports it
	"internal/parse/sqlscript",            // reads SQL, which has the keyword GO, and lang imports it
	"internal/files/secret",               // has its own table of how settings files quote a value
	"internal/parse/native",               // pins the grammars, and compares with other parsers
	"internal/parse/document/notebook.go", // Jupyter's format has its own names for the languages of cells
	"internal/navigate/graph",             // ranks the definitions that a qualified name may mean
	"internal/navigate/modules",           // has the rules of each package manager
	"internal/navigate/installed",         // knows where each installs its packages
	"bench", "cmd/release",                // run the Go tools
}

func TestNoOtherPackageNamesALanguage(t *testing.T) {
	names := map[string]bool{}
	for _, l := range all {
		if l.IsProgramming() || l.binary == "*" || l.markup {
			names[l.Name] = len(l.Name) > 1
		}
		for extension := range strings.FieldsSeq(l.labelled + " " + l.extensions) {
			names["."+extension] = l.HasGrammar()
		}
	}
	module, read := os.DirFS("../../.."), 0
	err := fs.WalkDir(module, ".", func(file string, entry fs.DirEntry, err error) error {
		allowed := slices.Contains(mayNameLanguages, file)
		if err == nil && entry.IsDir() && (allowed || entry.Name() == "testdata" || entry.Name() == ".git") {
			return fs.SkipDir
		}
		if err != nil || allowed || path.Ext(file) != ".go" || strings.HasSuffix(file, "_test.go") {
			return err
		}
		text, err := fs.ReadFile(module, file)
		if err != nil {
			return err
		}
		tree, err := parser.ParseFile(token.NewFileSet(), file, text, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		read++
		ast.Inspect(tree, func(n ast.Node) bool {
			if literal, ok := n.(*ast.BasicLit); ok && literal.Kind == token.STRING {
				if value, _ := strconv.Unquote(literal.Value); names[value] {
					t.Errorf("%s has %s; make what it needs a property of Language", file, literal.Value)
				}
			}
			_, isImport := n.(*ast.ImportSpec)
			return !isImport
		})
		return nil
	})
	if err != nil || read == 0 {
		t.Fatalf("read %d files: %v", read, err)
	}
}
