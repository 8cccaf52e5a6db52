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
	frame, size := s.Storage.Sections()[extractedSection].Bytes(start, end-start), s.Files[file].Size
	const unstated = 256 // a shorter text's frame may not give its size
	var header zstd.Header
	if size > unstated && (header.Decode(frame) != nil || header.FrameContentSize != uint64(size)) {
		s.Storage.Reject()
	}
	text, err := decompressor().DecodeAll(frame, make([]byte, 0, size))
	if err != nil || len(text) != int(size) {
		s.Storage.Reject()
	}
	return text
}

func (s *Segment) extractedEnd(file int) int {
	return int(binary.LittleEndian.Uint32(s.Storage.Sections()[extractedEndSection].Bytes(4*(file+1), 4)))
}
