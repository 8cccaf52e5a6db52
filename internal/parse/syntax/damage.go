package syntax

import (
	"bytes"
	"cmp"
	"slices"

	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/treesitter"
)

// findDamage lists the top-level nodes that cannot be trusted, as disjoint spans in order.
func (r *repairer) findDamage(tree *treesitter.Tree) {
	r.damage = append(r.damage[:0], r.found.misread...)
	if root := tree.Root(); tree.HasError() {
		for r.nodes = append(r.nodes[:0], root); len(r.nodes) > 0; {
			n := r.nodes[len(r.nodes)-1]
			r.nodes = r.nodes[:len(r.nodes)-1]
			r.inspectChildren(n)
		}
		// An error without a damaged node means that recovery supplied a token that has no node, such as a line end.
		if root.IsError() || len(r.damage) == 0 && !r.FlatFunctions {
			r.damage = append(r.damage, span{End: chars.Size(r.text)})
		}
	}
	r.damage = mergeSpans(r.damage)
}

// inspectChildren adds the suspect children of n to the damage, or to the nodes to inspect if they are transparent.
func (r *repairer) inspectChildren(n node) {
	afterError := false
	for child := range n.Children() {
		role, start := r.roleOf(child), child.StartByte()
		isSuspect := child.HasError()
		if role.comment { // it may lack its end, and have run past that of a function
			isSuspect = !chars.InFirstColumn(r.text, start) && bytes.Contains(SpanOf(child).Of(r.text), []byte("\n}"))
		} else if afterError && child.IsNamed() && IsLeaf(child) { // code may have been read as text, as PHP is as HTML
			isSuspect = true
		}
		afterError = child.IsError()
		switch {
		case !isSuspect, r.isContained(child):
		case child.IsMissing() && r.TypeOf(child) == "}", child.IsError() && chars.HasPrefix(r.text[start:], "}"):
			// Any node may have taken the missing brace, or have ended early and left this one over.
			r.damage = append(r.damage, span{End: chars.Size(r.text)})
		case role.transparent:
			r.nodes = append(r.nodes, child)
			if len(role.rules) > 0 { // a namespace, whose end is in doubt
				r.damage = append(r.damage, span{Start: start, End: start + 1})
			}
		default:
			r.damage = append(r.damage, span{Start: start, End: max(child.EndByte(), start+1)})
		}
	}
}

func mergeSpans(spans []span) []span {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.Start, b.Start) })
	merged := spans[:0]
	for _, s := range spans {
		if last := len(merged) - 1; last >= 0 && s.Start <= merged[last].End {
			merged[last].End = max(merged[last].End, s.End)
		} else {
			merged = append(merged, s)
		}
	}
	return merged
}

// isContained reports whether n is a C or C++ function whose errors lie in its body and have not moved its end.
// Macros make that common, and parsing it again would find nothing more.
func (r *repairer) isContained(n node) bool {
	if !r.FlatFunctions || r.TypeOf(n) != "function_definition" {
		return false
	}
	body := r.Field(n, "body")
	for child := range n.Children() {
		if child != body && child.HasError() {
			return false
		}
	}
	if body.IsZero() {
		return false
	}
	closing := chars.SkipPast(r.text, body.StartByte(), body.EndByte(), "\n}")
	return closing == body.EndByte() && chars.HasSuffix(r.text[:closing], "\n}") && !hasOuterLine(r.text, SpanOf(body))
}

// hasOuterLine reports whether a line of s starts with a word that is not a label.
func hasOuterLine(text []byte, s span) bool {
	for start := chars.LineEnd(text, s.Start, s.End) + 1; start < s.End; {
		end := chars.LineEnd(text, start, s.End)
		if chars.IsWordByte(text[start]) && !isLabel(text[start:end]) {
			return true
		}
		start = end + 1
	}
	return false
}

func (r *repairer) isDamaged(s span) bool {
	i, _ := slices.BinarySearchFunc(r.damage, s.Start+1, func(d span, at uint32) int { return cmp.Compare(d.End, at) })
	return i < len(r.damage) && r.damage[i].Start < s.End
}
