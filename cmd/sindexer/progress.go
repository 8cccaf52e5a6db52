package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"sindexer/pipeline"
)

const (
	barCells     = 20
	pollInterval = 250 * time.Millisecond
	eraseLine    = "\r\x1b[K"
)

// progressBar shows indexing on one line of a terminal.
type progressBar struct {
	// out is nil if there is no terminal to draw on.
	out   io.Writer
	drawn bool
}

func newProgressBar(file *os.File) *progressBar {
	if !obeysEscapes(file) {
		return &progressBar{}
	}
	return &progressBar{out: file}
}

func (b *progressBar) draw(p pipeline.Progress) {
	if b.out == nil {
		return
	}
	done, total, unit := p.Files, p.TotalFiles, "files"
	if p.TotalVectors > 0 {
		done, total, unit = p.Vectors, p.TotalVectors, "vectors"
	}
	full := strings.Repeat("#", min(barCells*done/max(total, 1), barCells))
	fmt.Fprintf(b.out, "%sindexing [%-*s] %d/%d %s", eraseLine, barCells, full, done, total, unit)
	b.drawn = true
}

func (b *progressBar) erase() {
	if b.drawn {
		fmt.Fprint(b.out, eraseLine)
	}
}

// follow draws the progress of any build that a query sets off, until stop is called.
func (b *progressBar) follow(ctx context.Context, engine *pipeline.Engine, path string) (stop func()) {
	if b.out == nil {
		return func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	var polling sync.WaitGroup
	polling.Go(func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(pollInterval):
			}
			status, err := engine.Status(ctx, path, pipeline.StatusOptions{})
			if err == nil && status.State == pipeline.Indexing {
				b.draw(pipeline.Progress{Files: status.ProcessedFiles, TotalFiles: status.TotalFiles})
			}
		}
	})
	return func() {
		cancel()
		polling.Wait()
	}
}
