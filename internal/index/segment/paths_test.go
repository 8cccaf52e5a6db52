package segment

import (
	"slices"
	"testing"

	"github.com/RoaringBitmap/roaring/v2"
)

func TestPathsPassOverDeletedFiles(t *testing.T) {
	set := Set{
		Segments: []*Segment{
			{Files: []File{{Path: "b/x.go"}, {Path: "a/x.go"}, {Path: "a/gone.go"}, {Path: "a.go"}}},
			{Files: []File{{Path: "ab/y.go"}, {Path: "a/x.go"}, {Path: "a/c/z.go"}}},
		},
		Deleted: []*roaring.Bitmap{roaring.BitmapOf(1, 2), roaring.New()},
	}
	if at, ok := set.Find("a/x.go"); !ok || at.Segment != 1 || at.Document != 1 {
		t.Errorf("a replaced file: %v, %v", at, ok)
	}
	for _, absent := range []string{"a/gone.go", "a", "z"} {
		if _, ok := set.Find(absent); ok {
			t.Errorf("%s was found", absent)
		}
	}
	for range 20 { // before the paths are sorted, and after
		var below []string
		for _, file := range set.Below("a") {
			below = append(below, file.Path)
		}
		if want := []string{"a/c/z.go", "a/x.go"}; !slices.Equal(below, want) {
			t.Errorf("below a: %v", below)
		}
	}
	if got := set.Named("x.go"); !slices.Equal(got, []string{"a/x.go", "b/x.go"}) {
		t.Errorf("named x.go: %v", got)
	}
}
