package main

import (
	"maps"
	"slices"
	"strings"

	"sindexer/bench/oracle/truth"
)

// question is one call of FindReferences, and the compiler's answer to it.
type question struct {
	relation, name string
	// wanted maps each right place to the one that it counts as, since an import may span lines.
	wanted map[string]string
	// excuse says why a result at another place is neither right nor wrong, or returns "".
	excuse func(place string) string
}

func fileOf(place string) string { return place[:strings.LastIndexByte(place, ':')] }

// queryOf returns the name by which a definition is asked about. Overloads have the same one.
func queryOf(d *truth.Definition) string {
	if d.Owner == "" {
		return fileOf(d.At) + ":" + d.Name
	}
	return fileOf(d.At) + ":" + d.Owner + "." + d.Name
}

func setOf(places []string) map[string]string {
	set := map[string]string{}
	for _, place := range places {
		set[place] = place
	}
	return set
}

// family returns the definitions that some override, and those that override them, at any distance.
func family(of []*truth.Definition, steps ...map[string][]*truth.Definition) (all []*truth.Definition) {
	for _, step := range steps {
		seen := map[*truth.Definition]bool{}
		for queue := slices.Clone(of); len(queue) > 0; queue = queue[1:] {
			for _, next := range step[queue[0].ID] {
				if !seen[next] {
					seen[next], queue, all = true, append(queue, next), append(all, next)
				}
			}
		}
	}
	return all
}

func references(of []*truth.Definition) (places []string) {
	for _, d := range of {
		places = append(append(places, d.Calls...), d.Mentions...)
	}
	return places
}

// definitionQuestions asks for the callers of all that is called, and the implementations of all that is implemented.
func definitionQuestions(o *truth.Oracle) (all []question) {
	byID, compiled, unknown := map[string]*truth.Definition{}, setOf(o.Files), map[truth.Unresolved]bool{}
	for _, d := range o.Definitions {
		byID[d.ID] = d
	}
	for _, u := range o.Unresolved {
		unknown[u] = true
	}
	byQuery, inFile, up, down := map[string][]*truth.Definition{}, map[string][]*truth.Definition{}, map[string][]*truth.Definition{}, map[string][]*truth.Definition{}
	for _, d := range o.Definitions {
		for _, id := range d.Overrides {
			if base := byID[id]; base != nil {
				up[d.ID], down[id] = append(up[d.ID], base), append(down[id], d)
			}
		}
		if d.At != "" {
			plain := fileOf(d.At) + ":" + d.Name
			byQuery[queryOf(d)], inFile[plain] = append(byQuery[queryOf(d)], d), append(inFile[plain], d)
		}
	}
	for _, query := range slices.Sorted(maps.Keys(byQuery)) {
		meant := byQuery[query]
		var calls, implementations []string
		for _, d := range meant {
			calls, implementations = append(calls, d.Calls...), append(implementations, d.Implementations...)
		}
		mentions, virtual, namesakes := setOf(references(meant)), setOf(references(family(meant, up, down))), setOf(references(inFile[query]))
		excuse := func(place string) string {
			switch {
			case mentions[place] != "":
				return "hand it over"
			case virtual[place] != "":
				return "call an overridden or overriding method"
			case namesakes[place] != "":
				return "call a member that the query names too"
			case compiled[fileOf(place)] == "" || unknown[truth.Unresolved{At: place}] || unknown[truth.Unresolved{At: place, Name: meant[0].Name}]:
				return "are not resolved by the compiler"
			}
			return ""
		}
		if len(calls) > 0 {
			all = append(all, question{"callers", query, setOf(calls), excuse})
		}
		if len(implementations) > 0 {
			all = append(all, question{"implementations", query, setOf(implementations), excuse})
		}
	}
	return all
}

// importQuestions asks for the importers of every file that is imported.
func importQuestions(o *truth.Oracle) (all []question) {
	importers, unknown, read := map[string]map[string]string{}, map[string]bool{}, map[string]bool{}
	for _, i := range o.Imports {
		if read[fileOf(i.At)] = true; i.File == "" {
			unknown[i.At], unknown[i.Start] = true, true
			continue
		}
		if importers[i.File] == nil {
			importers[i.File] = map[string]string{}
		}
		importers[i.File][i.At], importers[i.File][i.Start] = i.Start, i.Start
	}
	excuse := func(place string) string {
		if unknown[place] || !read[fileOf(place)] {
			return "are not resolved by the compiler"
		}
		return ""
	}
	for file, wanted := range importers {
		all = append(all, question{"importers", file, wanted, excuse})
	}
	slices.SortFunc(all, func(a, b question) int { return strings.Compare(a.name, b.name) })
	return all
}
