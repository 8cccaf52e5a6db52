package pipeline

import (
	"context"

	"sindexer/internal/navigate"
	"sindexer/internal/render"
)

type (
	// Paging chooses the part of a long answer to return.
	Paging = render.Paging
	// Page says how much of an answer a reply holds. The reply's Text method gives it as compact text within the budget.
	Page = render.Page

	// SymbolQuery asks where a name is defined.
	SymbolQuery = navigate.SymbolQuery
	// Symbols is the answer to a [SymbolQuery].
	Symbols = navigate.Symbols
	// Definition is a named thing that a file declares.
	Definition = navigate.Definition

	// ReferenceQuery asks what a name is related to.
	ReferenceQuery = navigate.ReferenceQuery
	// References is the answer to a [ReferenceQuery].
	References = navigate.References
	// Reference is a line that refers to a name, or the definition or file that a reference leads to.
	Reference = navigate.Reference
	// CountedReferences sums up a group of results that a page does not list.
	CountedReferences = navigate.CountedReferences
	// FileCount is the number of results in a file.
	FileCount = navigate.FileCount

	// ExploreQuery asks what a folder or a file holds.
	ExploreQuery = navigate.ExploreQuery
	// Overview is the answer to an [ExploreQuery]: the map of a folder, or the outline of a file.
	Overview = navigate.Overview
	// Item is a file of a map, or a definition or chunk of an outline.
	Item = navigate.Item
	// Subfolder sums up all that lies below a folder.
	Subfolder = navigate.Subfolder
	// Fact is a titled list whose items come from the files.
	Fact = navigate.Fact

	// ChunkQuery asks for the text of a chunk.
	ChunkQuery = navigate.ChunkQuery
	// Chunk is the answer to a [ChunkQuery].
	Chunk = navigate.Chunk
	// Excerpt is some lines of a file.
	Excerpt = navigate.Excerpt
)

// Relations lists the values of ReferenceQuery.Relation.
func Relations() []string { return navigate.Relations() }

// FindSymbol returns the definitions of a name in a folder, the likeliest to be meant first.
func (e *Engine) FindSymbol(ctx context.Context, path string, q SymbolQuery) (Symbols, error) {
	return brief(navigate.FindSymbol(ctx, e.registry, path, q))
}

// FindReferences returns what uses, calls, implements or imports a name in a folder, or what it depends on.
func (e *Engine) FindReferences(ctx context.Context, path string, q ReferenceQuery) (References, error) {
	return brief(navigate.FindReferences(ctx, e.registry, path, q))
}

// Explore returns the map of a folder or the outline of a file. It shows only what is indexed.
func (e *Engine) Explore(ctx context.Context, path string, q ExploreQuery) (Overview, error) {
	return brief(navigate.Explore(ctx, e.registry, path, q))
}

// GetChunk returns the text at some places, such as a.go:12 or a.go:10-40, or that of some definitions or chunks.
func (e *Engine) GetChunk(ctx context.Context, path string, q ChunkQuery) (Chunk, error) {
	return brief(navigate.GetChunk(ctx, e.registry, path, q))
}
