package main

import (
	"maps"
	"slices"
	"strings"
)

// families are signals that stand in for one another, so that leaving out one of them shows little.
var families = map[string]string{
	"chunk words": "chunk_text coverage identifier doc_text prose_words quoted_words distinct_words",
	"word order":  "nearby together word_pairs word_triples copied",
	"symbols":     "symbol_name owner_name defines_name declaration file_defines named_symbol named_owner qualified_name",
	"neighbours":  "adjacent text_before",
	"file words":  "file_text file_symbols file_docs file_opening file_title_words file_form_words",
	"path words":  "path_only file_title folder_title file_name_share file_name_lead file_name_exact folder_share",
	"shape": "branches file_branches returns is_block file_size file_chunks depth helper_file file_name_length " +
		"chunk_size comment_share callable private",
	"roles":         "asked_role asked_config asked_plainly side_role prose config",
	"places":        "named_file named_line linked_name traced_file traced_line traced_symbol",
	"calls":         "called called_by_test",
	"related files": "tested_file twin_file imported_file folder_evidence",
	"standing":      "outranked",
	"history":       "commit_words commit_title_words similar_commits changed_lately changed_ever changed_last",
}

// ablate refits without each family, cross-validated.
func (e *experiment) ablate(weights []float64, free []bool) {
	for _, family := range slices.Sorted(maps.Keys(families)) {
		start, others := slices.Clone(weights), slices.Clone(free)
		for name := range strings.FieldsSeq(families[family]) {
			if i := indexOf(name); free[i] {
				start[i], start[len(free)+i], others[i] = 0, 0, false
			}
		}
		if !slices.Equal(others, free) {
			e.print("no "+family, shortPrior.crossValidate(e.questions, shortPrior.fit(e.questions, start, others, steps/2), others))
		}
	}
}

// ablateReports is ablate for reports.
func ablateReports(reports []*report, fitted stages) {
	for _, family := range slices.Sorted(maps.Keys(families)) {
		start := stages{slices.Clone(fitted.withinFile), slices.Clone(fitted.file)}
		for name := range strings.FieldsSeq(families[family]) {
			start.withinFile[indexOf(name)], start.file[indexOf(name)] = 0, 0
		}
		if !slices.Equal(start.withinFile, fitted.withinFile) || !slices.Equal(start.file, fitted.file) {
			printReports("no "+family, reports, crossValidateStages(reports, start))
		}
	}
}
