package graph

import "testing"

func TestTakesCountsDefaults(t *testing.T) {
	for arity, want := range []bool{false, false, true, true, false} {
		if got := takes([]byte(`({a, b}, <<c, d>>, e \\ []) when f(a, b)`), arity); got != want {
			t.Errorf("arity %d: got %t", arity, got)
		}
	}
}

func TestReadNameKnowsSelectors(t *testing.T) {
	for text, want := range map[string]Name{
		"bakeFor:atHeat:":                 {Base: "bakeFor", Selector: "bakeFor:atHeat:"},
		"Oven.bakeFor:":                   {Scope: "Oven", Base: "bakeFor", Selector: "bakeFor:"},
		"-[Oven(Timing) bakeFor:atHeat:]": {Scope: "Oven", Base: "bakeFor", Selector: "bakeFor:atHeat:"},
		"+[Oven shared]":                  {Scope: "Oven", Base: "shared", Selector: "shared"},
		"Repo.get/2":                      {Scope: "Repo", Base: "get", Selector: "/2"},
		"Oven:bake":                       {Scope: "Oven", Base: "bake"},
	} {
		if got := ReadName(text); got != want {
			t.Errorf("%s: got %+v, want %+v", text, got, want)
		}
	}
}
