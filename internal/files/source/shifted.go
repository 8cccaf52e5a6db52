package source

import "bytes"

// ReadShifted returns a range of the text of a file that was saved with a byte order mark, CRLF or both, without
// reading all of it. The range starts on the given line and has the given hash. If it is not found, the result is nil.
func (r *Reader) ReadShifted(path string, start, end uint32, line int, hash uint64) []byte {
	const mark = len("\uFEFF")
	length, returns := int(end-start), line-1
	// The file may end before this much, and the hash decides about whatever was read.
	raw, _ := r.ReadRange(path, start, start+uint32(mark+returns+2*length))
	for _, shift := range [...]int{mark, returns, mark + returns} {
		text := raw[shift:]
		if text = text[:2*length]; bytes.IndexByte(text, '\r') >= 0 {
			text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
		}
		if text = text[:length]; Hash(text) == hash {
			return text
		}
	}
	return nil
}
