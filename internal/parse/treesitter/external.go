package treesitter

import "bytes"

// scanState names a saved state of the external scanner. Zero is the state at the start of a file.
type scanState uint32

// scanHistory keeps every state that the scanner has been in, so that reading can resume from any earlier place.
type scanHistory struct {
	scanner Scanner
	loaded  scanState
	data    []byte
	bounds  []uint32 // state i is data[bounds[i]:bounds[i+1]]
}

func (h *scanHistory) reset(scanner Scanner) {
	h.scanner, h.loaded = scanner, 0
	h.data, h.bounds = recycle(h.data), append(recycle(h.bounds), 0, 0)
	if scanner != nil {
		scanner.Reset()
	}
}

func (h *scanHistory) state(s scanState) []byte { return h.data[h.bounds[s]:h.bounds[s+1]] }

func (h *scanHistory) equal(a, b scanState) bool {
	return a == b || bytes.Equal(h.state(a), h.state(b))
}

// save records the scanner's state if it has changed, and returns its size.
func (h *scanHistory) save() int {
	known := len(h.data)
	h.data = h.scanner.AppendState(h.data)
	size := len(h.data) - known
	if bytes.Equal(h.data[known:], h.state(h.loaded)) {
		h.data = h.data[:known]
	} else {
		h.loaded = scanState(len(h.bounds) - 1)
		h.bounds = append(h.bounds, uint32(len(h.data)))
	}
	return size
}

// lexExternal asks the scanner for one of the valid tokens.
func (p *Parser) lexExternal(t *token, valid TokenSet, at position) bool {
	h := &p.scans
	if h.scanner == nil {
		return false
	}
	if h.loaded != at.scan {
		h.scanner.SetState(h.state(at.scan))
		h.loaded = at.scan
	}
	found, ok := h.scanner.Scan(p.src, int(at.pos), valid)
	if !ok {
		return false
	}
	p.work += h.save() + max(found.End-int(at.pos), emptyTokenCost)
	t.symbol, t.kind = p.lang.g.Externals[found.Kind], externalToken
	t.start, t.end.pos, t.end.scan = uint32(min(found.Start, found.End)), uint32(found.End), h.loaded
	return true
}
