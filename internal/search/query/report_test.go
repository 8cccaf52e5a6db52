package query

import (
	"strings"
	"testing"
)

const sampleReport = "Pool.get hangs once the pool is closed\n" +
	"<!-- Please fill in\nevery section -->\n" +
	"### What happened?\n" +
	"It never returns, see https://example.com/blob/main/pool.py#L40 for the loop.\n" +
	"- [x] I searched the tracker\n" +
	"```python\n" +
	"close the pool first\n" +
	"  File \"/lib/pool.py\", line 40, in get\n" +
	"TimeoutError: no slot\n" +
	"```\n" +
	">>> pool.get()\n" +
	"    at Pool.get (src/pool.js:40:3)\n" +
	"### Versions\n" +
	"arch: arm64\n"

func TestAReportIsTakenApart(t *testing.T) {
	want := map[string]Part{
		"Pool.get hangs": Title, "What happened": Form, "never returns": Prose, "pool.py#L40": Link, "for the loop": Prose,
		"I searched": Form, "close the pool": Sample, "line 40, in get": Frame, "no slot": Failure, ">>> pool": Sample,
		"pool.js:40": Frame, "arm64": Form, "fill in": PartCount, "every section": PartCount,
	}
	for _, text := range []string{sampleReport, strings.ReplaceAll(sampleReport, "\n", "\r\n")} {
		for piece, part := range want {
			got := PartCount
			for _, p := range Parse(text).Report {
				if strings.Contains(p.Text, piece) {
					got = p.Part
				}
			}
			if got != part {
				t.Errorf("%q is part %d, want %d", piece, got, part)
			}
		}
	}
}

func TestOnlyProseOfSomeLengthIsAReport(t *testing.T) {
	for text, want := range map[string]bool{
		"retry middleware":  false,
		"retry\nmiddleware": false,
		"func (p *Pool) Get() (*Conn, error) {\n\tp.mu.Lock()\n\tdefer p.mu.Unlock()\n}":                             false,
		"Traceback (most recent call last):\n  File \"pool.py\", line 40, in get\n    wait()\nTimeoutError: no slot": false,
		"TypeError: x is not a function\n    at Pool.get (src/pool.js:40:3)\n    at main (src/main.js:2:1)":          false,
		"TypeError: x is not a function\nThis happens whenever I close the pool twice in a row.":                     true,
		"The pool hangs. " + strings.Repeat("It never gives a connection back. ", 8):                                 true,
		"The pool hangs with \"no slot\" shown. " + strings.Repeat("It never gives a connection back. ", 8):          false,
	} {
		if got := Parse(text).Report != nil; got != want {
			t.Errorf("%q: report %v, want %v", text, got, want)
		}
	}
}

func FuzzReport(f *testing.F) {
	f.Add(sampleReport)
	f.Fuzz(func(t *testing.T, text string) {
		report, size := Parse(text).Report, 0
		for _, p := range report {
			size += len(p.Text)
		}
		if report != nil && (report[0].Part != Title || size > 3*len(text)) {
			t.Errorf("%q gives %v", text, report)
		}
	})
}
