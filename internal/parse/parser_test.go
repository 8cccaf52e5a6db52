package parse

import (
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"sindexer/internal/parse/symbol"
	"sindexer/internal/parse/syntax"
)

func TestParseFindsDefinitionsInEveryGrammar(t *testing.T) {
	const c, js = "int add(int a) { return a; }", "function add(a) { return a }"
	p := NewParser(Options{})
	for path, text := range map[string]string{
		"a.go": "package a\nfunc add() {}", "a.c": c, "a.cc": c, "a.h": "namespace add {}", "a.py": "def add(): pass",
		"a.js": js, "a.ts": js, "a.tsx": js, "a.rs": "fn add() {}", "a.java": "class add {}", "a.rb": "def add\nend",
		"a.php": "<?php function add() {}", "a.swift": "func add() {}", "a.scala": "class add", "a.cs": "class add {}",
		"a.kt": "fun add() {}", "a.lua": "function add() end", "a.sh": "add() { :; }", "a.ex": "def add, do: 1",
	} {
		file := p.Parse(path, []byte(text+"\n"))
		last := file.Chunks[len(file.Chunks)-1].Definition
		if last == symbol.NoParent || string(file.Definitions[last].Name.Of([]byte(text))) != "add" {
			t.Errorf("%s: got %+v", path, file)
		}
	}
}

func TestReferencesComeOnlyOnRequest(t *testing.T) {
	text := []byte("def a():\n    b()\n")
	for _, wanted := range []bool{false, true} {
		if got := NewParser(Options{References: wanted}).Parse("a.py", text).References; (len(got) > 0) != wanted {
			t.Errorf("References: %v gives %v", wanted, got)
		}
	}
}

// failingExtractor leaves a definition behind and then fails.
type failingExtractor func() error

func (fail failingExtractor) Extract(_ *syntax.Program, _ []byte, _ bool, into *symbol.Table) error {
	into.Definitions = append(into.Definitions, symbol.Definition{Span: symbol.Span{End: 1}})
	return fail()
}

func TestFailedExtractionGivesPlainChunks(t *testing.T) {
	for wantMade, fail := range map[int]failingExtractor{
		1: func() error { return errors.New("too deep") },
		2: func() error { panic("broken") },
	} {
		p, made := NewParser(Options{}), 0
		p.newExtractor = func() extractor { made++; return fail }
		for range 2 {
			if file := p.Parse("a.go", []byte("package a\n")); len(file.Definitions) != 0 || len(file.Chunks) != 1 {
				t.Errorf("got %+v", file)
			}
		}
		if made != wantMade {
			t.Errorf("made %d extractors, want %d", made, wantMade)
		}
	}
}

// extremeTexts would each take minutes if any step were quadratic.
func extremeTexts() map[string]string {
	noise := make([]byte, 1<<19)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	return map[string]string{
		"nested brackets": "f = " + strings.Repeat("(", 100_000) + strings.Repeat(")", 100_000),
		"nested lines":    strings.Repeat("{\n", 50_000) + strings.Repeat("}\n", 50_000),
		"long line":       strings.Repeat("x", 1<<20),
		"long space":      "a" + strings.Repeat(" ", 1<<20) + "b",
		"long array":      "a = [" + strings.Repeat("1, ", 200_000) + "]",
		"blank lines":     "a" + strings.Repeat("\n", 200_000) + "b",
		"unclosed":        strings.Repeat("/* (* {- <<EOF $a$ [qq| ~r( ^{ #| #= <# <!--\n", 20_000),
		"nested tags":     strings.Repeat("<a b=\"c\"><h1>- </x>", 30_000),
		"open tags":       strings.Repeat("<a b='<script ", 30_000),
		"random bytes":    string(noise),
	}
}

func TestExtremeTexts(t *testing.T) {
	opts := Options{ChunkBytes: DefaultChunkBytes}
	p := NewParser(opts)
	for name, text := range extremeTexts() {
		t.Run(name, func(t *testing.T) {
			for extension := range strings.FieldsSeq("txt ex hs zig dart sql pl clj ml md rst yaml css json toml xml html vue") {
				file := p.Parse("a."+extension, []byte(text))
				checkChunks(t, []byte(text), file.Chunks, len(file.Definitions), opts)
			}
		})
	}
}

func TestParseDoesNotAllocate(t *testing.T) {
	p, text := NewParser(Options{OverlapLines: 1}), []byte(elixirModule(200))
	if n := testing.AllocsPerRun(3, func() { p.Parse("lib/Cart.ex", text) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkExtremeTexts(b *testing.B) {
	p := NewParser(Options{})
	for name, s := range extremeTexts() {
		text := []byte(s)
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				p.Parse("a.hs", text)
			}
		})
	}
}
