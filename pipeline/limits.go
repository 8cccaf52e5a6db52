package pipeline

import (
	"sindexer/internal/limits"
	"sindexer/internal/navigate"
	"sindexer/internal/render"
	"sindexer/internal/search"
)

// Defaults of a request.
const (
	DefaultLimit = search.DefaultLimit
	// DefaultLineLimit is the limit in the modes whose hits are lines.
	DefaultLineLimit = search.DefaultLineLimit
	DefaultMaxTokens = render.DefaultMaxTokens
	// BytesPerToken is the size of a token wherever a budget is counted.
	BytesPerToken = render.BytesPerToken
)

// Limits on what one call or one root may hold.
const (
	MaxQueryBytes      = limits.MaxQueryBytes
	MaxLimit           = limits.MaxLimit
	MaxOffset          = limits.MaxOffset
	MaxContextLines    = limits.MaxContextLines
	MinTokens          = render.MinTokens
	MaxAlso            = limits.MaxAlso
	MaxPatterns        = limits.MaxPatterns
	MaxDepth           = navigate.MaxDepth
	MaxFiles           = limits.MaxFiles
	DefaultMaxFileSize = limits.DefaultMaxFileSize
	LargestFileSize    = limits.LargestFileSize
)
