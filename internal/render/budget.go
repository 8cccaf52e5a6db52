package render

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
)

// The sizes of a reply.
const (
	DefaultMaxTokens = 2400
	MinTokens        = 50
	// LongestMaxTokens bounds a text reply whose caller has set no bound. It leaves room for a server's own lines
	// within the 36 KB that every client accepts.
	LongestMaxTokens = 8600
	// BytesPerToken is the size of a token wherever a budget is counted.
	BytesPerToken = 4
)

// CheckMaxTokens refuses a budget too small for a reply. Zero stands for the default.
func CheckMaxTokens(tokens int) error {
	if tokens != 0 && tokens < MinTokens {
		return fmt.Errorf("max_tokens is %d; give at least %d", tokens, MinTokens)
	}
	return nil
}

// BytesOfTokens converts a budget, capped so that it cannot overflow. Zero stands for the default.
func BytesOfTokens(tokens int) int {
	return min(cmp.Or(tokens, DefaultMaxTokens), 1<<28) * BytesPerToken
}

// Cost is the bytes that a hit takes in a reply.
type Cost struct {
	// Frame is all but the content, and Cut what more it takes to say that the content was cut.
	Frame, Cut int
	// Whole is the content uncut, and Least the smallest form of content and cut together.
	Whole, Least int
}

// CountFitting returns how many of the first items fit in their smallest form. Every reply is cut by it.
func CountFitting(costs iter.Seq[Cost], room int) (count int) {
	for cost := range costs {
		if room -= cost.Frame + cost.Least; room < 0 {
			break
		}
		count++
	}
	return count
}

// Share divides room among the contents of hits. Each gets its least, and the rest goes more to the first than to the
// last; what one does not need goes to the others.
func Share(sizes []Cost, room int) []int {
	budgets, order, total := make([]int, len(sizes)), make([]int, len(sizes)), 0.0
	claim := func(i int) float64 { return 1 / float64(i+3) }
	lack := func(i int) int { return sizes[i].Whole - sizes[i].Least }
	for i, s := range sizes {
		order[i] = i
		room -= s.Frame + s.Least
		total += claim(i)
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(float64(lack(a))/claim(a), float64(lack(b))/claim(b)) })
	for _, i := range order {
		more := min(lack(i), room, int(float64(room)*claim(i)/total+0.5))
		budgets[i] = sizes[i].Least + more
		room, total = room-more, total-claim(i)
	}
	return budgets
}
