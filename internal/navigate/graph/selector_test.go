package graph

import "testing"

func TestReadNameKnowsSelectors(t *testing.T) {
	for text, want := range map[string]Name{
		"bakeFor:atHeat:":                 {Base: "bakeFor", Selector: "bakeFor:atHeat:"},
		"Oven.bakeFor:":                   {Scope: "Oven", Base: "bakeFor", Selector: "bakeFor:"},
		"-[Oven(Timing) bakeFor:atHeat:]": {Scope: "Oven", Base: "bakeFor", Selector: "bakeFor:atHeat:"},
		"+[Oven shared]":                  {Scope: "Oven", Base: "shared", Selector: "shared"},
		"Oven:bake":                       {Scope: "Oven", Base: "bake"},
	} {
		if got := ReadName(text); got != want {
			t.Errorf("%s: got %+v, want %+v", text, got, want)
		}
	}
}
