package syntax

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/symbol"
)

// fragments are what an unfinished edit leaves behind.
var fragments = []string{
	"{", "}", "(", ")", "[", "]", "\"", "'", "`", "<", ">", ",", ".", ";", ":", "=", "=>", "->", "@", "$", "\\",
	"x", "1", "if", "if (x", "for", "do", "end", "else", "case", "return", "f(a, {", "x = [", "x.", "\"${",
}

// bodyLines returns the lines of a function that are indented more than its first and come after its signature.
func bodyLines(text []byte, d symbol.Definition) []span {
	indent := func(offset uint32) uint32 {
		start := uint32(bytes.LastIndexByte(text[:offset], '\n') + 1)
		return chars.TrimLeft(text, start) - start
	}
	outer := indent(d.Signature.Start)
	var lines []span
	for at := chars.LineEnd(text, d.Signature.End, d.Span.End) + 1; at < d.Span.End; {
		end := chars.LineEnd(text, at, chars.Size(text))
		if width := indent(at); width > outer {
			lines = append(lines, span{Start: at + width, End: end})
		}
		at = end + 1
	}
	return lines
}

// identities lists the definitions outside skip, each with its kind and the names around it.
func identities(text []byte, table *symbol.Table, skip span) []string {
	var list []string
	for _, d := range table.Definitions {
		if contains(skip, d.Name.Start) {
			continue
		}
		id := string(d.Name.Of(text))
		for parent := d.Parent; parent != symbol.NoParent; parent = table.Definitions[parent].Parent {
			id = string(table.Definitions[parent].Name.Of(text)) + "." + id
		}
		list = append(list, d.Kind.String()+" "+id)
	}
	return list
}

func TestDamageInOneFunctionLosesNoDefinitionOutsideIt(t *testing.T) {
	for _, grammar := range grammarNames {
		t.Run(grammar, func(t *testing.T) {
			var e Extractor
			text := readSample(t, grammar).text
			table := extract(t, &e, grammar, text)
			functions := slices.DeleteFunc(slices.Clone(table.Definitions), func(d symbol.Definition) bool {
				return !d.Kind.IsCallable() || len(bodyLines(text, d)) == 0
			})
			rapid.Check(t, func(t *rapid.T) {
				victim := rapid.SampledFrom(functions).Draw(t, "function")
				line := rapid.SampledFrom(bodyLines(text, victim)).Draw(t, "line")
				start := rapid.Uint32Range(line.Start, line.End).Draw(t, "start")
				end := rapid.Uint32Range(start, line.End).Draw(t, "end")
				typed := strings.Join(rapid.SliceOfN(rapid.SampledFrom(fragments), 0, 4).Draw(t, "typed"), " ")
				damaged := slices.Concat(text[:start], []byte(typed), text[end:])

				after := extract(t, &e, grammar, damaged)
				found := identities(damaged, after, span{})
				for _, id := range identities(text, table, victim.Span) {
					if !slices.Contains(found, id) {
						t.Fatalf("lost %s in\n%s\n%s", id, damaged, outline(damaged, after))
					}
				}
			})
		})
	}
}

func TestHostileShapesTakeLinearWork(t *testing.T) {
	const n = 300
	var staircase strings.Builder
	for i := range 30 {
		staircase.WriteString(strings.Repeat(" ", i) + "class A { ) \n")
	}
	shapes := map[string]string{
		"brackets":  strings.Repeat("({[", n),
		"headers":   strings.Repeat("int f( {\n  x\n", n),
		"staircase": staircase.String(),
		"macros":    strings.Repeat("m! { fn ", n) + strings.Repeat("}", n),
		"comments":  strings.Repeat("/* a\n", n) + "}",
	}
	for _, grammar := range grammarNames {
		for name, shape := range shapes {
			var e Extractor
			var table symbol.Table
			if e.Extract(load(t, grammar), []byte(shape), true, &table) != nil {
				continue // the parser gave up, which bounds the work too
			}
			if err := table.Check([]byte(shape)); err != nil {
				t.Errorf("%s, %s: %v", grammar, name, err)
			}
			if most := 1 + max(minBudget, budgetFactor*len(shape))/parseOverhead; int(e.collector.pass) > most {
				t.Errorf("%s, %s: %d parses, want at most %d", grammar, name, e.collector.pass, most)
			}
		}
	}
}

func BenchmarkExtract(b *testing.B) {
	for _, grammar := range grammarNames {
		b.Run(grammar, func(b *testing.B) {
			var e Extractor
			var table symbol.Table
			p, text := load(b, grammar), readSample(b, grammar).text
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				if err := e.Extract(p, text, false, &table); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
