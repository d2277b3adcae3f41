//go:build !linux

package bounded

// releasePages leaves the block to the allocator, since the standard library has madvise only for Linux.
func releasePages(_, _ uintptr) {}
