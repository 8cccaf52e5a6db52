package pipeline

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"sindexer/bm25"
	"sindexer/parse"
	"sindexer/pipeline/export"
	"sindexer/pipeline/walk"
)

// ExportOutput says where an export goes, and in which format: "dir", "zip" or "json".
type ExportOutput = export.Output

// ExportResult is the outcome of [Engine.Export].
type ExportResult struct {
	Output string `json:"output"`
	Files  int    `json:"files"`
	Chunks int    `json:"chunks"`
	// Warnings names the files whose text the export lacks, other than those left out on purpose.
	Warnings []string `json:"warnings,omitempty"`
}

// Export writes a folder's chunks for an agent that has no server. It writes all of them or nothing.
func (e *Engine) Export(ctx context.Context, path string, output ExportOutput) (result ExportResult, err error) {
	if err := output.Check(); err != nil {
		return result, err
	}
	target, err := filepath.Abs(output.Path)
	if err != nil {
		return result, err
	}
	errChanging := errors.New("files kept changing during the export; try again when they have settled")
	var outcome error
	err = e.read(ctx, path, func(v *view) error {
		if v.missing > 0 {
			return fmt.Errorf("indexing is not finished: %d files are left; try again shortly", v.missing)
		}
		result = ExportResult{Output: output.Path, Warnings: v.unsearchedUnder(".", concern{whole: true, large: allLarge})}
		files := func(yield func(*export.File) bool) {
			parser := parse.NewParser(parse.Options{})
			for _, at := range v.filesOutside(resolveExisting(target)) {
				file := v.exportFile(at, parser, output.Format == export.JSON)
				if file == nil || ctx.Err() != nil {
					return
				}
				if result.Files, result.Chunks = result.Files+1, result.Chunks+len(file.Chunks); !yield(file) {
					return
				}
			}
		}
		outcome = output.Write(files, func() error {
			if len(v.texts.Stale) > 0 {
				return errChanging
			}
			return ctx.Err()
		})
		return nil // so that read starts again if files have changed
	})
	return result, errors.Join(err, outcome)
}

// filesInOrder returns the folder's files that have chunks, by path.
func (v *view) filesInOrder() (files []bm25.Address) {
	for at, file := range v.Files {
		if _, inside := v.relative(file.Path); inside && file.Chunks > 0 {
			files = append(files, at)
		}
	}
	slices.SortFunc(files, v.Compare)
	return files
}

// filesOutside is filesInOrder without the earlier export that an output replaces.
func (v *view) filesOutside(output string) []bm25.Address {
	earlier, inside := pathBelow(v.dir, output)
	return slices.DeleteFunc(v.filesInOrder(), func(at bm25.Address) bool {
		return inside && strings.HasPrefix(v.File(at).Path+"/", v.prefix+earlier+"/")
	})
}

// exportFile returns nil if the file has changed.
func (v *view) exportFile(at bm25.Address, parser *parse.Parser, withSymbols bool) *export.File {
	file, text := v.File(at), v.texts.Whole(at)
	if text == nil {
		return nil
	}
	name, _ := v.relative(file.Path)
	exported := &export.File{Path: name, Language: file.Language}
	var end int
	for at.Passage, end = v.Segments[at.Segment].Index.PassagesOf(at.Document); at.Passage < end; at.Passage++ {
		chunk := v.Chunk(at)
		content := v.unity().Shown(file, chunk.Span.Of(text))
		exported.Chunks = append(exported.Chunks, export.Chunk{
			ID: chunkID(name, &chunk), StartLine: chunk.StartLine, EndLine: chunk.StartLine + bytes.Count(content, []byte("\n")),
			Kind: chunk.Kind.String(), Symbol: string(chunk.Symbol), Content: string(content),
		})
	}
	if withSymbols {
		exported.Symbols = export.Symbols(text, parser.Parse(file.Path, text).Definitions)
	}
	// A text file under an image's name is exported as text only, which has been checked for secrets.
	if file.Extracted && file.Language == "image" {
		exported.OpenImage = func() (io.ReadCloser, error) { return walk.Open(v.Reader.Root, file.Path, v.Reader.FollowSymlinks) }
	}
	return exported
}
