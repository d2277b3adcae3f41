//go:build linux

package operating

import (
	"errors"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// programEnv hands mcpctl to the test's second run, and so marks that run.
const programEnv = "OPERATING_TEST_MCPCTL"

// A limit on file sizes would not do, since giving up the reserve makes no room under one.
// The test runs itself again in a mount namespace of its own, where it can have a small disk.
func TestAnAgentCanBeStoppedOnAFullDisk(t *testing.T) {
	t.Parallel()
	if program := os.Getenv(programEnv); program != "" {
		t.Run("while a server runs", func(t *testing.T) { stopOnAFullDisk(t, program, true) })
		t.Run("while none does", func(t *testing.T) { stopOnAFullDisk(t, program, false) })
		return
	}
	again := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
	again.Env = append(os.Environ(), programEnv+"="+kit.Binary(t))
	again.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNS,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	out, err := again.CombinedOutput()
	if _, ran := errors.AsType[*exec.ExitError](err); err != nil && !ran {
		t.Skipf("this system gives no user namespace: %v", err)
	} else if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	kit.Contains(t, string(out), "--- PASS: "+t.Name()+"/while_a_server_runs")
}

// fill takes every free byte of the disk that has this file.
func fill(t *testing.T, path string) {
	t.Helper()
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	kit.Check(t, err)
	defer file.Close()
	if _, err := file.Write(make([]byte, 16<<20)); !errors.Is(err, syscall.ENOSPC) {
		t.Fatalf("the disk is not full: %v", err)
	}
}

func stopOnAFullDisk(t *testing.T, program string, serving bool) {
	disk := t.TempDir()
	kit.Check(t, syscall.Mount("tmpfs", disk, "tmpfs", 0, "size=8m"))
	t.Cleanup(func() { kit.Check(t, syscall.Unmount(disk, syscall.MNT_DETACH)) })
	store := kit.NewStore(t, kit.StoreConfig{})
	home := store.Home(t)
	home.Program, home.Flags = program, append(home.Flags, "--data", disk)
	server := home.Serve(t)
	const rights = "inventory.write,inventory.read,orders.read"
	revoked, paused := newKey(t, home, "revoked", "--rights", rights), newKey(t, home, "paused", "--rights", rights)
	if !serving {
		server.Stop(t).Want(t, 0)
	}

	filler := filepath.Join(disk, "filler")
	for _, command := range [][]string{{"keys", "revoke", "revoked"}, {"keys", "pause", "paused"}} {
		fill(t, filler)
		if serving {
			server.As(paused).Call(t, restock, `{"variant_id":1,"adjust":1}`).Refused(t, "trail cannot be written")
		}
		manage(t, home, command...).Want(t, 0)
	}
	if serving {
		server.As(revoked).Post(t, kit.ToolCall(1, "get_order", `{"id":1}`)).Want(t, http.StatusUnauthorized)
	}

	kit.Check(t, os.Remove(filler))
	if !serving {
		server = home.Serve(t)
	}
	server.As(revoked).Post(t, kit.ToolCall(1, "get_order", `{"id":1}`)).Want(t, http.StatusUnauthorized)
	server.As(paused).Call(t, restock, `{"variant_id":1,"adjust":1}`).Refused(t, "paused")
	kit.Equal(t, "writes at the store", store.Writes(), 0)
	manage(t, home, "audit", "verify").Want(t, 0)
}
