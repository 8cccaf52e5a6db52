package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/gob"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"sindexer/bm25"
	"sindexer/internal/files/gitobject"
	"sindexer/internal/files/source"
	"sindexer/internal/index/live"
	"sindexer/internal/index/segment"
	"sindexer/internal/parse"
	"sindexer/internal/search/history"
	"sindexer/internal/search/rank"
	"sindexer/storage"
)

// versions is one index of every version that a repository's files have in some commits. With the other versions
// marked as deleted it ranks exactly as the index of one commit does, and it takes a fraction of the time to build.
type versions struct {
	// Segments names the stored segments, and Texts for each the file with the text of its files.
	Segments, Texts []string
	// Files lists, for each commit and segment, the files of that commit.
	Files map[string]map[int][]uint32
	// Logs lists, for each commit, its history as places in Commits.
	Logs    map[string][]int
	Commits []history.Commit

	segments []*segment.Segment
	texts    []*storage.File
}

// version is the content of a file in a commit.
type version struct{ path, blob string }

// openVersions opens the index that is kept in a folder, and first builds it if need be.
func openVersions(ctx context.Context, folder, gitDir string, commits []string) (*versions, error) {
	v, store, list := new(versions), storage.NewStore(folder), filepath.Join(folder, "versions")
	if _, err := os.Stat(list); err != nil {
		if err := buildVersions(ctx, store, list, gitDir, commits); err != nil {
			return nil, err
		}
	}
	data, err := os.ReadFile(list)
	if err != nil {
		return nil, err
	}
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(v); err != nil {
		return nil, err
	}
	for i, name := range v.Segments {
		file, err := store.OpenFile(name)
		if err != nil {
			return nil, err
		}
		opened, err := segment.Open(file)
		if err != nil {
			return nil, err
		}
		texts, err := store.OpenFile(v.Texts[i])
		if err != nil {
			return nil, err
		}
		v.segments, v.texts = append(v.segments, opened), append(v.texts, texts)
	}
	return v, nil
}

// requestAt returns a search of one commit, without its query.
func (v *versions) requestAt(commit string, withHistory bool) rank.Request {
	set := &segment.Set{Segments: v.segments, Corpus: new(bm25.Corpus)}
	for i, s := range v.segments {
		files := v.Files[commit][i]
		set.Deleted = append(set.Deleted, roaring.Flip(roaring.BitmapOf(files...), 0, uint64(len(s.Files))))
		set.Corpus.Add(s.Index, set.Deleted[i], len(files))
	}
	request := rank.Request{Set: set, Allows: func(bm25.Address) bool { return true }}
	request.Text = func(at bm25.Address) []byte {
		span, start := set.Chunk(at).Span, set.File(at).Stamp
		return v.texts[at.Segment].Sections()[0].Bytes(int(start)+int(span.Start), int(span.End-span.Start))
	}
	if withHistory {
		var commits []history.Commit
		for _, place := range v.Logs[commit] {
			commits = append(commits, v.Commits[place])
		}
		request.History = history.NewLog(commits)
	}
	return request
}

func (v *versions) readLogs(ctx context.Context, gitDir string, commits []string) error {
	repository, err := gitobject.OpenBare(gitDir)
	if err != nil {
		return err
	}
	defer repository.Close()
	v.Logs = map[string][]int{}
	places := map[string]int{}
	for _, commit := range slices.Compact(slices.Sorted(slices.Values(commits))) {
		head, err := repository.Resolve(commit)
		if err != nil {
			return err
		}
		log, err := history.Read(ctx, repository, head, "", v.Commits)
		if err != nil {
			return err
		}
		for _, c := range log {
			if _, known := places[c.ID]; !known {
				places[c.ID], v.Commits = len(v.Commits), append(v.Commits, c)
			}
			v.Logs[commit] = append(v.Logs[commit], places[c.ID])
		}
	}
	return nil
}

// versionsIn returns the regular files of some commits, each with the commits that have it.
func versionsIn(gitDir string, commits []string) (map[version][]string, error) {
	holders := map[version][]string{}
	for _, commit := range slices.Compact(slices.Sorted(slices.Values(commits))) {
		listing, err := exec.Command("git", "--git-dir", gitDir, "ls-tree", "-rz", commit).Output()
		if err != nil {
			return nil, fmt.Errorf("list %s in %s: %w", commit, gitDir, err)
		}
		for entry := range strings.SplitSeq(string(listing), "\x00") {
			if about, path, _ := strings.Cut(entry, "\t"); strings.HasPrefix(about, "100") {
				file := version{path, strings.Fields(about)[2]}
				holders[file] = append(holders[file], commit)
			}
		}
	}
	return holders, nil
}

// eachBlob calls use with the bytes of each file that the clone has.
func eachBlob(gitDir string, files []version, use func(version, []byte) error) error {
	var wanted strings.Builder
	for _, file := range files {
		wanted.WriteString(file.blob + "\n")
	}
	git := exec.Command("git", "--git-dir", gitDir, "cat-file", "--batch")
	git.Stdin = strings.NewReader(wanted.String())
	output, err := git.StdoutPipe()
	if err != nil {
		return err
	}
	if err := git.Start(); err != nil {
		return err
	}
	blobs := bufio.NewReader(output)
	for _, file := range files {
		header, err := blobs.ReadString('\n')
		if err != nil {
			return err
		}
		size, err := strconv.Atoi(strings.TrimSpace(header[strings.LastIndexByte(header, ' '):]))
		if err != nil { // it says "missing"
			continue
		}
		data := make([]byte, size+1)
		if _, err := io.ReadFull(blobs, data); err != nil {
			return err
		}
		if err := use(file, data[:size]); err != nil {
			return err
		}
	}
	return git.Wait()
}

func buildVersions(ctx context.Context, store *storage.Store, list, gitDir string, commits []string) error {
	holders, err := versionsIn(gitDir, commits)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(list), 0o700); err != nil {
		return err
	}
	v := versions{Files: map[string]map[int][]uint32{}}
	for _, commit := range commits {
		v.Files[commit] = map[int][]uint32{}
	}
	parser, builder, texts := parse.NewParser(parse.Options{}), segment.NewBuilder(), []byte(nil)
	flush := func() error {
		indexed, err := store.WriteFile(builder.Encode(), false)
		if err != nil {
			return err
		}
		defer indexed.Release()
		kept, err := store.WriteFile(storage.Content{{texts}}, false)
		if err != nil {
			return err
		}
		defer kept.Release()
		v.Segments, v.Texts, texts = append(v.Segments, indexed.Name()), append(v.Texts, kept.Name()), texts[:0]
		builder.Reset()
		return nil
	}
	byPath := func(a, b version) int { return strings.Compare(a.path+"\x00"+a.blob, b.path+"\x00"+b.blob) }
	err = eachBlob(gitDir, slices.SortedFunc(maps.Keys(holders), byPath), func(file version, data []byte) error {
		if len(data) > live.DefaultMaxFileSize {
			return nil
		}
		text := source.Decode(file.path, data)
		described, parsed := live.Describe(parser, file.path, text)
		if len(parsed.Chunks) == 0 {
			return nil
		}
		if !builder.HasRoom(len(parsed.Chunks)) {
			if err := flush(); err != nil {
				return err
			}
		}
		for _, commit := range holders[file] {
			v.Files[commit][len(v.Segments)] = append(v.Files[commit][len(v.Segments)], uint32(builder.Files()))
		}
		described.Stamp, texts = uint64(len(texts)), append(texts, text.Bytes...) // the stamp says where its text is
		builder.Add(described, text.Bytes, parsed)
		return nil
	})
	if err != nil {
		return err
	}
	if err := flush(); err != nil {
		return err
	}
	if err := v.readLogs(ctx, gitDir, commits); err != nil {
		return err
	}
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(v); err != nil {
		return err
	}
	return os.WriteFile(list, encoded.Bytes(), 0o600)
}
