package git

import (
	"io"
	"os"

	"golang.org/x/sys/unix"
)

// widen lets git write a megabyte ahead of the pipe's reader, if the system allows. Else they take turns on large files.
func widen(pipe io.Reader) {
	if file, ok := pipe.(*os.File); ok {
		if raw, err := file.SyscallConn(); err == nil {
			_ = raw.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, 1<<20) })
		}
	}
}
