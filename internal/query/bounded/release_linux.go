package bounded

import (
	"os"
	"syscall"
	"unsafe"
)

// releasePages gives the whole pages of a block back to the system. Their content is lost.
func releasePages(block, size uintptr) {
	page := uintptr(os.Getpagesize())
	start, end := (block+page-1)/page*page, (block+size)/page*page
	// If it fails, the memory only stays in use.
	_ = syscall.Madvise(unsafe.Slice(recast[*byte](start), end-start), syscall.MADV_DONTNEED)
}
