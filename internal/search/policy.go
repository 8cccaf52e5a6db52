package search

import (
	"sindexer/internal/render"
)

// This file alone decides how a search's budget is spent. The budget itself is kept by package render.

const (
	// leastContent is the smallest snippet worth a ranked hit.
	leastContent = 100
	// shortestContent is the same for the only hit of a reply.
	shortestContent = 16
	// lineBytes is what a listing gives each line of an exact or regex search, unless the caller has set a budget.
	lineBytes = 300
)

// defaultLimit returns the number of hits for a query that names none.
func defaultLimit(q *Query) int {
	switch {
	case !q.findsLines():
		return DefaultLimit
	case q.Compact:
		return DefaultCompactLineLimit
	}
	return DefaultLineLimit
}

// defaultTokens returns the budget of a query that sets none. It grows with the limit, and a listing's also with the
// context, but never past what a client accepts. JSON is read by programs, which count on getting their limit.
func defaultTokens(q *Query, limitGiven bool) int {
	usual := DefaultLimit
	if q.findsLines() {
		usual = DefaultLineLimit
	}
	tokens := render.DefaultMaxTokens
	if limitGiven {
		tokens = tokens * max(q.Limit, usual) / usual
	}
	if !q.Compact {
		return tokens
	}
	return min(tokens*min(1+q.Context, 2), render.LongestMaxTokens)
}

// leastFor returns the fewest bytes of content for which a hit is still worth showing. Hits are dropped from the end
// until all have that much. In a listing, 0 makes the hit a pointer: its path, definition and range of lines.
func leastFor(q *Query) int {
	if q.Compact && q.findsLines() {
		return lineBytes * (1 + 2*q.Context)
	}
	return leastContent
}

// allot returns the bytes for each hit's content, given that each can have its Least. A hit that gets its Whole is
// shown uncut; of any other, [snippet.Best] picks the lines.
func allot(q *Query, costs []render.Cost, room int) []int {
	if q.Compact && q.findsLines() && !q.hasOwnBudget {
		room = 0 // a minified line is no better for being longer
		for _, cost := range costs {
			room += cost.Frame + cost.Least
		}
	}
	return render.Share(costs, room)
}
