package export

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"sindexer/bm25"
	"sindexer/internal/files/paths"
	"sindexer/internal/files/source"
	"sindexer/internal/files/walk"
	"sindexer/internal/filter"
	"sindexer/internal/index/segment"
	"sindexer/internal/parse"
	"sindexer/internal/parse/lang"
	"sindexer/internal/roots"
	"sindexer/storage"
)

// Result is the outcome of Engine.Export.
type Result struct {
	Output string `json:"output"`
	Files  int    `json:"files"`
	Chunks int    `json:"chunks"`
	// Warnings names the files whose text the export lacks, other than those left out on purpose.
	Warnings []string `json:"warnings,omitempty"`
}

// Folder writes a folder's chunks for an agent that has no server. It writes all of them or nothing.
func Folder(ctx context.Context, registry *roots.Registry, path string, output Output) (result Result, err error) {
	if err := output.Check(); err != nil {
		return result, err
	}
	target, err := filepath.Abs(output.Path)
	if err != nil {
		return result, err
	}
	err = registry.Read(ctx, path, func(v *roots.View) error {
		if v.Missing > 0 {
			return fmt.Errorf("indexing is not finished: %d files are left; try again shortly", v.Missing)
		}
		result = Result{Output: output.Path, Warnings: filter.UnsearchedUnder(v, ".", filter.Concern{Whole: true, Large: filter.AllLarge})}
		var failure error
		files := func(yield func(*File) bool) {
			settings := registry.StoredSettings(v.Reader.Root)
			parser := parse.NewParser(parse.Options{ChunkBytes: settings.ChunkBytes, OverlapLines: settings.OverlapLines})
			for _, at := range filesOutside(v, paths.Resolve(target)) {
				var file *File
				if file, failure = exportFile(ctx, v, at, parser, output.Format == JSON); failure != nil || ctx.Err() != nil {
					return
				} else if file == nil {
					result.Warnings = append(result.Warnings, fmt.Sprintf("%q is left out: during the export it went, or became a file that is skipped", v.File(at).Path))
					continue
				}
				if result.Files, result.Chunks = result.Files+1, result.Chunks+len(file.Chunks); !yield(file) {
					return
				}
			}
		}
		return output.Write(files, func() error { return errors.Join(failure, ctx.Err()) })
	})
	return result, err
}

// filesOutside is filesInOrder without the earlier export that an output replaces.
func filesOutside(v *roots.View, output string) []bm25.Address {
	earlier, inside := paths.Below(v.Dir, output)
	return slices.DeleteFunc(v.FilesInOrder(), func(at bm25.Address) bool {
		return inside && strings.HasPrefix(v.File(at).Path+"/", v.Prefix+earlier+"/")
	})
}

// indexAgain returns a segment of one file as it is now, and its text, or nil if an index would now leave it out.
func indexAgain(ctx context.Context, v *roots.View, path string, parser *parse.Parser) (*segment.Segment, []byte, error) {
	reader := v.Reader
	text, err := reader.Load(ctx, path, func(uint64) (source.Text, bool) { return source.Text{}, false })
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, walk.ErrTooLarge) || text.Skip != "" {
		return nil, nil, nil
	} else if err != nil {
		return nil, nil, err
	}
	parsed, builder := parser.Parse(path, text.Bytes), segment.NewBuilder()
	if len(parsed.Chunks) == 0 || !builder.HasRoom(len(parsed.Chunks)) {
		return nil, nil, nil
	}
	builder.Add(segment.File{Path: path, Size: uint32(len(text.Bytes)), Extracted: text.Extracted}, text.Bytes, parsed)
	alone, err := segment.Open(storage.InMemory(builder.Encode()))
	return alone, text.Bytes, err
}

// exportFile returns nil if the file has gone, or no longer has text to export.
func exportFile(ctx context.Context, v *roots.View, at bm25.Address, parser *parse.Parser, withSymbols bool) (_ *File, err error) {
	held, document, text := v.Segments[at.Segment], at.Document, v.Texts.Whole(at)
	if text == nil { // starting the export again would never end while a log grows
		v.Texts.Stale, document = nil, 0
		if held, text, err = indexAgain(ctx, v, v.File(at).Path, parser); held == nil {
			return nil, err
		}
	}
	file := &held.Files[document]
	name, _ := v.Relative(file.Path)
	exported := &File{Path: name, Language: file.Language}
	for number, end := held.Index.ChunksOf(document); number < end; number++ {
		chunk := held.Chunk(number)
		content := v.Unity().Shown(file, chunk.Span.Of(text))
		exported.Chunks = append(exported.Chunks, Chunk{
			ID: roots.ChunkID(name, &chunk), StartLine: chunk.StartLine, EndLine: chunk.StartLine + bytes.Count(content, []byte("\n")),
			Kind: chunk.Kind.String(), Symbol: string(chunk.Symbol), Content: string(content),
		})
	}
	if withSymbols {
		exported.Symbols = Symbols(text, parser.Parse(file.Path, text).Definitions)
	}
	// A text file under an image's name is exported as text only, which has been checked for secrets.
	if file.Extracted && file.Language == lang.Image.Name {
		exported.OpenImage = func() (io.ReadCloser, error) { return walk.Open(v.Reader.Root, file.Path, v.Reader.FollowSymlinks) }
	}
	return exported, nil
}
