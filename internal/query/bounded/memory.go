package bounded

import (
	"sync/atomic"
	"unsafe"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

// SQLite's own limit on memory is one for the whole process, so reaching it would fail the trail's
// writes too. This file counts what each bounded connection allocates, by its thread's storage.

// An account is that of one connection. Only its own thread changes used.
type account struct {
	thread *libc.TLS
	used   int64
	// isCrowdedOut says that memory was refused because other connections had it.
	isCrowdedOut bool
	isBorrower   bool
	// isFrozen refuses all further memory.
	isFrozen atomic.Bool
}

// MostOpen is how many connections can be open at once.
const MostOpen = 8

var (
	accounts [MostOpen]atomic.Pointer[account]
	// open lets every other connection's allocations pass with one look.
	open atomic.Int32

	original struct {
		allocate   func(*libc.TLS, int32) uintptr
		free       func(*libc.TLS, uintptr)
		reallocate func(*libc.TLS, uintptr, int32) uintptr
		size       func(*libc.TLS, uintptr) int32
	}
	// SQLite takes an allocator only before its first use.
	isCounting = countAllocations()
)

func countAllocations() bool {
	thread := libc.NewTLS()
	defer thread.Close()
	const size = int(unsafe.Sizeof(sqlite3.Tsqlite3_mem_methods{}))
	address, arguments := thread.Alloc(size), thread.Alloc(size)
	defer thread.Free(2 * size)
	configure := func(what int32) bool {
		return sqlite3.Xsqlite3_config(thread, what, libc.VaList(arguments, address)) == sqlite3.SQLITE_OK
	}
	if !configure(sqlite3.SQLITE_CONFIG_GETMALLOC) {
		return false
	}
	methods := recast[*sqlite3.Tsqlite3_mem_methods](address)
	original.allocate, original.free = recast[func(*libc.TLS, int32) uintptr](methods.FxMalloc), recast[func(*libc.TLS, uintptr)](methods.FxFree)
	original.reallocate, original.size = recast[func(*libc.TLS, uintptr, int32) uintptr](methods.FxRealloc), recast[func(*libc.TLS, uintptr) int32](methods.FxSize)
	methods.FxMalloc, methods.FxFree, methods.FxRealloc = recast[uintptr](allocate), recast[uintptr](free), recast[uintptr](reallocate)
	return configure(sqlite3.SQLITE_CONFIG_MALLOC)
}

// recast converts between a word of C and a pointer or a top-level function, as the driver does.
func recast[To, From any](from From) To { return *(*To)(unsafe.Pointer(&from)) }

func accountOf(thread *libc.TLS) *account {
	if open.Load() == 0 {
		return nil
	}
	for i := range accounts {
		if a := accounts[i].Load(); a != nil && a.thread == thread {
			return a
		}
	}
	return nil
}

// openAccount needs the connection to hold one of the places.
func openAccount(thread *libc.TLS) *account {
	a := &account{thread: thread}
	for i := 0; !accounts[i].CompareAndSwap(nil, a); {
		i = (i + 1) % MostOpen
	}
	open.Add(1)
	return a
}

func (a *account) close() {
	for i := range accounts {
		accounts[i].CompareAndSwap(a, nil)
	}
	open.Add(-1)
	a.add(-a.used)
	a.setBorrower(false)
}

// overhead is about what the allocator adds to each block.
const overhead = 16

func allocate(thread *libc.TLS, size int32) uintptr {
	a := accountOf(thread)
	if a == nil {
		return original.allocate(thread, size)
	}
	if a.refuses(size) {
		return 0
	}
	block := original.allocate(thread, size)
	if block != 0 {
		a.add(int64(original.size(thread, block)) + overhead)
	}
	return block
}

// The allocator keeps 4 MB of freed blocks of each size. After a large plan was stored, that came to 15 MB.
const largeBlock = 256 << 10

func free(thread *libc.TLS, block uintptr) {
	size := original.size(thread, block)
	if a := accountOf(thread); a != nil {
		a.add(-int64(size) - overhead)
	}
	if size >= largeBlock {
		releasePages(block, uintptr(size))
	}
	original.free(thread, block)
}

func reallocate(thread *libc.TLS, block uintptr, size int32) uintptr {
	a := accountOf(thread)
	if a == nil {
		return original.reallocate(thread, block, size)
	}
	was := original.size(thread, block)
	if a.refuses(size - was) {
		return 0
	}
	moved := original.reallocate(thread, block, size)
	if moved != 0 {
		a.add(int64(original.size(thread, moved) - was))
	}
	return moved
}
