package unityproject

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"sindexer/bm25"
	"sindexer/internal/parse/unity"
	"sindexer/internal/render"
)

// assembly is an .asmdef file, or an .asmref file, which adds its folder to the assembly that it names.
type assembly struct {
	Name       string   `json:"name"`
	References []string `json:"references"`
	Platforms  []string `json:"includePlatforms"`
	Joins      string   `json:"reference"`

	at   bm25.Address
	path string
	text []byte
}

// line describes the line where a string stands in the file.
func (a *assembly) line(value, description string) Line {
	offset := max(0, bytes.Index(a.text, []byte(`"`+value+`"`)))
	return Line{File: a.at, Number: 1 + bytes.Count(a.text[:offset], []byte("\n")), Offset: offset, Text: description}
}

// assemblyGraph is the assemblies of an index, by path.
type assemblyGraph struct {
	*Project
	all     []*assembly
	damaged []string
}

func (p *Project) assemblyGraph() *assemblyGraph {
	g := &assemblyGraph{Project: p}
	for at, file := range p.Files {
		if extension := path.Ext(file.Path); extension != ".asmdef" && extension != ".asmref" || file.Skip != "" || !p.isInside(file.Path) {
			continue
		}
		a := &assembly{at: at, path: file.Path, text: slices.Clone(p.Texts.Whole(at))}
		if json.Unmarshal(a.text, a) == nil && a.Name+a.Joins != "" {
			g.all = append(g.all, a)
		} else {
			g.damaged = append(g.damaged, p.relative(file.Path))
		}
	}
	slices.SortFunc(g.all, func(a, b *assembly) int { return strings.Compare(a.path, b.path) })
	slices.Sort(g.damaged)
	return g
}

// nameOf returns the name of the assembly that a reference in a file means. An unknown GUID stays as it is.
func (g *assemblyGraph) nameOf(reference, from string) string {
	if guid, ok := unity.ParseGUID(reference); ok {
		file := g.resolve(guid, from)
		if i, found := slices.BinarySearchFunc(g.all, file, func(a *assembly, file string) int { return strings.Compare(a.path, file) }); found {
			return g.all[i].Name
		}
	}
	return reference
}

// subject returns the name of the assembly that is meant by a name, a GUID, or a file or class in it.
func (g *assemblyGraph) subject(name string) (assembly string, notes []string) {
	name = g.nameOf(name, g.Prefix)
	for _, a := range g.all {
		for _, known := range append([]string{a.Name}, a.References...) {
			if strings.EqualFold(known, name) {
				return known, nil
			}
		}
	}
	file := g.Prefix + name
	if assets := g.named(name); len(assets) > 0 {
		file = assets[0].path
	} else if _, ok := g.find(file); !ok {
		return "", []string{fmt.Sprintf("no assembly, script or file is called %q; the name * lists all assemblies", name)}
	}
	for folder := path.Dir(file); ; folder = path.Dir(folder) {
		for _, a := range g.all {
			if path.Dir(a.path) == folder {
				assembly = cmp.Or(a.Name, g.nameOf(a.Joins, a.path))
				return assembly, []string{fmt.Sprintf("%q is in assembly %q", g.relative(file), assembly)}
			}
		}
		if folder == "." {
			return "", []string{fmt.Sprintf("%q is under no .asmdef, so it is in a predefined assembly such as Assembly-CSharp", g.relative(file))}
		}
	}
}

// Assemblies returns an assembly's definition, what it refers to and what refers to it, so many steps away.
// The name "*" stands for all assemblies.
func (p *Project) Assemblies(name string, depth int) (answer Answer) {
	g := p.assemblyGraph()
	defer func() {
		if len(g.damaged) > 0 {
			answer.Notes = append(answer.Notes, "these are no valid assembly definitions: "+render.Names(g.damaged, noteBytes))
		}
	}()
	all := name == "*"
	if !all {
		if name, answer.Notes = g.subject(name); name == "" {
			return answer
		}
	}
	edges := g.edges()
	needed := within(depth, name, edges, func(e edge) (string, string) { return e.from, e.to })
	needing := within(depth, name, edges, func(e edge) (string, string) { return e.to, e.from })
	for _, a := range g.all {
		if joined := g.nameOf(a.Joins, a.path); a.Name == "" && (all || joined == name) {
			answer.Lines = append(answer.Lines, a.line(a.Joins, "adds its folder to "+joined))
		} else if all || a.Name == name {
			answer.Lines = append(answer.Lines, a.line(a.Name, a.describe()))
		}
	}
	for _, e := range edges {
		if all || needed[e.from] || needing[e.to] {
			answer.Lines = append(answer.Lines, e.Line)
		}
	}
	groupByFile(answer.Lines)
	return answer
}

// groupByFile orders lines by their numbers within each file, and leaves files in the order of their first lines.
func groupByFile(lines []Line) {
	order := map[bm25.Address]int{}
	for _, line := range lines {
		if _, known := order[line.File]; !known {
			order[line.File] = len(order)
		}
	}
	slices.SortStableFunc(lines, func(a, b Line) int { return cmp.Or(order[a.File]-order[b.File], a.Number-b.Number) })
}

func (a *assembly) describe() string {
	if len(a.Platforms) > 0 {
		return fmt.Sprintf("assembly %s (only %s)", a.Name, strings.Join(a.Platforms, ", "))
	}
	return "assembly " + a.Name
}

// edge is a reference of one assembly to another.
type edge struct {
	Line
	from, to string
}

func (g *assemblyGraph) edges() (edges []edge) {
	for _, a := range g.all {
		for _, reference := range a.References {
			to := g.nameOf(reference, a.path)
			edges = append(edges, edge{a.line(reference, a.Name+" references "+to), a.Name, to})
		}
	}
	return edges
}

// within returns the assemblies that are fewer than so many steps from one, going from each edge's start to its end.
func within(steps int, name string, edges []edge, ends func(edge) (start, end string)) map[string]bool {
	reached := map[string]bool{name: true}
	for ; steps > 1; steps-- {
		before := maps.Clone(reached)
		for _, e := range edges {
			if start, end := ends(e); before[start] {
				reached[end] = true
			}
		}
	}
	return reached
}
