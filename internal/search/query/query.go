// Package query reads the little syntax that a search's text may have. Whatever is not clearly meant as syntax is
// text, so that code and error messages can be pasted as they are, and every string is a valid query.
package query

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Query is a search's text, taken apart.
type Query struct {
	// Text is all that is sought, without operators and filters.
	Text string
	// Free is Text without its quoted phrases. A hit has one of its words, or one of the Phrases.
	Free    string
	Phrases []string
	// A hit has all the Required phrases and none of the Excluded.
	Required, Excluded []string
	Languages, Paths   Filter
	// Report is Text in its parts, the title first, if it is a bug report or a task of some length.
	Report []Span
}

// Filter lists the values of a field of which a hit must have one, if any are given, and those it must not have.
type Filter struct{ Any, None []string }

// IsSet reports whether the filter rules anything out.
func (f Filter) IsSet() bool { return len(f.Any)+len(f.None) > 0 }

// Passes reports whether a hit passes the filter, given a test of whether it has a value.
func (f Filter) Passes(has func(value string) bool) bool {
	return (len(f.Any) == 0 || slices.ContainsFunc(f.Any, has)) && !slices.ContainsFunc(f.None, has)
}

// Parse takes text apart. Text of several lines has been pasted, and has no syntax.
func Parse(text string) Query {
	text = strings.TrimSpace(text)
	if strings.Contains(text, "\n") {
		return Query{Text: text, Free: text, Report: spansOf(text)}
	}
	var q Query
	var sought, free []string
	tokens := split(text)
	operator := q.operatorOf(tokens)
	for i := 0; i < len(tokens); i++ {
		if tokens[i] == operator {
			continue
		}
		negated := isNegation(tokens, i)
		if negated {
			i++
		}
		token, required := cutPlus(tokens[i])
		if filter, value := q.filterOf(token); filter != nil {
			filter.add(value, negated)
			continue
		}
		token, quoted := unquote(token)
		switch {
		case negated:
			q.Excluded = append(q.Excluded, token)
			continue
		case required || operator == "AND":
			q.Required = append(q.Required, token)
			free = append(free, token)
		case quoted:
			q.Phrases = append(q.Phrases, token)
		default:
			free = append(free, token)
		}
		sought = append(sought, token)
	}
	q.Text, q.Free = strings.Join(sought, " "), strings.Join(free, " ")
	if len(q.Phrases) == 0 {
		q.Report = spansOf(q.Text)
	}
	return q
}

func (f *Filter) add(value string, negated bool) {
	if negated {
		f.None = append(f.None, value)
	} else {
		f.Any = append(f.Any, value)
	}
}

// filterOf returns the filter that a token sets, if any.
func (q *Query) filterOf(token string) (*Filter, string) {
	field, value, _ := strings.Cut(token, ":")
	value, _ = unquote(value)
	switch {
	case value == "" || value[0] == ':':
	case field == "language":
		return &q.Languages, value
	case field == "relative_path":
		return &q.Paths, value
	}
	return nil, ""
}

// split cuts text at white space, except between a quote that opens a phrase or a value and the one that closes it.
func split(text string) (tokens []string) {
	for ; text != ""; text = strings.TrimLeftFunc(text, unicode.IsSpace) {
		from := 0
		for _, opening := range []string{`"`, `+"`, `language:"`, `relative_path:"`, `+relative_path:"`} {
			if rest, ok := strings.CutPrefix(text, opening); ok {
				from = len(opening) + strings.IndexByte(rest, '"')
			}
		}
		end := len(text)
		if space := strings.IndexFunc(text[from:], unicode.IsSpace); space >= 0 {
			end = from + space
		}
		tokens, text = append(tokens, text[:end]), text[end:]
	}
	return tokens
}

func unquote(token string) (string, bool) {
	if len(token) > 2 && token[0] == '"' && strings.IndexByte(token[1:], '"') == len(token)-2 {
		return token[1 : len(token)-1], true
	}
	return token, false
}

// cutPlus removes the sign of a required term. That of "+1" or "++i" is text.
func cutPlus(token string) (string, bool) {
	if rest, ok := strings.CutPrefix(token, "+"); ok && startsTerm(rest) {
		return rest, true
	}
	return token, false
}

func startsTerm(token string) bool {
	first, _ := utf8.DecodeRuneInString(token)
	return unicode.IsLetter(first) || first == '_' || first == '"'
}

// afterPlainNot are words that follow NOT in SQL and in messages.
var afterPlainNot = []string{"NULL", "EXISTS", "FOUND", "IN", "LIKE", "BETWEEN", "ALLOWED", "SUPPORTED", "IMPLEMENTED"}

// isNegation reports whether tokens[i] is the operator NOT, and not a word of "NOT NULL" or "DO NOT EDIT".
func isNegation(tokens []string, i int) bool {
	if tokens[i] != "NOT" || i+1 == len(tokens) || !startsTerm(tokens[i+1]) {
		return false
	}
	shouts := func(token string) bool { return !strings.ContainsFunc(token, unicode.IsLower) }
	next := strings.TrimRightFunc(tokens[i+1], unicode.IsPunct)
	if !shouts(next) || next == strings.ToLower(next) || tokens[i+1][0] == '"' {
		return true
	}
	return i > 0 && !shouts(tokens[i-1]) && !slices.Contains(afterPlainNot, next)
}

// operatorOf returns AND or OR if it joins all the terms, leaving filters and negated terms aside, and otherwise "".
func (q *Query) operatorOf(tokens []string) string {
	var terms []string
	operator := ""
	for i := 0; i < len(tokens); i++ {
		token, _ := cutPlus(tokens[i])
		filter, _ := q.filterOf(token)
		negated := isNegation(tokens, i)
		if filter == nil && !negated {
			terms = append(terms, tokens[i])
			continue
		}
		if negated {
			i++
		}
		if last := len(terms) - 1; last > 0 && terms[last] == "AND" {
			terms, operator = terms[:last], "AND"
		}
	}
	if operator == "" && len(terms) > 1 {
		operator = terms[1]
	}
	if operator != "AND" && operator != "OR" || len(terms)%2 == 0 {
		return ""
	}
	for i, term := range terms {
		if (term == operator) != (i%2 == 1) || operator == "OR" && !startsTerm(term) {
			return ""
		}
	}
	return operator
}
