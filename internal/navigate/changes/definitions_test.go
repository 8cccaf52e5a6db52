package changes

import (
	"fmt"
	"slices"
	"testing"

	"sindexer/internal/files/source"
)

// setOf returns the change from one tree to another, each a map from paths to texts.
func setOf(t *testing.T, before, after map[string]string) *Set {
	t.Helper()
	set := new(Set)
	add := func(oldPath, newPath string) {
		file := &File{Old: Side{Path: oldPath}, New: Side{Path: newPath}}
		set.add(file, source.Text{Bytes: []byte(before[oldPath])}, source.Text{Bytes: []byte(after[newPath])})
	}
	for path := range before {
		if _, stays := after[path]; stays {
			add(path, path)
		} else {
			add(path, "")
		}
	}
	for path := range after {
		if _, known := before[path]; !known {
			add("", path)
		}
	}
	set.pairRenames()
	if _, err := set.finish(t.Context()); err != nil {
		t.Fatal(err)
	}
	return set
}

const (
	weigh = "def weigh(jar):\n    total = jar.glass + jar.jam\n    return round(total)\n\n"
	label = "def label(jar):\n    text = jar.fruit.upper()\n    return text.center(20)\n\n"
	seal  = "def seal(jar):\n    jar.lid.turn(3)\n    jar.sealed = True\n\n"
)

func TestEdits(t *testing.T) {
	type tree = map[string]string
	for name, c := range map[string]struct {
		before, after tree
		want          []string
	}{
		"blank lines": {tree{"a.py": weigh + label}, tree{"a.py": "\n" + weigh + "\n" + label}, nil},
		"body": {
			tree{"a.py": weigh + label}, tree{"a.py": "def weigh(jar):\n    return 0\n\n" + label},
			[]string{"changed a.py:weigh"},
		},
		"signature": {
			tree{"a.py": weigh}, tree{"a.py": "def weigh(jar, lid)" + weigh[len("def weigh(jar)"):]},
			[]string{"changed a.py:weigh, and its uses"},
		},
		"method, not its class": {
			tree{"a.py": "class Jar:\n    def size(self):\n        return 1\n"},
			tree{"a.py": "class Jar:\n    def size(self):\n        return 2\n"},
			[]string{"changed a.py:size"},
		},
		"replaced": {
			tree{"a.py": weigh + label}, tree{"a.py": weigh + "\n" + seal},
			[]string{"removed a.py:label, and its uses", "added a.py:seal, and its uses"},
		},
		"renamed": {
			tree{"a.py": weigh}, tree{"a.py": "def mass" + weigh[len("def weigh"):]},
			[]string{"renamed a.py:mass, and its uses"},
		},
		"moved": {
			tree{"a.py": weigh + label, "b.py": seal}, tree{"a.py": weigh, "b.py": seal + label},
			[]string{"moved b.py:label"},
		},
		"renamed file": {tree{"a.py": weigh + label}, tree{"b.py": weigh + label + seal}, []string{"added b.py:seal, and its uses"}},
	} {
		t.Run(name, func(t *testing.T) {
			var got []string
			for _, e := range setOf(t, c.before, c.after).Edits() {
				line := fmt.Sprintf("%s %s:%s", e.Action, e.Latest().Path, e.Latest().name())
				if e.ChangesUse() {
					line += ", and its uses"
				}
				got = append(got, line)
			}
			if !slices.Equal(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestChangedLinesHaveTheNumbersOfTheirSide(t *testing.T) {
	f := setOf(t, map[string]string{"a.txt": "a\nb\nc\nd\n"}, map[string]string{"a.txt": "x\ny\na\nb\nd\n"}).Files[0]
	if want := []Line{{3, "c"}}; !slices.Equal(f.Old.Lines, want) {
		t.Errorf("removed %v, want %v", f.Old.Lines, want)
	}
	if want := []Line{{1, "x"}, {2, "y"}}; !slices.Equal(f.New.Lines, want) {
		t.Errorf("added %v, want %v", f.New.Lines, want)
	}
}
