package main

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"sindexer/internal/export"
	"sindexer/internal/render"
	"sindexer/pipeline"
)

func exportVerb() *cobra.Command {
	var output pipeline.ExportOutput
	formatOfName := map[string]export.Format{".zip": export.Zip, ".json": export.JSON}
	command := verb[pipeline.ExportResult]{
		use:     "export PATH",
		short:   "Write a folder's chunks and outline for an agent that has no server",
		example: "  sindexer export . -o ../bundle\n  sindexer export . --format json -o ../index.json",
		run: func(ctx context.Context, in invocation) (pipeline.ExportResult, error) {
			output.Format = cmp.Or(output.Format, formatOfName[strings.ToLower(filepath.Ext(output.Path))], export.Dir)
			return in.engine.Export(ctx, in.path, output)
		},
		show: func(p *page, result pipeline.ExportResult) {
			p.line(fmt.Sprintf("Exported %s of %s to %s.", render.Count(result.Chunks, "chunk"), render.Count(result.Files, "file"), result.Output))
			p.warnings(result.Warnings)
		},
	}.command().Command
	flags := command.Flags()
	flags.StringVarP(&output.Path, "output", "o", "", "the `place` to write")
	flags.StringVar((*string)(&output.Format), "format", "", "dir, zip or json (default: by the output's extension, else dir)")
	flags.BoolVar(&output.Overwrite, "force", false, "replace an earlier export")
	_ = command.MarkFlagRequired("output") // the flag exists
	return command
}
