package walk

import (
	"errors"
	"io"
	"io/fs"
	"testing"
)

func TestReadFile(t *testing.T) {
	tr := setUp(t, "in/a/five=12345", "in/empty", "outside=x")
	root := tr.path("in")
	for _, c := range []struct {
		rel   string
		limit int64
		want  string
		err   error
	}{
		{"a/five", 0, "12345", nil},
		{"a/five", 5, "12345", nil},
		{"a/five", 4, "", ErrTooLarge},
		{"empty", 0, "", nil},
		{"missing", 0, "", fs.ErrNotExist},
		{"a", 0, "", errNotRegular},
		{"../outside", 0, "", errOutsideRoot},
		{tr.path("outside"), 0, "", errOutsideRoot},
	} {
		for _, buf := range [][]byte{nil, []byte("ab"), make([]byte, 100)} {
			if got, err := ReadFile(root, c.rel, false, buf, c.limit); string(got) != c.want || !errors.Is(err, c.err) {
				t.Errorf("ReadFile(%s, limit %d) = %q, %v", c.rel, c.limit, got, err)
			}
		}
	}
}

func TestOpen(t *testing.T) {
	tr := setUp(t, "a/b=text")
	file, err := Open(tr.root, "a/b", false)
	tr.check(err)
	defer file.Close()
	if got, err := io.ReadAll(file); string(got) != "text" || err != nil {
		t.Errorf("read %q, %v", got, err)
	}
	if _, err := Open(tr.path("a"), "../a/b", false); !errors.Is(err, errOutsideRoot) {
		t.Errorf("a path through the parent gave %v", err)
	}
}
