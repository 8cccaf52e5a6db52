package segment

import (
	"encoding/binary"
	"sync"

	"github.com/klauspost/compress/zstd"
)

// Text that was extracted from a document cannot be read from the working tree, so its segment keeps it.

var (
	// Neither constructor fails with these options.
	compressor = sync.OnceValue(func() *zstd.Encoder {
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithLowerEncoderMem(true))
		return encoder
	})
	decompressor = sync.OnceValue(func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil, zstd.WithDecodeAllCapLimit(true))
		return decoder
	})
)

func (b *Builder) addExtracted(file *File, text []byte) {
	if file.Extracted {
		b.extracted = compressor().EncodeAll(text, b.extracted)
	}
	b.extractedEnds = binary.LittleEndian.AppendUint32(b.extractedEnds, uint32(len(b.extracted)))
}

// Extracted returns the text of a file that is marked as extracted, given its number.
func (s *Segment) Extracted(file int) []byte {
	start, end := s.extractedEnd(file-1), s.extractedEnd(file)
	text, err := decompressor().DecodeAll(s.Storage.Sections()[extractedSection].Bytes(start, end-start), make([]byte, 0, s.Files[file].Size))
	if err != nil || len(text) != int(s.Files[file].Size) {
		s.Storage.Reject()
	}
	return text
}

func (s *Segment) extractedEnd(file int) int {
	return int(binary.LittleEndian.Uint32(s.Storage.Sections()[extractedEndSection].Bytes(4*(file+1), 4)))
}
