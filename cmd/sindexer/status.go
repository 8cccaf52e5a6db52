package main

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"sindexer/pipeline"
)

func statusVerb() verbCommand {
	var options pipeline.StatusOptions
	command := verb[pipeline.Status]{
		use:     "status [PATH]",
		short:   "Show what is indexed, and what is skipped and why",
		example: "  sindexer status .\n  sindexer status . --drift --all",
		run: func(ctx context.Context, in invocation) (pipeline.Status, error) {
			return in.engine.Status(ctx, in.path, options)
		},
		show:     showStatus,
		relaying: relaying{flags: &options, staysHere: func() bool { return options.Drift }, usesServices: true},
	}.command()
	command.Flags().BoolVar(&options.Drift, "drift", false, "list the files that differ from the index")
	command.Flags().BoolVar(&options.AllPaths, "all", false, "list every path, not only the first few")
	return command
}

func showStatus(p *page, status pipeline.Status) {
	p.field("status", string(status.State))
	p.field("error", status.Error)
	p.field("root", status.Root)
	p.field("files", fmt.Sprintf("%d of %d", status.ProcessedFiles, status.TotalFiles))
	p.field("chunks", fmt.Sprint(status.TotalChunks))
	size := byteSize(status.IndexBytes) + " of index for " + byteSize(status.IndexedBytes) + " of text"
	if status.SharedBytes > 0 {
		size += "; other checkouts share " + byteSize(status.SharedBytes) + " of the index"
	}
	p.field("size", size)
	p.field("languages", languageCounts(status.Languages))
	if status.GraphMissing > 0 {
		p.field("graph", fmt.Sprintf("%d files to parse when it is first needed", status.GraphMissing))
	}
	p.field("freshness", status.Freshness)
	if semantic := status.Semantic; semantic != nil {
		p.field("model", semantic.Model)
		p.field("service", semantic.Service)
		p.field("milvus", semantic.Milvus)
		p.field("vectors", fmt.Sprintf("%d, and %d to come", status.VectorsInserted, semantic.Missing))
		if semantic.SecondsLeft > 0 {
			p.field("time left", (time.Duration(semantic.SecondsLeft) * time.Second).String())
		}
		p.field("error", semantic.Error)
	}
	for _, reason := range slices.Sorted(maps.Keys(status.Skipped)) {
		showPaths(p, "skipped", reason, status.Skipped[reason])
	}
	if status.NotUTF8.Count > 0 {
		showPaths(p, "indexed", "not valid UTF-8", status.NotUTF8)
	}
	if drift := status.Drift; drift != nil {
		showPaths(p, "drift", "stale", drift.Stale)
		showPaths(p, "drift", "missing", drift.Missing)
		showPaths(p, "drift", "orphaned", drift.Orphaned)
	}
	p.warnings(status.Warnings)
}

func showPaths(p *page, label, reason string, paths pipeline.Paths) {
	p.field(label, fmt.Sprintf("%s: %d", reason, paths.Count))
	for _, path := range paths.Paths {
		p.write(faint, "  | ")
		p.line(path)
	}
	if more := paths.Count - len(paths.Paths); more > 0 {
		p.note(fmt.Sprintf("%d more; --all lists them", more))
	}
}

// languageCounts puts the most common first.
func languageCounts(files map[string]int) string {
	names := slices.SortedFunc(maps.Keys(files), func(a, b string) int {
		return cmp.Or(cmp.Compare(files[b], files[a]), cmp.Compare(a, b))
	})
	for i, name := range names {
		names[i] = fmt.Sprintf("%s %d", name, files[name])
	}
	return strings.Join(names, ", ")
}

func byteSize(n int64) string {
	switch {
	case n >= 1e6:
		return fmt.Sprintf("%.1f MB", float64(n)/1e6)
	case n >= 1e3:
		return fmt.Sprintf("%.1f kB", float64(n)/1e3)
	}
	return fmt.Sprintf("%d B", n)
}
