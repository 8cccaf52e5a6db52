package search

import (
	"strings"

	"sindexer/internal/render"
)

// This file alone decides how a search's budget is spent. The budget itself is kept by package render.

const (
	// leastContent is the smallest snippet worth a ranked hit.
	leastContent = 100
	// shortestContent is the same for the only hit of a reply.
	shortestContent = 16
	// farBehind is the gap in score from which a hit is about a thousand times less likely than the first.
	farBehind = 7
	// shortQueryTokens hold a few whole definitions, which is what a listing needs for a query of less than longQuery
	// bytes. The other hits are pointers.
	shortQueryTokens, longQuery = 1200, 300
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
	if q.Compact && !q.findsLines() && len(q.Text) < longQuery && !strings.Contains(q.Text, "\n") {
		tokens = shortQueryTokens
	}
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
	} else if hasPointers(q) {
		return 0
	}
	return leastContent
}

// hasPointers reports whether ranked hits may go without content. A caller who sets a budget or a long page wants some for each.
func hasPointers(q *Query) bool { return q.Compact && !q.hasOwnBudget && q.Limit <= DefaultLimit }

// allot returns the bytes for each hit's content, given that each can have its Least. A hit that gets its Whole is
// shown uncut; of any other, [snippet.Best] picks the lines.
func allot(q *Query, drafts []draft, costs []render.Cost, room int) []int {
	if !q.findsLines() {
		return wholeFirst(q, drafts, costs, room)
	}
	if q.Compact && !q.hasOwnBudget {
		room = 0 // a minified line is no better for being longer
		for _, cost := range costs {
			room += cost.Frame + cost.Least
		}
	}
	return render.Share(costs, room)
}

// wholeFirst shows ranked hits whole, in their order, as far as they fit, since a fragment seldom has the line that
// is to change. What is left goes to the best of the others. A listing with pointers spends
// nothing on the hits that are far behind the first, other than further pieces of its definition.
func wholeFirst(q *Query, drafts []draft, costs []render.Cost, room int) []int {
	budgets := make([]int, len(costs))
	for i, cost := range costs {
		budgets[i], room = cost.Least, room-cost.Frame-cost.Least
	}
	isWorthShowing := func(d *draft) bool {
		first := &drafts[0]
		return !hasPointers(q) || d.Score > first.Score-farBehind || d.RelativePath == first.RelativePath && d.Symbol == first.Symbol
	}
	for _, onlyWhole := range [...]bool{true, false} {
		for i, cost := range costs {
			more := min(cost.Whole-budgets[i], room)
			isEnough := budgets[i]+more == cost.Whole || i == 0 || !onlyWhole && budgets[i]+more >= cost.Cut+leastContent
			if isEnough && isWorthShowing(&drafts[i]) {
				budgets[i], room = budgets[i]+more, room-more
			}
		}
	}
	return budgets
}
