package grep

import (
	"encoding/base64"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// The events are written by hand: encoding/json escapes other characters than ripgrep does, and takes longer than the search.

// stats sums up the search of one file or of all.
type stats struct {
	elapsed                                                                 time.Duration
	searches, withMatch, bytesSearched, bytesPrinted, matchedLines, matches int
}

func (s *searcher) appendEvent(out []byte, lines span, number int, isMatch bool) []byte {
	before, kind := len(out), "context"
	if s.shownTo < 0 {
		out = append(s.appendHead(out, "begin"), "}}\n"...)
	}
	if isMatch {
		kind = "match"
	}
	out = appendData(append(s.appendHead(out, kind), `,"lines":`...), s.text[lines.start:lines.end])
	out = appendNumber(appendNumber(out, `,"line_number":`, number), `,"absolute_offset":`, s.base+lines.start)
	out = append(out, `,"submatches":[`...)
	for i, match := range s.spans {
		if i > 0 {
			out = append(out, ',')
		}
		out = appendData(append(out, `{"match":`...), s.text[match.start:match.end])
		out = append(appendNumber(appendNumber(out, `,"start":`, match.start-lines.start), `,"end":`, match.end-lines.start), '}')
	}
	out = append(out, "]}}\n"...)
	s.stats.bytesPrinted += len(out) - before
	return out
}

func (s *searcher) appendHead(out []byte, kind string) []byte {
	return appendData(append(append(append(out, `{"type":"`...), kind...), `","data":{"path":`...), []byte(s.path))
}

func appendNumber(out []byte, key string, n int) []byte {
	return strconv.AppendInt(append(out, key...), int64(n), 10)
}

// appendData writes bytes as text if they are UTF-8, and else in base64.
func appendData(out, data []byte) []byte {
	if !utf8.Valid(data) {
		return append(base64.StdEncoding.AppendEncode(append(out, `{"bytes":"`...), data), `"}`...)
	}
	out = append(out, `{"text":"`...)
	for _, c := range data {
		if c >= ' ' && c != '"' && c != '\\' {
			out = append(out, c)
		} else if at := strings.IndexByte("\"\\\n\r\t\b\f", c); at >= 0 {
			out = append(out, '\\', `"\nrtbf`[at])
		} else {
			out = fmt.Appendf(out, `\u%04x`, c)
		}
	}
	return append(out, `"}`...)
}

func (s *searcher) finishJSON() {
	f := &s.stats
	f.elapsed, f.withMatch = time.Since(s.started), min(1, s.taken)
	zeroAt := "null"
	if s.zeroAt >= 0 {
		zeroAt, f.bytesSearched = strconv.Itoa(s.zeroAt), min(f.bytesSearched, s.zeroAt)
	}
	if s.shownTo >= 0 {
		s.printed = fmt.Appendf(s.appendHead(s.printed, "end"), `,"binary_offset":%s,"stats":{"elapsed":{"secs":%d,"nanos":%d,"human":"%.6fs"},`+
			`"searches":1,"searches_with_match":%d,"bytes_searched":%d,"bytes_printed":%d,"matched_lines":%d,"matches":%d}}}`+"\n",
			zeroAt, f.elapsed/time.Second, f.elapsed%time.Second, f.elapsed.Seconds(), f.withMatch, f.bytesSearched, f.bytesPrinted, f.matchedLines, f.matches)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	all := &s.totals
	all.elapsed, all.searches, all.withMatch = all.elapsed+f.elapsed, all.searches+1, all.withMatch+f.withMatch
	all.bytesSearched, all.bytesPrinted = all.bytesSearched+f.bytesSearched, all.bytesPrinted+f.bytesPrinted
	all.matchedLines, all.matches = all.matchedLines+f.matchedLines, all.matches+f.matches
}

func appendSummary(out []byte, all *stats, elapsed time.Duration) []byte {
	duration := func(d time.Duration) string {
		return fmt.Sprintf(`{"human":"%.6fs","nanos":%d,"secs":%d}`, d.Seconds(), d%time.Second, d/time.Second)
	}
	return fmt.Appendf(out, `{"data":{"elapsed_total":%s,"stats":{"bytes_printed":%d,"bytes_searched":%d,"elapsed":%s,`+
		`"matched_lines":%d,"matches":%d,"searches":%d,"searches_with_match":%d}},"type":"summary"}`+"\n",
		duration(elapsed), all.bytesPrinted, all.bytesSearched, duration(all.elapsed), all.matchedLines, all.matches, all.searches, all.withMatch)
}
