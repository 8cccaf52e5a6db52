package resolve_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"sindexer/internal/navigate/resolve"
	"sindexer/internal/parse/facts"
)

// marker matches a remark in an archive. "def:f" marks a definition of f, and each other kind a line that must be in
// the answer about it. "f.1" tells namesakes apart, "?" marks a match by name and "~" an indirect one.
var marker = regexp.MustCompile(`\b(def|call|use|impl|gone):([\w-]+)(\.\w+)?([?~]?)`)

var doubts = map[resolve.Match]string{resolve.NameOnly: "?", resolve.Indirect: "~"}

func readArchives(tb testing.TB) map[string]*txtar.Archive {
	names, _ := filepath.Glob("testdata/*.txtar")
	archives := map[string]*txtar.Archive{}
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			tb.Fatal(err)
		}
		archives[filepath.Base(name)] = archive
	}
	if len(archives) == 0 {
		tb.Fatal("no archives")
	}
	return archives
}

func TestMarkedLinesAreTheAnswers(t *testing.T) {
	for name, archive := range readArchives(t) {
		t.Run(name, func(t *testing.T) { checkMarkers(t, newProject(archive.Files)) })
	}
}

func checkMarkers(t *testing.T, p *project) {
	type question struct{ kind, name, tag string }
	defs, want := map[question][]resolve.Def{}, map[question][]string{}
	for i, file := range p.files {
		for n, line := range strings.Split(string(file.Data), "\n") {
			for _, m := range marker.FindAllStringSubmatch(line, -1) {
				q := question{m[1], m[2], m[3]}
				if q.kind != "def" {
					want[q] = append(want[q], fmt.Sprintf("%s:%d%s", file.Name, n+1, m[4]))
					continue
				}
				d := resolve.Def{File: resolve.FileID(i)}
				d.Index = int32(slices.IndexFunc(p.Facts(d.File).Definitions, func(d facts.Definition) bool {
					return d.Name == facts.Named(q.name) && int(d.Line) == n+1
				}))
				if d.Index < 0 {
					t.Fatalf("%s:%d does not define %s", file.Name, n+1, q.name)
				}
				defs[q], q.kind = append(defs[q], d), "call"
				want[q] = append(want[q], nil...)
			}
		}
	}
	for q, lines := range want {
		r, name, of := p.resolver(t.Context()), facts.Named(q.name), defs[question{"def", q.name, q.tag}]
		links := map[string]func() []resolve.Link{
			"call": func() []resolve.Link { return r.Callers(name, of).Links },
			"use":  func() []resolve.Link { return r.Uses(name, of).Links },
			"impl": func() []resolve.Link { return r.Implementations(of).Links },
			"gone": func() []resolve.Link { return r.Dangling(name) },
		}[q.kind]()
		var got []string
		for _, l := range links {
			got = append(got, fmt.Sprintf("%s:%d%s", p.Path(l.File), l.Ref.Line, doubts[l.Match]))
		}
		if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(lines))) {
			t.Errorf("%s:%s%s\ngot  %v\nwant %v", q.kind, q.name, q.tag, got, lines)
		}
	}
}

func TestCalleesFollowAliasesAndNameWhatIsOutside(t *testing.T) {
	p := newProject(txtar.Parse([]byte(`-- a.ts --
import { dial as ring } from './phone'
import { post } from 'mailer'
export function notify(who) { ring(); post(); who.wake() }
-- phone.ts --
export function dial() {}
-- decoy.ts --
export function ring() {}
export function post() {}
`)).Files)
	r := p.resolver(t.Context())
	found := r.Callees(r.Definitions(facts.Named("notify"))[0])
	if len(found.Links) != 1 || p.Path(found.Links[0].To.File) != "phone.ts" || found.Links[0].Match != resolve.Sure || len(found.Unresolved) != 2 {
		t.Fatalf("got %+v", found)
	}
	if m := r.Meaning(0, found.Unresolved[0].Ref); !m.Outside || m.Import == nil || m.Import.Path != "mailer" {
		t.Errorf("post means %+v", m)
	}
	if m := r.Meaning(0, found.Unresolved[1].Ref); m.Outside || m.Sure {
		t.Errorf("wake means %+v", m)
	}
}

// FuzzResolve asks everything of one file. The facts of any text must be well formed, and no question may fail to end.
func FuzzResolve(f *testing.F) {
	for _, archive := range readArchives(f) {
		for _, file := range archive.Files {
			f.Add(file.Name, file.Data)
		}
	}
	f.Add("cycle.ts", []byte("class A extends B {}\nclass B extends A {}\ntype T = T | U<T>\nconst x = y, y = x\nx.f(); new A().g(); (0 as T).h()"))
	f.Add("chain.py", []byte("def f():\n    return f()\nf()"+strings.Repeat(".a()", 2000)))
	f.Fuzz(func(t *testing.T, name string, text []byte) {
		p := newProject([]txtar.File{{Name: name, Data: text}})
		for id, e := range p.facts[0].Exprs {
			if id > 0 && (int(e.A) >= id || int(e.B) >= id || e.Op >= facts.OpCount) {
				t.Fatalf("expression %d is %+v", id, e)
			}
		}
		r := p.resolver(t.Context())
		for i, d := range p.facts[0].Definitions {
			of := []resolve.Def{{Index: int32(i)}}
			r.Callers(d.Name, of)
			r.Implementations(of)
			r.Callees(of[0])
			r.Dependencies(of[0])
		}
		for _, ref := range p.facts[0].Refs {
			r.Meaning(0, ref)
		}
	})
}

func TestCallsThatLookLikeSomethingElse(t *testing.T) {
	for _, c := range []struct{ file, name, text string }{
		{"a.py", "set", "class Jar:\n  def set(self): pass\n  def fill(self): self.set()\n"},
		{"a.py", "list", "def list(): pass\ndef fill(): list()\n"},
		{"a.go", "error", "package a\ntype jar struct{}\nfunc (jar) error() {}\nfunc fill(j jar) { j.error() }\n"},
		{"a.kt", "isFull", "fun isFull() = true\nfun fill() = !isFull()\n"},
		{"a.kt", "isFull", "class Jar {\n  fun isFull() = true\n}\nfun fill(j: Jar) = !j.isFull()\n"},
		{"a.ex", "receive", "defmodule Jar do\n  def receive(x), do: x\n  def fill(), do: Jar.receive(1)\nend\n"},
	} {
		r := newProject([]txtar.File{{Name: c.file, Data: []byte(c.text)}}).resolver(t.Context())
		links := r.Callees(r.Definitions(facts.Named("fill"))[0]).Links
		if len(links) != 1 || links[0].Ref.Name != facts.Named(c.name) || links[0].Ref.Role != facts.Calls || links[0].Match != resolve.Sure {
			t.Errorf("%s in %s: %+v", c.name, c.file, links)
		}
	}
}
