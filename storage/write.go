package storage

import (
	"bufio"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"os"
)

// writeContent writes content in the layout of a [File].
func writeContent(out io.Writer, content Content) error {
	w := pageWriter{out: bufio.NewWriterSize(out, 16*pageBytes)}
	var table []byte
	for _, pieces := range content {
		start := w.size
		for _, piece := range pieces {
			w.write(piece)
		}
		table = binary.LittleEndian.AppendUint64(table, uint64(w.size-start))
	}
	w.write(binary.LittleEndian.AppendUint64(table, uint64(len(content))))
	var tail []byte
	for _, sum := range w.checksums {
		tail = binary.LittleEndian.AppendUint32(tail, sum)
	}
	_, err := w.out.Write(append(binary.LittleEndian.AppendUint64(tail, uint64(w.size)), fileMagic...))
	if err != nil {
		return err
	}
	return w.out.Flush()
}

// pageWriter sums each page of what it writes.
type pageWriter struct {
	out       *bufio.Writer
	size      int
	checksums []uint32
}

func (w *pageWriter) write(data []byte) {
	_, _ = w.out.Write(data) // a bufio.Writer keeps its first error for the last write
	for len(data) > 0 {
		if w.size%pageBytes == 0 {
			w.checksums = append(w.checksums, 0)
		}
		n, sum := min(len(data), pageBytes-w.size%pageBytes), &w.checksums[len(w.checksums)-1]
		*sum = crc32.Update(*sum, crc32.MakeTable(crc32.Castagnoli), data[:n])
		data, w.size = data[n:], w.size+n
	}
}

// create makes a new private file with what fill writes, and leaves nothing behind if that fails.
// With flush, the file outlasts a power failure.
func create(path string, flush bool, fill func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	if err = fill(file); err == nil && flush {
		err = file.Sync()
	}
	if err := errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(path) // a later sweep gets it otherwise
		return err
	}
	return nil
}
