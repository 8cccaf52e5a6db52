// Package limits holds the bounds on what a call may ask, and the checks of its arguments.
package limits

import (
	"fmt"
	"slices"
	"strings"

	"sindexer/internal/index/live"
)

// Limits on what one call or one root may hold.
const (
	MaxQueryBytes      = 64 << 10
	MaxLimit           = 1000
	MaxOffset          = 10_000
	MaxContextLines    = 500
	MaxAlso            = 16
	MaxPatterns        = 1000
	MaxFiles           = live.MaxFiles
	DefaultMaxFileSize = live.DefaultMaxFileSize
	// LargestFileSize bounds Settings.MaxFileSize, so that one file's chunks always fit one segment.
	LargestFileSize = live.LargestFileSize

	// MinChunkBytes and MaxChunkBytes bound Settings.ChunkBytes.
	MinChunkBytes = 64
	MaxChunkBytes = 1 << 20
)

// Choose returns the place of each value among the known ones.
func Choose(what string, values []string, known func() []string) (places []int, err error) {
	for _, value := range values {
		place := slices.Index(known(), strings.ToLower(strings.TrimSpace(value)))
		if place < 0 {
			return nil, fmt.Errorf("unknown %s %q; use one of: %s", what, value, strings.Join(known(), ", "))
		}
		places = append(places, place)
	}
	return places, nil
}

// InRange refuses an argument that is negative or above its bound.
func InRange(name string, value, most int) error {
	if value < 0 || value > most {
		return fmt.Errorf("%s is %d; give a number up to %d that is not negative", name, value, most)
	}
	return nil
}
