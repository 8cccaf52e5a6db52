package scanners

// commentSyntax returns the end of the comment that starts at i, or i if none does.
type commentSyntax func(in *input, i int) int

func hashComment(in *input, i int) int {
	if in.at(i) != '#' {
		return i
	}
	return in.lineEnd(i)
}

func slashComment(in *input, i int) int {
	if !in.has(i, "//") {
		return i
	}
	return in.lineEnd(i)
}

// cComment is a line or block comment. An unclosed one takes the rest of the text.
func cComment(in *input, i int) int {
	if !in.has(i, "/*") {
		return slashComment(in, i)
	}
	if end := in.find(i+2, "*/"); end != notFound {
		return end + 2
	}
	return len(in.src)
}

// afterComments returns the end of the last comment in the run that starts at i, or i if none starts there.
// The parser asks again before each comment of a run, so the answer is remembered.
func (in *input) afterComments(i int, comment commentSyntax) int {
	end := comment(in, i)
	if end == i {
		return i
	}
	if in.comments.start <= i && i < in.comments.end {
		return in.comments.end
	}
	for {
		next := in.skip(end, space)
		nextEnd := comment(in, next)
		if nextEnd == next {
			in.comments = span{i, end}
			return end
		}
		end = nextEnd
	}
}

// nextCode returns the first position from i on that is neither white space nor in a comment.
func (in *input) nextCode(i int, comment commentSyntax) int {
	return in.skip(in.afterComments(in.skip(i, space), comment), space)
}

// nestedCommentEnd returns the position after the "*/" that closes a nestable comment whose text starts at i,
// or notFound.
func (in *input) nestedCommentEnd(i int) int {
	text, depth, n := in.from(i), 1, 0
	for ; depth > 0 && n+1 < len(text); n++ {
		switch string(text[n : n+2]) {
		case "*/":
			depth--
			n++
		case "/*":
			depth++
			n++
		}
	}
	if in.reads += n; depth > 0 {
		return notFound
	}
	return i + n
}
