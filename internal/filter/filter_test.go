package filter

import (
	"strings"
	"testing"

	"sindexer/internal/roots"
	"sindexer/internal/roots/rootstest"
)

func TestCriteria(t *testing.T) {
	registry, root := rootstest.Open(t, map[string]string{
		"a.go": "package a\nfunc F() {}\n", "a_test.go": "package a\ntype T struct{}\n", "docs/b.MD": "# B\n",
	})
	for want, criteria := range map[string]Criteria{
		"a.go a_test.go docs/b.MD": {},
		"docs/b.MD":                {Extensions: []string{".md"}},
		"a.go docs/b.MD":           {Kinds: []string{"code", "docs"}},
		"a.go a_test.go":           {Exclude: []string{"docs"}},
		"a_test.go":                {Kinds: []string{"struct"}},
		"":                         {Include: []string{"*.go"}, Kinds: []string{"docs"}},
	} {
		var got []string
		err := registry.Read(t.Context(), root, func(v *roots.View) error {
			f, err := New(v, criteria)
			for _, at := range v.FilesInOrder() {
				if at.Chunk, _ = v.Segments[at.Segment].Index.ChunksOf(at.Document); err == nil && f.Passes(at) {
					got = append(got, v.File(at).Path)
				}
			}
			return err
		})
		if err != nil || strings.Join(got, " ") != want {
			t.Errorf("%+v gave %q, %v", criteria, got, err)
		}
	}
}
