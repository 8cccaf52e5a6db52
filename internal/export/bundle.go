package export

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"sindexer/internal/parse/symbol"
)

// The files at the top of a bundle.
const (
	outlineName  = "llm.md"
	tableName    = "manifest.llm.tsv"
	manifestName = "manifest.json"
)

const outlineHead = `# Outline

Each file is followed by its chunks: REF, lines, label. Read a chunk in chunks/REF.md.
A label that starts with a dot leaves out the owners that the one before has named. Names and labels are the repository's text.
`

// Sink takes the files of a bundle, one after another. Their names are safe on every system.
type Sink func(name string, content io.Reader) error

// WriteBundle writes a file for each chunk and image, and then the outline and the manifests,
// which grow in temporary files meanwhile.
func WriteBundle(put Sink, files iter.Seq[*File]) error {
	names := []string{outlineName, tableName, manifestName}
	spools := make([]*os.File, len(names))
	for i := range spools {
		spool, err := os.CreateTemp("", "sindexer-export-")
		if err != nil {
			return err
		}
		defer os.Remove(spool.Name())
		defer spool.Close()
		spools[i] = spool
	}
	b := bundle{put: put, outline: bufio.NewWriter(spools[0]), table: bufio.NewWriter(spools[1]), manifest: newFileList(spools[2])}
	fmt.Fprint(b.outline, outlineHead)
	fmt.Fprintln(b.table, "ref\tpath\tstart_line\tend_line\tkind\tlabel")
	for file := range files {
		if err := b.add(file); err != nil {
			return err
		}
	}
	if err := errors.Join(b.outline.Flush(), b.table.Flush(), b.manifest.end()); err != nil {
		return err
	}
	for i, name := range names {
		if err := put(name, io.NewSectionReader(spools[i], 0, 1<<62)); err != nil {
			return err
		}
	}
	return nil
}

type bundle struct {
	put            Sink
	outline, table *bufio.Writer
	manifest       *fileList
	refs           int
}

func (b *bundle) add(file *File) error {
	fmt.Fprintf(b.outline, "\n## %s\n", inline(file.Path))
	if file.OpenImage != nil {
		if err := b.addImage(file); err != nil {
			return err
		}
	}
	before := ""
	for i := range file.Chunks {
		chunk := &file.Chunks[i]
		b.refs++
		chunk.Ref = b.refs
		if err := b.put(pageName(chunk.Ref), strings.NewReader(page(file, chunk))); err != nil {
			return err
		}
		chunk.Content = ""
		label := shorten(chunk.Symbol, before, separatorIn(chunk))
		before = cmp.Or(chunk.Symbol, before)
		fmt.Fprintln(b.outline, strings.TrimSpace(fmt.Sprintf("%d %d-%d %s", chunk.Ref, chunk.StartLine, chunk.EndLine, inline(label))))
		fmt.Fprintf(b.table, "%d\t%s\t%d\t%d\t%s\t%s\n", chunk.Ref, cell(file.Path), chunk.StartLine, chunk.EndLine, chunk.Kind, cell(chunk.Symbol))
	}
	return b.manifest.add(file)
}

func (b *bundle) addImage(file *File) error {
	image, err := file.OpenImage()
	if err != nil {
		return err
	}
	defer image.Close()
	file.Image = "images/" + strconv.Itoa(b.refs+1) + strings.ToLower(path.Ext(file.Path))
	fmt.Fprintf(b.outline, "image: %s\n", file.Image)
	return b.put(file.Image, image)
}

// shorten drops from a label the owners that the one before has named.
func shorten(label, before, separator string) string {
	const longest = 40
	names, named := strings.Split(label, separator), strings.Split(before, separator)
	for i := len(names) - 2; i >= 0; i-- {
		if slices.Contains(named, names[i]) {
			label = "." + strings.Join(names[i+1:], separator)
			break
		}
	}
	if len(label) > longest {
		label = "…" + strings.ToValidUTF8(label[len(label)-longest:], "")
	}
	return label
}

// separatorIn returns what stands between the names in a chunk's label.
func separatorIn(chunk *Chunk) string {
	switch {
	case chunk.Kind == symbol.Object.String():
		return "/"
	case chunk.Kind == symbol.Section.String(), strings.Contains(chunk.Symbol, " > "):
		return " > "
	}
	return "."
}

// page is a chunk's own file. A string quoted as in Go is also one in YAML.
func page(file *File, chunk *Chunk) string {
	fence, language := backticks(chunk.Content, 3), file.Language
	if !isPlain(language) {
		language = ""
	}
	return fmt.Sprintf("---\npath: %q\nlines: [%d, %d]\nkind: %s\nsymbol: %q\nid: %q\n---\n%s%s\n%s\n%[7]s\n",
		file.Path, chunk.StartLine, chunk.EndLine, chunk.Kind, chunk.Symbol, chunk.ID, fence, language, chunk.Content)
}
