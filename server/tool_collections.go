package server

import (
	"context"

	"sindexer/pipeline"
)

// CollectionsReply is the reply of list_collections.
type CollectionsReply struct {
	Collections []pipeline.Collection `json:"collections"`
	Count       int                   `json:"count"`
	Warnings    []string              `json:"warnings,omitempty"`
}

// Collections lists the stored indexes.
func Collections(ctx context.Context, engine *pipeline.Engine) (CollectionsReply, error) {
	all, err := engine.Collections(ctx)
	return CollectionsReply{Collections: append([]pipeline.Collection{}, all...), Count: len(all)}, err
}

func collectionsTool() definition {
	return tool[struct{}, CollectionsReply]{
		name:        "list_collections",
		description: "List the stored indexes and their folders.",
		run: func(ctx context.Context, c call, _ *struct{}) (CollectionsReply, error) {
			return Collections(ctx, c.engine)
		},
	}
}

// StatsReply is the reply of collection_stats.
type StatsReply struct {
	CollectionName string `json:"collection_name"`
	RowCount       int    `json:"row_count"`
	// Root is empty if there is no such collection.
	Root     string   `json:"root"`
	Warnings []string `json:"warnings,omitempty"`
}

// Stats describes one stored index. An unknown name has no rows.
func Stats(ctx context.Context, engine *pipeline.Engine, name string) (StatsReply, error) {
	collection, _, err := engine.Collection(ctx, name)
	return StatsReply{CollectionName: name, RowCount: collection.RowCount, Root: collection.Root}, err
}

func statsTool() definition {
	return tool[string, StatsReply]{
		name:        "collection_stats",
		description: "Count the chunks of a stored index.",
		arguments:   onlyCollectionName,
		run: func(ctx context.Context, c call, name *string) (StatsReply, error) {
			return Stats(ctx, c.engine, *name)
		},
	}
}

// DropReply is the reply of drop_collection.
type DropReply struct {
	// Success is false if there was no such collection.
	Success        bool     `json:"success"`
	Message        string   `json:"message"`
	CollectionName string   `json:"collection_name"`
	Warnings       []string `json:"warnings,omitempty"`
}

// Drop deletes a stored index by name.
func Drop(ctx context.Context, engine *pipeline.Engine, name string) (DropReply, error) {
	found, err := engine.Drop(ctx, name)
	message := "Dropped collection " + name
	if !found {
		message = "Collection " + name + " does not exist"
	}
	return DropReply{Success: found, Message: message, CollectionName: name}, err
}

func dropTool() definition {
	return tool[string, DropReply]{
		name:        "drop_collection",
		description: "Delete a stored index by name.",
		effect:      deletes,
		arguments:   onlyCollectionName,
		run: func(ctx context.Context, c call, name *string) (DropReply, error) {
			return Drop(ctx, c.engine, *name)
		},
	}
}

func onlyCollectionName(name *string) []argument {
	return []argument{{name: "collection_name", into: name, missing: "give a name from list_collections"}}
}
