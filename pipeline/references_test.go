package pipeline_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sindexer/pipeline"
)

// callersFixture has two callers of Order.cancel, 60 in tests, and 40 calls on something of an unknown type.
func callersFixture(t *testing.T) *fixture {
	files := map[string]string{
		"shop/order.py": "class Order:\n    def cancel(self):\n        pass\n\n    def close(self):\n        self.cancel()\n",
		"shop/timer.py": "class Timer:\n    def cancel(self):\n        pass\n",
		"shop/views.py": "from shop.order import Order\n\ndef undo():\n    Order().cancel()\n",
		"api/any.py":    "def stop(thing):\n" + strings.Repeat("    thing.cancel()\n", 40),
	}
	for i := range 3 {
		files[fmt.Sprintf("a_tests/test_%d.py", i)] = "from shop.order import Order\n\ndef test_it():\n    order = Order()\n" +
			strings.Repeat("    order.cancel()\n", 10*(i+1))
	}
	return newFixture(t, files)
}

func TestTestsAndDoubtsShrinkToCounts(t *testing.T) {
	f := callersFixture(t)
	engine := f.open(pipeline.Config{NoWatch: true})
	q := pipeline.ReferenceQuery{Name: "Order.cancel", Relation: "callers"}
	whole, err := engine.FindReferences(t.Context(), f.root, q)
	if f.must(err); len(whole.Results) != 102 || whole.InTests != 60 || whole.Unconfirmed != 40 || len(whole.Counted) > 0 {
		t.Fatalf("with room for all:\n%s", whole.Text())
	}

	q.MaxTokens = 200
	first, err := engine.FindReferences(t.Context(), f.root, q)
	const want = `Callers of Order.cancel: 102 calls in 6 files, 40 by name only (?); showing 1-2; for more, offset 2
shop/order.py
in Order.close
6|self.cancel()
shop/views.py
in undo
4|Order().cancel()
60 in tests, listed at offset 2: a_tests/test_2.py 30, a_tests/test_1.py 20, a_tests/test_0.py 10
40 by name only, listed at offset 62: api/any.py 40`
	if f.must(err); strings.TrimSpace(first.Text()) != want {
		t.Errorf("with a short budget:\n%s", first.Text())
	}
	all := first.Results
	for page := first; page.NextOffset > 0; all = append(all, page.Results...) {
		q.Offset = page.NextOffset
		page, err = engine.FindReferences(t.Context(), f.root, q)
		f.must(err)
	}
	if !slices.Equal(all, whole.Results) {
		t.Errorf("the pages give %d results, which are not those of one reply", len(all))
	}
}

func TestReferencesTakeFilters(t *testing.T) {
	f := callersFixture(t)
	other := newFixture(t, map[string]string{"client.py": "def leave(order):\n    order.cancel()\n"})
	engine := f.open(pipeline.Config{NoWatch: true})
	for _, c := range []struct {
		pipeline.ReferenceQuery
		callers, uses int
	}{
		{pipeline.ReferenceQuery{Include: []string{"shop"}}, 2, 4},
		{pipeline.ReferenceQuery{Exclude: []string{"test_[12].py", "api"}}, 12, 14},
		{pipeline.ReferenceQuery{Kinds: []string{"test"}}, 60, 60},
		{pipeline.ReferenceQuery{Also: []string{other.root, filepath.Join(f.root, "shop")}}, 103, 105},
	} {
		for relation, total := range map[string]int{"callers": c.callers, "uses": c.uses} {
			c.Name, c.Relation = "cancel", relation
			reply, err := engine.FindReferences(t.Context(), f.root, c.ReferenceQuery)
			if f.must(err); reply.Total != total || reply.AtLeast || strings.Contains(reply.Text(), "no definition") {
				t.Errorf("%+v gave, in place of %d:\n%s", c.ReferenceQuery, total, reply.Text())
			}
			outside := func(r pipeline.Reference) bool { return strings.HasPrefix(r.RelativePath, "../") }
			if slices.ContainsFunc(reply.Results, outside) != (len(c.Also) > 0) {
				t.Errorf("%+v gave:\n%s", c.ReferenceQuery, reply.Text())
			}
		}
	}
}

func TestTestBlocksAreDefinitions(t *testing.T) {
	f := newFixture(t, map[string]string{
		"cart.js":      "export function total() {}\n",
		"cart.test.js": "import {total} from './cart'\n\ndescribe('total', () => {\n  it('is 0.0 at first', () => {\n    total()\n  })\n})\n",
	})
	engine := f.open(pipeline.Config{NoWatch: true})
	outline, err := engine.Explore(t.Context(), f.root, pipeline.ExploreQuery{Target: "cart.test.js"})
	if f.must(err); !slices.ContainsFunc(outline.Results, func(i pipeline.Item) bool { return i.Name == "is 0.0 at first" && i.EndLine == 6 }) {
		t.Errorf("the outline is\n%s", outline.Text())
	}
	found, err := engine.FindSymbol(t.Context(), f.root, pipeline.SymbolQuery{Name: "is 0.0 at first"})
	if f.must(err); len(found.Results) != 1 || found.Results[0].EndLine != 6 {
		t.Errorf("the title finds\n%s", found.Text())
	}
	for _, relation := range []string{"uses", "callers"} {
		reply, err := engine.FindReferences(t.Context(), f.root, pipeline.ReferenceQuery{Name: "total", Relation: relation})
		if f.must(err); reply.Results[len(reply.Results)-1].Symbol != "total.is 0.0 at first" {
			t.Errorf("%s gave\n%s", relation, reply.Text())
		}
	}
}

func TestMapShowsEveryPackageFirst(t *testing.T) {
	files := map[string]string{"tests/fixture/package.json": "{}", "tests/fixture/a.js": "f()\n", "scripts/ship.js": "f()\n"}
	for i := range 40 {
		files[fmt.Sprintf("packages/p%02d/package.json", i)] = "{}"
		files[fmt.Sprintf("packages/p%02d/src/index.js", i)] = strings.Repeat("f()\n", 1+i*i)
	}
	f := newFixture(t, files)
	reply, err := f.open(pipeline.Config{NoWatch: true}).Explore(t.Context(), f.root, pipeline.ExploreQuery{Paging: pipeline.Paging{MaxTokens: 250}})
	f.must(err)
	if lines := strings.Split(reply.Text(), "\n"); len(reply.Packages) != 40 || !strings.HasPrefix(lines[2], " packages/: p00 2, p01 2,") || len(reply.Results) == 0 {
		t.Errorf("the map is\n%s", reply.Text())
	}
}

func TestMapRanksByReferences(t *testing.T) {
	files := map[string]string{
		"mentioned.py": "class LoudName:\n    pass\n", "shadowed.py": "class OtherPath:\n    pass\n", "used.py": "def work():\n    pass\n",
	}
	for i := range 4 {
		files[fmt.Sprintf("app%d.py", i)] = "from library import OtherPath\n# LoudName\nOtherPath('LoudName')\n"
	}
	files["main.py"] = "from used import work\nwork()\n"
	f := newFixture(t, files)
	reply, err := f.open(pipeline.Config{NoWatch: true}).Explore(t.Context(), f.root, pipeline.ExploreQuery{})
	if f.must(err); !slices.Equal(reply.Results[0].Names, []string{"work"}) || len(reply.Results[1].Names) > 0 {
		t.Errorf("the map is\n%s", reply.Text())
	}
}

func TestQualifiedUsesAreThoseOfTheMember(t *testing.T) {
	f := newFixture(t, map[string]string{"a.c": `struct file { int size; int (*read)(void); };
struct page { int size; };
int my_read(void) { return 0; }
struct file ops = { .read = my_read };
int of_file(struct file *f) { return f->size; }
int of_page(struct page *p) { return p->size + my_read(); } // size
`, "a.go": `package p
import "sync"
type Store interface{
	Drop(id int)
	Keep()
}
func (Disk) Keep() {}
func (Mock) Keep() {}
type Disk struct{}
func (Disk) Drop(id int) {}
type Mock struct{}
func (Mock) Drop(id int) {}
type Lacking struct{ sync.Mutex }
func (Lacking) Drop(id int) {}
type Other struct{}
func (Other) Drop() {}
func clean(s Store) { s.Drop(1) }
func other(o Other) { o.Drop() }
`})
	engine := f.open(pipeline.Config{NoWatch: true})
	for q, want := range map[[2]string]string{
		{"file.size", "uses"}: "file.size(definition) of_file", {"my_read", "callers"}: "ops(value) of_page",
		{"Disk.Drop", "uses"}: "Disk.Drop(definition) Store.Drop(definition) Mock.Drop(definition) clean(indirect) Lacking.Drop?(definition)",
	} {
		reply, err := engine.FindReferences(t.Context(), f.root, pipeline.ReferenceQuery{Name: q[0], Relation: q[1]})
		if f.must(err); related(reply) != want {
			t.Errorf("%v gave\n%s", q, reply.Text())
		}
	}
}
