//go:build linux

package testkit

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"
	"unsafe"
)

// PeakMemory returns the most bytes that the process has had resident.
func (p *Process) PeakMemory(t testing.TB) int64 {
	t.Helper()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.cmd.Process.Pid))
	Check(t, err)
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	var kib int64
	_, err = fmt.Sscan(peak, &kib)
	Check(t, err)
	return kib << 10
}

// LimitFileSize fails the process's writes past this offset of any file, as a
// full disk would, until lift is called.
func (p *Process) LimitFileSize(t testing.TB, size int64) (lift func()) {
	t.Helper()
	prlimit := func(set, get *syscall.Rlimit) {
		_, _, errno := syscall.RawSyscall6(syscall.SYS_PRLIMIT64, uintptr(p.cmd.Process.Pid), syscall.RLIMIT_FSIZE,
			uintptr(unsafe.Pointer(set)), uintptr(unsafe.Pointer(get)), 0, 0)
		if errno != 0 {
			t.Fatalf("prlimit: %v", errno)
		}
	}
	var before syscall.Rlimit
	prlimit(nil, &before)
	prlimit(&syscall.Rlimit{Cur: uint64(size), Max: before.Max}, nil)
	return func() { prlimit(&before, nil) }
}
