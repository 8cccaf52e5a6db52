package setup

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"sindexer/internal/files/realpath"
)

// Change is the new text for one file.
type Change struct {
	Path string
	// mark is the file's byte order mark, if it has one; before and after are the text that follows.
	mark, before, after string
	// mode is for a file that does not exist yet.
	mode fs.FileMode
}

// readIfExists returns a file's byte order mark and its text, which are empty if there is no file.
func readIfExists(path string) (mark, text string, err error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", "", nil
	}
	text = strings.TrimPrefix(string(data), "\ufeff")
	return string(data[:len(data)-len(text)]), text, err
}

// appendChange adds what edit does to a file, if anything, after what earlier edits do to it.
func appendChange(changes []Change, path string, project bool, edit func(string) (string, error)) (_ []Change, err error) {
	if i := slices.IndexFunc(changes, func(c Change) bool { return c.Path == path }); i >= 0 {
		if changes[i].after, err = edit(changes[i].after); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		return changes, nil
	}
	c := Change{Path: path, mode: 0o600} // a user's file may come to hold keys
	if c.mark, c.before, err = readIfExists(path); err != nil {
		return nil, err
	}
	if c.after, err = edit(c.before); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if c.after == c.before {
		return changes, nil
	}
	if project {
		c.mode = 0o644
		err = checkInProject(path)
	}
	return append(changes, c), err
}

// checkInProject keeps a link in a cloned repository from steering a write to the user's own files.
func checkInProject(path string) error {
	file, err := os.OpenInRoot(".", path)
	if err == nil {
		return file.Close()
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return fmt.Errorf("%w; setup follows no link out of the project", err)
}

// Diff shows the lines that change. Entries may hold keys, so it gives no context and hides what looks like one.
func (c Change) Diff() []string {
	if filepath.Base(c.Path) == skillFile && c.after == "" {
		return []string{"- (the skill)"}
	} else if filepath.Base(c.Path) == skillFile {
		return []string{"+ (the skill)"}
	}
	before, after := slices.Collect(strings.Lines(c.before)), slices.Collect(strings.Lines(c.after))
	for len(before) > 0 && len(after) > 0 && before[0] == after[0] {
		before, after = before[1:], after[1:]
	}
	for len(before) > 0 && len(after) > 0 && before[len(before)-1] == after[len(after)-1] {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	secret := regexp.MustCompile(`(?i)((?:key|token|secret|password|authorization)\w*["']?\s*[:=]\s*)("(?:[^"\\]|\\.)*"|'[^']*')`)
	reference := regexp.MustCompile(`"\$\{\w+\}"$`)
	hide := func(pair string) string {
		if reference.MatchString(pair) { // hidden, it would look as if the key had been written
			return pair
		}
		return secret.ReplaceAllString(pair, `$1"***"`)
	}
	var diff []string
	// Edits in several places have the user's own lines between them, which both sides hold.
	show := func(sign string, lines, others []string) {
		unmatched := map[string]int{}
		for _, line := range others {
			unmatched[line]++
		}
		for _, line := range lines {
			if unmatched[line]--; unmatched[line] < 0 {
				diff = append(diff, strings.TrimRight(sign+secret.ReplaceAllStringFunc(line, hide), " \r\n"))
			}
		}
	}
	show("- ", before, after)
	show("+ ", after, before)
	return diff
}

// Apply replaces the file in one step, keeping its permissions and any link to it. It deletes a file that is left
// with nothing in it.
func (c Change) Apply() error {
	if _, now, err := readIfExists(c.Path); err != nil || now != c.before {
		return errors.Join(err, fmt.Errorf("%s changed meanwhile; try again", c.Path))
	}
	if err := os.MkdirAll(filepath.Dir(c.Path), 0o755); err != nil {
		return err
	}
	// This makes a missing file, also at the end of a link, and refuses one that is read-only.
	file, err := os.OpenFile(c.Path, os.O_WRONLY|os.O_CREATE, c.mode)
	if err != nil {
		return err
	}
	info, err := file.Stat()
	target, linkErr := realpath.Of(c.Path)
	if err := errors.Join(err, linkErr, file.Close()); err != nil {
		return err
	}
	if own, err := os.Lstat(c.Path); err == nil && own.Mode().IsRegular() && slices.Contains([]string{"", "{}\n"}, c.after) {
		return removeFile(c.Path)
	}
	return replaceFile(target, c.mark+c.after, info.Mode().Perm())
}

// removeFile also removes the skill's folder, and a project's folders such as .cursor, if the file was all that they held.
func removeFile(path string) error {
	err := os.Remove(path)
	for dir := filepath.Dir(path); dir != "." && (!filepath.IsAbs(dir) || filepath.Base(dir) == serverName); dir = filepath.Dir(dir) {
		if info, statErr := os.Lstat(dir); statErr != nil || !info.IsDir() || os.Remove(dir) != nil { // it fails unless it is empty
			break
		}
	}
	return err
}

func replaceFile(path, text string, mode fs.FileMode) error {
	file, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.WriteString(text)
	if err := errors.Join(err, file.Chmod(mode), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
