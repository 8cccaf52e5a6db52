package changes

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"sindexer/internal/files/gitobject"
	"sindexer/internal/files/source"
	"sindexer/internal/files/walk"
	"sindexer/internal/index/segment"
)

// maxTracked is the most files that a commit may have in the folder.
const maxTracked = 2_000_000

// comparison compares a commit's files with those of the working tree.
type comparison struct {
	*Folder
	Set
	repository *gitobject.Repository
	stage      *gitobject.Stage
	judge      *walk.Judge
	inGit      func(name string) string
}

// Since returns how the working tree differs from a commit's tree: staged, unstaged and untracked files alike.
func (f *Folder) Since(ctx context.Context, repository *gitobject.Repository, tree gitobject.ID) (*Set, error) {
	stage, err := repository.Stage()
	if err != nil {
		return nil, err
	}
	top, err := repository.Lookup(tree, f.inGit()(f.Prefix))
	if err != nil {
		return nil, err
	}
	if top.Mode != gitobject.Folder {
		top = gitobject.Entry{}
	}
	committed, err := repository.Diff(ctx, gitobject.ID{}, top.ID, maxTracked)
	if err != nil {
		return nil, err
	}
	// Git spells accents in one way, and some file systems in another.
	current := map[string]*segment.File{}
	for _, file := range f.Files {
		if strings.HasPrefix(file.Path, f.Prefix) {
			current[norm.NFC.String(file.Path)] = file
		}
	}
	c := comparison{Folder: f, repository: repository, stage: stage, inGit: f.inGit(), judge: walk.NewJudge(f.Reader.Root)}
	foreign := map[string]bool{} // the submodules and symlinks, whose files git does not track here
	for _, old := range committed {
		name := f.Prefix + old.Path
		file := current[norm.NFC.String(name)]
		delete(current, norm.NFC.String(name))
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case old.New.Mode != gitobject.File:
			foreign[name] = true
			c.compareLink(name, old.New)
		case file != nil:
			err = c.compareListed(old.New.ID, file)
		default:
			err = c.compareUnlisted(old.New.ID, name)
		}
		if err != nil {
			return nil, err
		}
	}
	for _, file := range f.Below(path.Clean(f.Prefix)) {
		if current[norm.NFC.String(file.Path)] != nil && ctx.Err() == nil && c.isNew(file.Path, foreign) {
			if err := c.compareListed(gitobject.ID{}, file); err != nil {
				return nil, err
			}
		}
	}
	c.pairRenames()
	return c.finish(ctx)
}

// isNew reports whether git would show an indexed file that the commit lacks.
func (c *comparison) isNew(name string, foreign map[string]bool) bool {
	if !c.stage.Staged(c.inGit(name)).IsZero() {
		return true
	}
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if !foreign[dir] && !c.stage.Staged(c.inGit(dir)).IsZero() { // a submodule that is newer than the commit
			foreign[dir] = true
			c.compareLink(dir, gitobject.Entry{Mode: gitobject.Submodule})
		}
		if foreign[dir] {
			return false
		}
	}
	return !c.judge.GitIgnores(name)
}

// compareLink goes by what is staged for a symlink or submodule.
func (c *comparison) compareLink(name string, old gitobject.Entry) {
	if !c.judge.Admits(name) {
		return
	}
	if old.Mode == gitobject.Submodule {
		c.Omit(Submodules, name)
	}
	if staged := c.stage.Staged(c.inGit(name)); staged != old.ID && !c.stage.IsSparse(c.inGit(name)) {
		c.name(fileBetween(name, !old.ID.IsZero(), !staged.IsZero()), "")
	}
}

func fileBetween(name string, was, is bool) *File {
	var f File
	if was {
		f.Old.Path = name
	}
	if is {
		f.New.Path = name
	}
	return &f
}

// compareUnlisted deals with a committed file that the index lacks: one that is deleted, or left out.
func (c *comparison) compareUnlisted(old gitobject.ID, name string) error {
	if c.stage.Current(c.inGit(name), 0) == old {
		return nil
	}
	_, _, _, err := walk.Stat(c.Reader.Root, name)
	gone := errors.Is(err, fs.ErrNotExist)
	if staged := c.stage.Staged(c.inGit(name)); gone && c.stage.IsSparse(c.inGit(name)) && (staged == old || staged.IsZero()) {
		return nil
	}
	if raw, err := c.readRaw(name); !gone && err == nil && c.hashesTo(raw, old) {
		return nil
	}
	switch {
	case !c.judge.Admits(name):
		c.Withheld++
	case gone:
		return c.compare(fileBetween(name, true, false), old, nil)
	default:
		c.name(fileBetween(name, true, true), Unreadable)
	}
	return nil
}

func (c *comparison) readRaw(name string) ([]byte, error) {
	return walk.ReadFile(c.Reader.Root, name, c.Reader.FollowSymlinks, nil, gitobject.MaxObjectSize)
}

// hashesTo reports whether a file is a blob, as it is or as git's conversion of line ends would make it.
func (c *comparison) hashesTo(raw []byte, id gitobject.ID) bool {
	return c.repository.BlobID(raw) == id || bytes.Contains(raw, []byte("\r\n")) && c.repository.BlobID(withoutReturns(raw)) == id
}

func withoutReturns(raw []byte) []byte { return bytes.ReplaceAll(raw, []byte("\r\n"), []byte("\n")) }

// compareListed deals with an indexed file, which is new if old is zero.
func (c *comparison) compareListed(old gitobject.ID, file *segment.File) error {
	isOld, f := !old.IsZero(), fileBetween(file.Path, !old.IsZero(), true)
	if isOld && c.stage.Current(c.inGit(file.Path), file.Stamp) == old {
		return nil
	}
	if !isOld && (file.Skip == source.Binary || file.Extracted) {
		c.name(f, "")
		return nil
	}
	raw, err := c.readRaw(file.Path)
	isPlain := err == nil && file.Skip == "" && !file.Extracted
	switch {
	case isOld && (err == nil && c.hashesTo(raw, old) || !isPlain && c.isPointedTo(file.Path, old)):
	case file.Skip == walk.Secret:
		c.Withheld++
	case file.Skip == source.Binary || file.Extracted:
		c.name(f, "")
	case errors.Is(err, walk.ErrTooLarge) || file.Skip == walk.TooLarge:
		c.name(f, TooLarge)
	case !isPlain:
		c.name(f, Unreadable)
	default:
		if source.Hash(raw) != file.Hash {
			c.Texts.Stale = append(c.Texts.Stale, file.Path)
		}
		return c.compare(f, old, raw)
	}
	return nil
}

// compare adds a file, given its committed blob and its bytes now, unless only their encodings differ.
func (c *comparison) compare(f *File, old gitobject.ID, raw []byte) (err error) {
	var blob []byte
	if !old.IsZero() {
		blob, err = c.repository.Blob(old, max(c.Reader.MaxFileSize, int64(2*len(raw))))
	}
	switch {
	case errors.Is(err, gitobject.ErrMissing):
		c.name(f, NotFetched)
	case errors.Is(err, gitobject.ErrTooLarge):
		c.name(f, TooLarge)
	case err != nil:
		return err
	case bytes.HasPrefix(blob, []byte(pointerStart)):
		if !c.isPointedTo(f.Old.Path, old) {
			c.name(f, "")
		}
	default:
		sameBytes := bytes.Equal(withoutReturns(blob), withoutReturns(raw))
		before, after := source.Decode(f.Path(), blob), source.Decode(f.Path(), raw)
		// Texts that are equal once their secrets are masked may still differ in those.
		same := sameBytes || bytes.Equal(before.Bytes, after.Bytes) && before.Skip == "" && !bytes.Contains(before.Bytes, []byte("****"))
		if !same || f.Old.Path != f.New.Path {
			c.add(f, before, after)
		}
	}
	return nil
}

// pointerStart starts the blob that stands for a file in Git LFS.
const pointerStart = "version https://git-lfs.github.com/spec/"

// isPointedTo reports whether a blob is the LFS pointer of a file's present content.
func (c *comparison) isPointedTo(name string, blob gitobject.ID) bool {
	const longestPointer = 1024
	pointer, err := c.repository.Blob(blob, longestPointer)
	if err != nil || !bytes.HasPrefix(pointer, []byte(pointerStart)) {
		return false
	}
	file, err := walk.Open(c.Reader.Root, name, c.Reader.FollowSymlinks)
	if err != nil {
		return false
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return err == nil && slices.Contains(strings.Split(string(pointer), "\n"), fmt.Sprintf("oid sha256:%x", hash.Sum(nil)))
}
