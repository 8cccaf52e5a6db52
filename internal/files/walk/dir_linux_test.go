package walk

import (
	"errors"
	"testing"

	"golang.org/x/sys/unix"
)

func TestAFolderThatHasBecomeALinkLeadsNowhere(t *testing.T) {
	if _, err := unix.Openat2(unix.AT_FDCWD, "", &unix.OpenHow{}); !errors.Is(err, unix.ENOENT) {
		t.Skip("no openat2:", err)
	}
	tr := setUp(t, "outside/file=private", "root/a")
	tr.link("root/sub>../outside")
	if got, err := ReadFile(tr.path("root"), "sub/file", false, nil, 0); !errors.Is(err, unix.ELOOP) {
		t.Errorf("read %q, %v", got, err)
	}
	if got, err := ReadFile(tr.path("root"), "sub/file", true, nil, 0); string(got) != "private" {
		t.Errorf("following read %q, %v", got, err)
	}
}
