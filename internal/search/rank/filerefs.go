package rank

import (
	"path"
	"slices"
	"strconv"
	"strings"
)

const maxFileRefs = 32

// fileRef is a file that the query names, as stack traces and compilers' messages do.
type fileRef struct {
	path string
	line int // or 0
	// weight falls with a frame's distance from the fault.
	weight float64
}

func isPathByte(c byte) bool {
	return c|0x20-'a' < 26 || c-'0' < 10 || c >= 0x80 || strings.IndexByte(`_-./\@+`, c) >= 0
}

// fileRefsIn returns whatever in text looks like a file's name, the frame of a fault first.
func fileRefsIn(text string) (fileRefs []fileRef) {
	for at := 0; at < len(text); at++ {
		start := at
		for at < len(text) && isPathByte(text[at]) {
			at++
		}
		file := strings.ReplaceAll(strings.TrimRight(text[start:at], "."), `\`, "/")
		if extension := path.Ext(file); len(extension) > 1 && extension[1]-'a' < 26 {
			fileRefs = append(fileRefs, fileRef{path: file, line: lineAfter(text[at:])})
		}
	}
	if strings.Contains(text, "most recent call last") {
		slices.Reverse(fileRefs)
	}
	if slices.ContainsFunc(fileRefs, func(p fileRef) bool { return p.line > 0 }) {
		fileRefs = slices.DeleteFunc(fileRefs, func(p fileRef) bool { return p.line == 0 })
	}
	fileRefs = fileRefs[:min(len(fileRefs), maxFileRefs)]
	for i := range fileRefs {
		fileRefs[i].weight = 2 / float64(i+2)
	}
	return fileRefs
}

// lineAfter reads the line number that follows a file's name in the common forms.
func lineAfter(text string) int {
	for _, separator := range [...]string{":line ", ":", `", line `, " on line ", "(", "#L"} {
		if rest, ok := strings.CutPrefix(text, separator); ok {
			line, _ := strconv.Atoi(rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789"))])
			return line
		}
	}
	return 0
}

// fit says how surely the reference is a file of the index: 0 unless their names agree, and more if their folders do.
func (p *fileRef) fit(file string) float64 {
	endsWith := func(long, short string) bool {
		rest, ok := strings.CutSuffix(long, short)
		return ok && (rest == "" || rest[len(rest)-1] == '/')
	}
	folder, name := path.Split(file)
	switch {
	case !endsWith(p.path, name):
		return 0
	case endsWith(p.path, file), endsWith(file, p.path):
		return p.weight
	case endsWith(path.Dir(p.path), path.Base(folder)):
		return 0.7 * p.weight
	}
	return 0.2 * p.weight
}
