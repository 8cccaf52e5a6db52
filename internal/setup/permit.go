package setup

import (
	"fmt"
	"slices"
	"strconv"
)

// readingTools are those of 'sindexer mcp' but index_codebase, which can give a service consent.
func readingTools() []string {
	return []string{"search_code", "find_symbol", "find_references", "explore", "get_chunk", "review_changes"}
}

// permission returns the step that allows the reading tools.
func (c Client) permission(in files, r Request) step {
	if c.permit != nil {
		return c.structured(in.permissions, r.Allow, func(d *document) { c.permit(d, r.Remove) })
	}
	// The priority is low, so that the user's own rules win.
	const policy = "# %s. Delete this line to keep your own edits.\n[[rule]]\nmcpName = %q\ntoolName = %s\ndecision = \"allow\"\npriority = 1\n"
	tools, _ := encode(readingTools())
	return wholeFile(in.permissions, r.Allow, fmt.Sprintf(policy, ownMark, serverName, tools), r.Remove)
}

// permit lets a client call the reading tools without asking, or takes that back.
type permit func(d *document, remove bool)

// listed is for a client with a list of allowed tools, whose names it gives a prefix.
func listed(prefix string, at ...string) permit {
	return func(d *document, remove bool) {
		var names []any
		for _, tool := range readingTools() {
			names = append(names, prefix+tool)
		}
		if !remove {
			d.include(at, names...)
			return
		}
		for i, item := range slices.Backward(d.list(at)) {
			if slices.Contains(names, item) {
				d.unset(keys(at).to(strconv.Itoa(i)))
			}
		}
	}
}

// keyed is for a client with a table for each tool. What the user has decided there stays.
func keyed(at keys, prefix, field, allowed string) permit {
	return func(d *document, remove bool) {
		for _, tool := range readingTools() {
			switch rule := at.to(prefix+tool, field); {
			case remove && d.get(rule) == allowed:
				d.unset(rule)
			case !remove && d.get(rule) == nil:
				d.set(rule, allowed)
			}
		}
	}
}
