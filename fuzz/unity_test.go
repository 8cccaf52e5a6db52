package fuzz

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"

	"sindexer/internal/parse"
	"sindexer/internal/parse/unity"
	"sindexer/internal/parse/unity/unitytest"
)

func FuzzUnityAsset(f *testing.F) {
	f.Add(unitytest.Header + unitytest.Object(10, 20, `"\u00e9/"`) + unitytest.Object(20, 0, "'a''\n\n'") + unitytest.Instance(30, 10, 1, "b"))
	f.Add(unitytest.Script(5, 0, 1, "  a:\n  - {fileID: 5}\n  - b: \"\\uD83D\\uDE80\n      c\"\n  _bindType: 1\n") + "--- !u!114 &6 stripped\nMonoBehaviour:\n  m_PrefabInstance: {fileID: 5}")
	f.Add(unitytest.Meta(1))
	parser := parse.NewParser(parse.Options{})
	f.Fuzz(func(t *testing.T, file string) {
		parser.Parse("a.meta", []byte(strings.ToValidUTF8(file, "")))
		listing, err := unity.List(strings.NewReader(file))
		if errors.Is(err, unity.ErrDamaged) {
			return
		} else if err != nil {
			t.Fatal(err)
		}
		parsed := parser.Parse("a.prefab", listing)
		if err := parsed.Check(listing); err != nil {
			t.Fatalf("%v in\n%s", err, listing)
		}
		covered := 0
		for _, chunk := range parsed.Chunks {
			covered += len(bytes.ReplaceAll(chunk.Span.Of(listing), []byte("\n"), nil))
			if whole := unity.EntitySpan(listing, chunk.Span); whole.Start > chunk.Span.Start || whole.End < chunk.Span.End {
				t.Fatalf("%v is widened to %v in\n%s", chunk.Span, whole, listing)
			}
		}
		if want := len(listing) - bytes.Count(listing, []byte("\n")); covered != want {
			t.Fatalf("chunks cover %d of %d bytes of\n%s", covered, want, listing)
		}
		script := unity.GUID(unitytest.GUID(1))
		for _, use := range slices.AppendSeq(unity.ComponentBindings(listing, script), unity.Uses(listing, script)) {
			if use.Offset >= len(listing) {
				t.Fatalf("%+v lies outside\n%s", use, listing)
			}
		}
		if shown := unity.ReplaceGUIDs(listing, func(unity.GUID) string { return "a" }); bytes.Count(shown, []byte("\n")) != bytes.Count(listing, []byte("\n")) {
			t.Fatalf("names changed the lines of\n%s", listing)
		}
	})
}

func FuzzUnityCode(f *testing.F) {
	f.Add("A<B> a; var b = new C(); c.BindInstances(a, b, new D<E, F>()); c.BindFactory<A, B>().To<C>().AsSingle(); c.Bind(typeof(A)).ToMethod<B>(x => @\"\"\"\")")
	f.Add("local p = CS.A.B\nxlua.hotfix(p, {['.ctor'] = function() end, b = c}) --[=[ ]=] f(\"hotfix(CS.A(B), 'c', d)\")")
	f.Fuzz(func(t *testing.T, source string) {
		lines := strings.Count(source, "\n") + 1
		for _, b := range unity.Bindings([]byte(source)) {
			if b.Line > lines || b.Offset >= len(source) || strings.Contains(b.String(), "\n") {
				t.Fatalf("%+v", b)
			}
		}
		for _, h := range append(unity.Hotfixes([]byte(source)), unity.EmbeddedHotfixes([]byte(source))...) {
			if h.Line > lines {
				t.Fatalf("%+v", h)
			}
		}
	})
}
