package paths

import (
	"slices"
	"testing"
)

func TestPlaces(t *testing.T) {
	for text, want := range map[string]Place{
		"a.go:3": {"a.go", 3, 0}, "a.go:3-9": {"a.go", 3, 9}, "a.go:3:14:": {"a.go", 3, 0}, "a b.go#L3-L9": {"a b.go", 3, 9},
		`C:\a.go:0-2`: {`C:\a.go`, 1, 2}, "a.go:7-": {"a.go", 7, 1<<30 - 1}, "a.go:Serve": {}, "a.go": {}, ":3": {},
	} {
		if got, ok := ParsePlace(text); got != want || ok != (want != Place{}) {
			t.Errorf("%q gave %v", text, got)
		}
	}
	for text, want := range map[string][]string{
		"a.go:3, b.go:5-9,20": {"a.go:3", "b.go:5-9", "b.go:20"}, "a,b.go:3": {"a,b.go:3"}, "Map<K, V>": {"Map<K, V>"},
	} {
		if got := SplitPlaces(text); !slices.Equal(got, want) {
			t.Errorf("%q gave %q", text, got)
		}
	}
}

func FuzzPlaces(f *testing.F) {
	f.Add("a.go:3-9,12")
	f.Fuzz(func(t *testing.T, text string) {
		for _, part := range SplitPlaces(text) {
			if place, ok := ParsePlace(part); ok && (place.Path == "" || place.First < 1 || place.Last < 0) || !ok && part != text {
				t.Errorf("%q gave %q, which is %v", text, part, place)
			}
		}
	})
}
