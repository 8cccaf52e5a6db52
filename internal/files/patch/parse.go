// Package patch reads unified diffs, git's and plain ones, and applies them to text in memory.
//
// A diff that has passed through a chat or a mail has often lost the space of an empty line, gained carriage returns,
// or been cut short. So the counts in a hunk's header only tell its lines from the next file's header.
package patch

import (
	"cmp"
	"errors"
	"strconv"
	"strings"

	"sindexer/internal/lazy"
)

// File is the part of a diff about one file.
type File struct {
	// Old and New are its paths as written, with any prefix such as "a/". One is empty if it was added or deleted.
	Old, New string
	// Exact says that the paths have no prefix, as in the header of a rename.
	Exact bool
	// Copied says that Old stays.
	Copied bool
	// Opaque says that the diff does not give its text: it is binary, a symlink or a submodule.
	Opaque bool
	Hunks  []Hunk
}

// Hunk is a run of lines.
type Hunk struct {
	// OldStart and NewStart count the lines before it.
	OldStart, NewStart int
	// Lines start with ' ', '-' or '+', and have no line end.
	Lines []string
}

var (
	hunkHeader = lazy.Regexp(`^@@ -(\d{1,9})(?:,(\d{1,9}))? \+(\d{1,9})(?:,(\d{1,9}))? @@`)
	colour     = lazy.Regexp("\x1b\\[[0-9;]*m")
	// A name ends at a tab, or at the spaces that a terminal has made of the tab before a date.
	nameEnd = lazy.Regexp(`(\t| +\d{4}-\d\d-\d\d \d\d:).*`)
)

// Parse returns the files of a diff, and passes over any text around them.
func Parse(text string) ([]File, error) {
	text = strings.TrimPrefix(text, "\uFEFF")
	if strings.Contains(text, "\x1b[1m") { // git's headers are bold
		text = colour().ReplaceAllString(text, "")
	}
	lines := strings.Split(strings.TrimRight(text, "\r\n"), "\n")
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], "\r")
	}
	var files []File
	inGitHeader := false
	for len(lines) > 0 {
		line, taken := lines[0], 1
		switch {
		case strings.HasPrefix(line, "diff --cc "), strings.HasPrefix(line, "diff --combined "):
			return nil, errors.New("this is the combined diff of a merge; give the diff against one parent")
		case strings.HasPrefix(line, "diff --git "):
			files, inGitHeader = append(files, namedByGit(line[len("diff --git "):])), true
		case startsFile(lines):
			if !inGitHeader {
				files = append(files, File{})
			}
			if f := &files[len(files)-1]; !f.Exact {
				f.Old, f.New = nameIn(line[4:]), nameIn(lines[1][4:])
			}
			inGitHeader, taken = false, 2
		case strings.HasPrefix(line, "@@") && len(files) > 0:
			var h Hunk
			h, taken = parseHunk(lines)
			files[len(files)-1].Hunks, inGitHeader = append(files[len(files)-1].Hunks, h), false
		case inGitHeader:
			files[len(files)-1].readHeader(line)
		}
		lines = lines[taken:]
	}
	if len(files) == 0 && strings.TrimSpace(text) != "" {
		return nil, errors.New(`the text is no unified diff: it has no "diff --git" line, and no "---" and "+++" lines`)
	}
	return files, nil
}

func startsFile(lines []string) bool {
	return len(lines) > 1 && strings.HasPrefix(lines[0], "--- ") && strings.HasPrefix(lines[1], "+++ ")
}

func nameIn(field string) string {
	name := nameEnd().ReplaceAllString(field, "")
	if name == "/dev/null" {
		return ""
	}
	if unquoted, err := strconv.Unquote(name); err == nil && name[0] == '"' {
		return unquoted
	}
	return name
}

// namedByGit splits two names in the middle. Unless they are equally long, later lines of the header give them again.
func namedByGit(names string) File {
	return File{Old: nameIn(names[:len(names)/2]), New: nameIn(strings.TrimPrefix(names[len(names)/2:], " "))}
}

func (f *File) readHeader(line string) {
	first, rest, _ := strings.Cut(line, " ")
	second, rest, _ := strings.Cut(rest, " ")
	switch first + " " + second {
	case "rename from", "copy from":
		f.Old, f.Exact, f.Copied = nameIn(rest), true, first == "copy"
	case "rename to", "copy to":
		f.New = nameIn(rest)
	case "new file":
		f.Old = ""
	case "deleted file":
		f.New = ""
	case "Binary files", "GIT binary":
		f.Opaque = true
	}
	if mode := strings.TrimPrefix(rest, "mode "); mode == "120000" || mode == "160000" {
		f.Opaque = true
	}
}

// parseHunk reads the hunk whose header is the first line, and returns how many lines it took.
func parseHunk(lines []string) (h Hunk, taken int) {
	var oldLeft, newLeft int
	if fields := hunkHeader().FindStringSubmatch(lines[0]); fields != nil {
		number := func(i int) int { n, _ := strconv.Atoi(cmp.Or(fields[i], "1")); return n }
		oldLeft, newLeft = number(2), number(4)
		h.OldStart, h.NewStart = max(number(1)-min(oldLeft, 1), 0), max(number(3)-min(newLeft, 1), 0)
	}
	counted, sure := oldLeft+newLeft > 0, 0
	for taken = 1; taken < len(lines); taken++ {
		line := cmp.Or(lines[taken], " ")
		beyond := oldLeft <= 0 && newLeft <= 0
		nextFile := startsFile(lines[taken:]) && (beyond || taken+2 < len(lines) && strings.HasPrefix(lines[taken+2], "@@") && (oldLeft != 1 || newLeft != 1))
		// After the last hunk of a mail come an empty line or the mark of a signature.
		if nextFile || strings.IndexByte(` +-\`, line[0]) < 0 || counted && beyond && (lines[taken] == "" || strings.TrimSpace(line) == "--") {
			break
		}
		if line[0] == '\\' {
			continue
		}
		if h.Lines = append(h.Lines, line); lines[taken] != "" || !beyond {
			sure = len(h.Lines)
		}
		if line[0] != '+' {
			oldLeft--
		}
		if line[0] != '-' {
			newLeft--
		}
	}
	h.Lines = h.Lines[:sure]
	return h, taken
}
