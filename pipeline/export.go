package pipeline

import (
	"context"

	"sindexer/internal/export"
)

type (
	// ExportOutput says where an export goes, and in which format: "dir", "zip" or "json".
	ExportOutput = export.Output
	// ExportResult is the outcome of [Engine.Export].
	ExportResult = export.Result
)

// Export writes a folder's chunks for an agent that has no server. It writes all of them or nothing.
func (e *Engine) Export(ctx context.Context, path string, output ExportOutput) (ExportResult, error) {
	return brief(export.Folder(ctx, e.registry, path, output))
}
