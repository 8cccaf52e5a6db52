package search

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sindexer/internal/files/gitobject/gittest"
	"sindexer/internal/roots"
	"sindexer/internal/roots/rootstest"
)

var shop = map[string]string{
	".github/bug.md": "### What happened?\n\n### What did you expect to happen?\n\n### Steps to reproduce\n\n### Versions\n",
	"docs/issues.md": "# Reporting\n\nSay what happened, what you did expect to happen, and the steps to reproduce it with the total.\n",
	"CHANGELOG.md":   "- Fix the wrong total of a basket with a coupon, which happened when rounding a price.\n",
	"shop/prices.py": "def round_price(amount):\n    if amount < 0:\n        raise ValueError('a price cannot be below zero')\n    return round(amount, 2)\n",
	"shop/cache.py":  "def evict(cache):\n    return cache.pop()\n",
	"shop/basket.py": "def add_item(basket, item):\n    basket.append(item)\n\n\n# Takes a coupon off.\ndef discount(total, coupon):\n    return total - coupon\n\n\n" +
		"def is_empty(basket):\n    return not basket\n",
	"tests/test_basket.py": "def test_total():\n    basket = [1]\n    assert round_price(discount(sum(basket), 0)) == 1\n",
}

func firstHit(t *testing.T, registry *roots.Registry, root, text string) Hit {
	t.Helper()
	results, err := Run(t.Context(), registry, root, Query{Text: text})
	if err != nil || results.Count == 0 {
		t.Fatalf("%q: %+v, %v", text, results, err)
	}
	return results.Hits[0]
}

func TestAReportFindsCodeAndNotItsTemplate(t *testing.T) {
	registry, root := rootstest.Open(t, shop)
	const form = "\n### What happened?\n%s\n### What did you expect to happen?\nSomething else.\n### Steps to reproduce\n### Versions\nshop 1.2.3\n"
	for _, c := range []struct{ title, body, want string }{
		{"`round_price` gives a wrong total", "It is a cent off.", "shop/prices.py"},
		{"Checkout fails", "```\nValueError: a price cannot be below zero\n```", "shop/prices.py"},
		{"Checkout fails", "Traceback (most recent call last):\n  File \"/srv/shop/basket.py\", line 2, in add_item\n" +
			"  File \"/srv/shop/cache.py\", line 2, in evict\n  File \"/usr/lib/queue.py\", line 9, in pop\nKeyError: 1", "shop/cache.py"},
	} {
		if hit := firstHit(t, registry, root, c.title+strings.Replace(form, "%s", c.body, 1)); hit.RelativePath != c.want {
			t.Errorf("%q, %q: got %s, want %s", c.title, c.body, hit.RelativePath, c.want)
		}
	}
}

func TestAReportFindsTheFileOfSimilarCommits(t *testing.T) {
	registry, _ := rootstest.Open(t, nil)
	r := gittest.New(t)
	for _, change := range [][2]string{{"b.py", "Stop the flicker on resize"}, {"a.py", "Send the invoice twice"}, {"c.py", "Tidy"}} {
		r.Write(change[0], "def run():\n    return window\n")
		r.Commit(change[1])
	}
	for words, want := range map[string]string{"flicker after a resize": "b.py", "invoice that is not sent": "a.py"} {
		if hit := firstHit(t, registry, r.Dir, "The window has a "+words+"\nIt has been so since last week, every time."); hit.RelativePath != want {
			t.Errorf("%s: got %s, want %s", words, hit.RelativePath, want)
		}
	}
}

func TestAReportFavoursTheFolderThatItsNamesPointTo(t *testing.T) {
	const helper = "def tidy(rows):\n    return [row for row in rows if not row.duplicate]\n"
	registry, root := rootstest.Open(t, map[string]string{
		"a/rows.py": helper, "a/mail.py": "def send_mail():\n    pass\n", "b/rows.py": helper, "b/sheet.py": "def load_sheet():\n    pass\n",
	})
	for name, want := range map[string]string{"send_mail": "a/rows.py", "load_sheet": "b/rows.py"} {
		results, err := Run(t.Context(), registry, root, Query{Text: "Duplicate rows are left\nThey are still there after a call of `" + name + "`."})
		at := slices.IndexFunc(results.Hits, func(hit Hit) bool { return hit.Symbol == "tidy" })
		if err != nil || at < 0 || results.Hits[at].RelativePath != want {
			t.Errorf("%s: want %s before its copy: %+v, %v", name, want, results.Hits, err)
		}
	}
}

func TestAMisspeltWordFindsItsTerm(t *testing.T) {
	registry, root := rootstest.Open(t, shop)
	for text, want := range map[string]string{
		"cahce": "shop/cache.py", "discuont": "shop/basket.py", "baskket": "shop/basket.py", "evcit": "shop/cache.py",
		"The cahce never shrinks\nIt has been so since last week, every single time.": "shop/cache.py",
	} {
		if hit := firstHit(t, registry, root, text); hit.RelativePath != want {
			t.Errorf("%s: got %s, want %s", text, hit.RelativePath, want)
		}
	}
}

func TestAHitIsLabelledWithTheDefinitionThatMatched(t *testing.T) {
	registry, root := rootstest.Open(t, shop)
	for text, want := range map[string]string{"takes a coupon off": "discount", "whether it is empty": "is_empty", "append an item": "add_item"} {
		if hit := firstHit(t, registry, root, text); hit.Symbol != want {
			t.Errorf("%s: got %s, want %s", text, hit.Symbol, want)
		}
	}
}

func TestAReportsScoresAreExplainedInFullAndKeepToTheFilters(t *testing.T) {
	registry, root := rootstest.Open(t, shop)
	q := Query{Text: "`round_price` gives a wrong total\nSee shop/prices.py:3 for where the basket's coupon is lost.", Explain: true, Exclude: []string{"shop/prices.py"}}
	results, err := Run(t.Context(), registry, root, q)
	if err != nil || results.Count < 3 {
		t.Fatalf("%+v, %v", results, err)
	}
	for _, hit := range results.Hits {
		rest := hit.Score
		for _, share := range hit.Explain {
			rest -= share
		}
		if rest*rest > 1e-4 || hit.RelativePath == "shop/prices.py" {
			t.Errorf("%s has a score of which %v is not explained", hit.RelativePath, rest)
		}
	}
}

func TestAnyReportIsAnswered(t *testing.T) {
	registry, root := rootstest.Open(t, shop)
	pieces := rapid.SampledFrom([]string{
		"\n", "\n", " ", " ", "`", "```", "<!--", "-->", "https://", "# ", "round_price", "(", ".", "basket.py:99", `File "cache.py", line 0`,
		"ValueError: ", "the total is wrong here", "_", "价格", "\xff", "1.2.3", "zzzqqq",
	})
	rapid.Check(t, func(t *rapid.T) {
		text := "A title of some length that says next to nothing at all about it\n" + strings.Join(rapid.SliceOf(pieces).Draw(t, "body"), "") + "x"
		results, err := Run(t.Context(), registry, root, Query{Text: text[rapid.SampledFrom([]int{0, 63}).Draw(t, "start"):]})
		if err != nil {
			t.Fatal(err)
		}
		for i := 1; i < results.Count; i++ {
			if !(results.Hits[i].Score <= results.Hits[i-1].Score+1e-4) { // which a score that is no number fails too
				t.Fatalf("out of order: %+v", results.Hits)
			}
		}
	})
}
