package symbol

import "testing"

func TestCheck(t *testing.T) {
	text := make([]byte, 30)
	faults := map[string]func(*Table){
		"":                      func(*Table) {},
		"child outside parent":  func(t *Table) { t.Definitions[1].Span.End = 21 },
		"siblings overlap":      func(t *Table) { t.Definitions[2].Span.Start = 19 },
		"parent comes later":    func(t *Table) { t.Definitions[1].Parent = 2 },
		"name outside span":     func(t *Table) { t.Definitions[1].Name = Span{1, 2} },
		"doc outside text":      func(t *Table) { t.Definitions[0].Doc = Span{0, 31} },
		"reference not in From": func(t *Table) { t.References[0].From = 2 },
	}
	for name, fault := range faults {
		table := Table{
			Definitions: []Definition{
				{Span: Span{0, 20}, Name: Span{1, 2}, Parent: NoParent},
				{Span: Span{5, 10}, Name: Span{6, 7}, Parent: 0},
				{Span: Span{20, 30}, Name: Span{21, 22}, Parent: NoParent},
			},
			References: []Reference{{Name: Span{8, 9}, From: 1}},
		}
		fault(&table)
		if err := table.Check(text); (err == nil) != (name == "") {
			t.Errorf("fault %q: got %v", name, err)
		}
	}
}
