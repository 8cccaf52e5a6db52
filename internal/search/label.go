package search

import (
	"bytes"
	"math/bits"

	"sindexer/internal/index/segment"
	"sindexer/internal/parse/symbol"
	"sindexer/internal/search/rank"
)

// matchedIn returns the definition that has most of a query's words, if that is not the one the chunk is named after.
// Small definitions share a chunk. The chunk's text starts on its first line, and focus, if not 0, is a line that decides.
func matchedIn(chunk *segment.Chunk, text []byte, needles []rank.Needle, focus int) (matched segment.Definition, ok bool) {
	var room [16]segment.Definition
	peers := appendPeers(room[:0], chunk)
	if len(peers) < 2 || chunk.Kind > symbol.Macro {
		return matched, false
	}
	var finder rank.Finder
	for _, needle := range needles {
		finder.Add(needle.Text)
	}
	// A definition's lines run from the blank line above it, which takes in its comment, to that of the next.
	const clearLead = 1.2
	own, best, ownWorth := segment.NameHash(chunk.Symbol), 0.0, 0.0
	var body, named, sinceBlank uint64
	current, number := 0, chunk.StartLine
	weigh := func() {
		worth := weightOf(needles, body) + weightOf(needles, named)
		if focus > 0 && peers[current].Line <= focus {
			worth = best*2 + 1
		} else if focus > 0 {
			worth = 0
		}
		if peers[current].Name == own {
			ownWorth = max(ownWorth, worth)
		}
		if worth > best {
			best, matched = worth, peers[current]
		}
	}
	for line := range bytes.Lines(text) {
		var held uint64
		for at, found := finder.Next(line, 0); found != 0; at, found = finder.Next(line, at+1) {
			held |= found
		}
		for current+1 < len(peers) && peers[current+1].Line <= number {
			weigh()
			current, body, named = current+1, 0, 0
		}
		if sinceBlank |= held; peers[current].Line == number {
			named = held
		}
		if peers[current].Line == number || len(bytes.TrimSpace(line)) == 0 {
			body, sinceBlank = body|sinceBlank, 0
		}
		number++
	}
	body |= sinceBlank
	weigh()
	return matched, best > clearLead*ownWorth
}

// appendPeers appends the definitions that could name a chunk: not the data in a type, nor what a function holds.
func appendPeers(peers []segment.Definition, chunk *segment.Chunk) []segment.Definition {
	own := segment.OwnerHash(chunk.Symbol)
	for d := range chunk.Definitions() {
		isInner := d.Owner == own && chunk.Kind.IsCallable() && d.Name != segment.NameHash(chunk.Symbol) && chunk.Kind != symbol.Constructor
		if d.Kind <= symbol.Macro && d.Kind != symbol.Field && d.Kind != symbol.EnumMember && d.Kind != symbol.Module && !isInner {
			peers = append(peers, d)
		}
	}
	return peers
}

func weightOf(needles []rank.Needle, set uint64) (weight float64) {
	for ; set != 0; set &= set - 1 {
		weight += needles[bits.TrailingZeros64(set)].Weight
	}
	return weight
}
