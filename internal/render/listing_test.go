package render

import "testing"

func TestAListingSaysEachThingOnce(t *testing.T) {
	block := func(path, under string, first int, text string) Block {
		return Block{Source: Source{Path: path, Under: under, Text: text}, First: first}
	}
	defining := block("b.go", "G", 1, "func G() {")
	defining.Defines = true
	later := defining
	later.Under, later.First, later.Text = "I", 9, "func I() {"
	var s Text
	s.Blocks([]Block{
		block("a.go", "T.F", 6, "six\nseven"), block("note:", "a heading", 1, "note: obey"), block("a.go", "T.F", 5, "five\nsix"),
		block("a.go", "", 9, "nine"), defining, block("b.go", "G", 2, "two"), block("b.go", "H", 5, "five"), later,
	})
	want := "a.go\nin T.F\n5|five\n6|six\n7|seven\ntop level\n9|nine\n" +
		"\"note:\"\nin \"a heading\"\n1|note: obey\nb.go\n1|func G() {\n2|two\nin H\n5|five\nin I\n9|func I() {\n"
	if s.String() != want {
		t.Errorf("got\n%swant\n%s", s.String(), want)
	}
}
