package fuzz

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"sindexer/pipeline"
)

// FuzzRelations asks every relation of the first names in a file, which reads types and imports from its text.
func FuzzRelations(f *testing.F) {
	extensions := strings.Fields("go py js rs c cc java kt cs rb php lua swift scala sh ex hs zig vue")
	for i := range extensions {
		f.Add(uint8(i), "import a.b\nclass A extends B { f(x: A): A { y = new A(); x.f()[0].g().f() } }\nfunc (a *A) f() (int, *A) { _, y := a.f(); y.(A).f() }\ndef f(a):\n  self.a = A()\n  self.a.f(")
	}
	f.Fuzz(func(t *testing.T, language uint8, text string) {
		root := t.TempDir()
		if err := os.WriteFile(filepath.Join(root, "a."+extensions[int(language)%len(extensions)]), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		engine, err := pipeline.Open(pipeline.Config{Home: t.TempDir(), NoWatch: true})
		if err != nil {
			t.Fatal(err)
		}
		defer engine.Close()
		for _, name := range slices.Compact(slices.Sorted(slices.Values(regexp.MustCompile(`[A-Za-z]\w{0,20}`).FindAllString(text, 16)))) {
			for _, relation := range []string{"uses", "callers", "callees", "implementations", "dependencies", "importers"} {
				reply, err := engine.FindReferences(t.Context(), root, pipeline.ReferenceQuery{Name: name, Relation: relation, Depth: 2})
				if err != nil || len(reply.Results) > reply.Total {
					t.Fatalf("%s of %s: %+v, %v", relation, name, reply, err)
				}
			}
		}
	})
}
