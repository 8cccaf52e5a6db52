package main

import (
	"maps"
	"slices"
	"strings"
)

// families are signals that stand in for one another, so that leaving out one of them shows little.
var families = map[string]string{
	"chunk words": "chunk_text coverage identifier doc_text",
	"word order":  "nearby together word_pairs word_triples",
	"symbols":     "symbol_name owner_name defines_name declaration",
	"neighbours":  "adjacent text_before",
	"file words":  "file_text file_symbols file_docs file_opening",
	"path words":  "path_only file_title folder_title file_name_share file_name_lead file_name_exact folder_share",
	"shape":       "branches file_branches returns is_block file_size file_chunks depth helper_file file_name_length",
	"roles":       "asked_role asked_config asked_plainly side_role prose config",
}

// ablate refits without each family, cross-validated, and then without each signal, on all questions.
func (e *experiment) ablate(weights []float64, free []bool) {
	without := func(names ...string) (refitted []float64, others []bool) {
		start, others := slices.Clone(weights), slices.Clone(free)
		for _, name := range names {
			i := slices.Index(e.names, name)
			start[i], start[len(free)+i], others[i] = 0, 0, false
		}
		return fit(e.questions, start, others, steps/2), others
	}
	for _, family := range slices.Sorted(maps.Keys(families)) {
		e.print("no "+family, e.crossValidate(without(strings.Fields(families[family])...)))
	}
	for i, name := range e.names {
		if free[i] {
			refitted, _ := without(name)
			e.print("without "+name, func(*question) []float64 { return refitted })
		}
	}
}
