package mcp_test

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/pgtest"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

const withToken = "GOCOMMERCE_ADMIN_TOKEN=" + adminToken

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	testkit.Check(t, err)
	return string(text)
}

// build compiles the program in dir with goMod, and the stand-in for the engine.
func build(t *testing.T, dir, goMod string) string {
	t.Helper()
	standIn, err := filepath.Abs("testdata/gocommerce")
	testkit.Check(t, err)
	return compile(t, dir, goMod+fmt.Sprintf("\nreplace github.com/itswadesh/gocommerce => %q\n", standIn))
}

// compile builds the program in dir with goMod as it is.
func compile(t *testing.T, dir, goMod string) string {
	t.Helper()
	out := t.TempDir()
	// Without a version, go would ask the network for the replaced engine's latest.
	engine := regexp.MustCompile(`(?m)^replace (\S+/gocommerce) `).FindStringSubmatch(goMod)[1]
	goMod += "require " + engine + " v0.0.0\n"
	testkit.Check(t, os.WriteFile(filepath.Join(out, "go.mod"), []byte(goMod), 0o600))
	testkit.Check(t, os.WriteFile(filepath.Join(out, "go.sum"), []byte(read(t, "standin.sum")), 0o600))
	cmd := exec.CommandContext(t.Context(), "go", "build", "-mod=mod", "-modfile", filepath.Join(out, "go.mod"), "-o", filepath.Join(out, "shop"), ".")
	cmd.Dir = dir
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return filepath.Join(out, "shop")
}

// buildOutside builds testdata/upstream beside a clone, as the migration page says to.
func buildOutside(t *testing.T) string {
	t.Helper()
	lines := regexp.MustCompile(`(?m)^replace .*$`).FindAllString(read(t, "../../docs/embedding.md"), -1)
	testkit.Equal(t, "documented replace lines", len(lines), 2)
	checkout, err := filepath.Abs("../..")
	testkit.Check(t, err)
	dir := filepath.Join(t.TempDir(), "shop")
	testkit.Check(t, os.CopyFS(dir, os.DirFS("testdata/upstream")))
	testkit.Check(t, os.Symlink(checkout, filepath.Join(dir, "..", "gocommerce-mcp")))
	goMod := "module example.com/shop\ngo 1.26\n" + strings.Join(lines, "\n")
	testkit.Check(t, os.WriteFile(filepath.Join(dir, "go.mod"), []byte(goMod), 0o600))
	return build(t, dir, goMod)
}

func command(t *testing.T, program string, env ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program)
	cmd.Env = env
	return cmd
}

// converse sends one message, and returns the answer of a program that exits with 0.
func converse(t *testing.T, cmd *exec.Cmd, message testkit.JSON) testkit.Reply {
	t.Helper()
	cmd.Stdin, cmd.Stderr = strings.NewReader(string(message)+"\n"), t.Output()
	answer, err := cmd.Output()
	testkit.Check(t, err)
	return testkit.Reply{JSON: testkit.JSON(answer)}
}

func wantRefusal(t *testing.T, cmd *exec.Cmd, parts ...string) {
	t.Helper()
	output, err := cmd.CombinedOutput()
	testkit.Equal(t, "exit", fmt.Sprint(err), "exit status 1")
	testkit.Contains(t, string(output), parts...)
}

func TestProgramWrittenForUpstream(t *testing.T) {
	program := buildOutside(t)
	getOrder := testkit.ToolCall(1, "get_order", `{"id":2}`)

	t.Run("serves the only store and flushes its reads", func(t *testing.T) {
		db := pgtest.NewDatabase(t)
		converse(t, command(t, program, "DATABASE_URL="+db, withToken), getOrder).OK(t).Want(t, `{"id":2}`)
		testkit.Equal(t, "rows", countRows(t, db, firstStore, "tool = 'get_order' AND caller = 'stdio'"), 1)
	})
	t.Run("finishes a call after SIGTERM", func(t *testing.T) {
		db := pgtest.NewDatabase(t)
		cmd := command(t, program, "DATABASE_URL="+db, withToken)
		// Input stays open, so only the signal can end the program.
		input, err := cmd.StdinPipe()
		testkit.Check(t, err)
		fmt.Fprintln(input, testkit.ToolCall(1, "terminate", `{}`))
		answer, err := cmd.Output()
		testkit.Check(t, err)
		testkit.Reply{JSON: testkit.JSON(answer)}.OK(t).Want(t, `{"finished":true}`)
		testkit.Equal(t, "rows", countRows(t, db, firstStore, "tool = 'terminate' AND outcome = 'ok'"), 1)
	})
	t.Run("needs an admin token", func(t *testing.T) {
		wantRefusal(t, command(t, program, "DATABASE_URL="+pgtest.NewDatabase(t)), "AdminTokens", "mcp.Config.AdminToken")
	})
	t.Run("needs a default among several stores", func(t *testing.T) {
		db := twoStores(t)
		wantRefusal(t, command(t, program, "DATABASE_URL="+db, withToken), "2 are active", "DefaultStore")
		converse(t, command(t, program, "DATABASE_URL="+db, withToken, "DEFAULT_STORE="+secondStore), getOrder).OK(t)
		testkit.Equal(t, "rows", countRows(t, db, secondStore, "true"), 1)
	})
}

func TestExample(t *testing.T) {
	const dir = "../../examples/gocommerce"
	program := build(t, dir, read(t, dir+"/go.mod"))
	database := "DATABASE_URL=" + pgtest.NewDatabase(t)

	stdio := command(t, program, database, withToken)
	stdio.Args = append(stdio.Args, "-stdio")
	hello := testkit.Request(1, "initialize", `{"protocolVersion":"2024-11-05","capabilities":{},"clientInfo":{"name":"test","version":"1"}}`)
	converse(t, stdio, hello).Want(t, `{"result":{"serverInfo":{"name":"example-store"}}}`)

	free, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	testkit.Check(t, err)
	addr := free.Addr().String()
	testkit.Check(t, free.Close())
	serve := command(t, program, database, withToken)
	serve.Args = append(serve.Args, "-addr", addr)
	testkit.Check(t, serve.Start())
	awaitListener(t, addr)
	call(t, testkit.Client{URL: "http://" + addr, Token: adminToken}, adminRoute, "mark_order_paid", `{"order_id":2}`).OK(t).Want(t, `{"payment_status":"paid"}`)
	testkit.Check(t, serve.Process.Signal(syscall.SIGTERM))
	testkit.Check(t, serve.Wait())
}

func awaitListener(t *testing.T, addr string) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", addr); err == nil {
			conn.Close()
			return
		}
	}
	t.Fatalf("nothing listens on %s", addr)
}
