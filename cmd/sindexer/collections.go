package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"sindexer/server"
)

func collectionsVerb() *cobra.Command {
	return verb[server.CollectionsReply]{
		use:     "collections",
		short:   "List the stored indexes",
		example: "  sindexer collections",
		run: func(ctx context.Context, in invocation) (server.CollectionsReply, error) {
			return server.Collections(ctx, in.engine)
		},
		show: showCollections,
	}.command().Command
}

func showCollections(p *page, reply server.CollectionsReply) {
	if reply.Count == 0 {
		p.line("No indexes.")
		return
	}
	width := 0
	for _, c := range reply.Collections {
		width = max(width, len(c.Name))
	}
	p.write(faint, fmt.Sprintf("%-*s  %9s  %s", width, "NAME", "CHUNKS", "ROOT"))
	p.line("")
	for _, c := range reply.Collections {
		p.line(fmt.Sprintf("%-*s  %9d  %s", width, c.Name, c.RowCount, c.Root))
	}
}

func statsVerb() *cobra.Command {
	return verb[server.StatsReply]{
		use:     "stats NAME",
		short:   "Count the chunks of a stored index",
		example: "  sindexer stats my_project_c7e2f75b53b97886",
		run: func(ctx context.Context, in invocation) (server.StatsReply, error) {
			return server.Stats(ctx, in.engine, in.operands[0])
		},
		show: func(p *page, reply server.StatsReply) {
			p.field("name", reply.CollectionName)
			p.field("root", reply.Root)
			p.field("chunks", fmt.Sprint(reply.RowCount))
		},
	}.command().Command
}

func dropVerb() *cobra.Command {
	return verb[server.DropReply]{
		use:     "drop NAME",
		short:   "Delete a stored index by name",
		example: "  sindexer drop my_project_c7e2f75b53b97886",
		run: func(ctx context.Context, in invocation) (server.DropReply, error) {
			return server.Drop(ctx, in.engine, in.operands[0])
		},
		show: func(p *page, reply server.DropReply) {
			if reply.Success {
				p.line(reply.Message)
			}
		},
		verdict: func(reply server.DropReply) error {
			if reply.Success {
				return nil
			}
			return fmt.Errorf("no index is named %q; 'sindexer collections' lists them", reply.CollectionName)
		},
	}.command().Command
}
