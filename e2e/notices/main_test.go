// Package notices holds the built mcpctl to what it tells people, with a real mail server.
package notices

import (
	"fmt"
	"io"
	"mime/quotedprintable"
	"net"
	"net/http"
	"net/mail"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/pgtest"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestMain(m *testing.M) {
	defer pgtest.Stop()
	kit.Main(m)
}

const api = "/api/admin/x/mcp/"

func post(t *testing.T, c kit.Client, route string, body kit.JSON) kit.Response {
	t.Helper()
	return c.Do(t, http.MethodPost, api+route, body, "Content-Type: application/json")
}

func act(t *testing.T, c kit.Client, route string, body kit.JSON) kit.JSON {
	t.Helper()
	response := post(t, c, route, body)
	response.Want(t, http.StatusOK)
	return response.Body.Get("data")
}

func eventually(t *testing.T, what string, isSo func() bool) {
	t.Helper()
	for start := time.Now(); !isSo(); time.Sleep(50 * time.Millisecond) {
		if time.Since(start) > 90*time.Second {
			t.Fatal("gave up waiting for", what)
		}
	}
}

func refund(minor int) kit.JSON {
	return kit.JSON(fmt.Sprintf(`{"order_id":6,"amount_minor":%d}`, minor))
}

var heldFor = regexp.MustCompile(`held for approval (\d+)`)

func approvalIn(t *testing.T, reply string) string {
	t.Helper()
	match := heldFor.FindStringSubmatch(reply)
	if match == nil {
		t.Errorf("the call was not held: %.1000s", reply)
		return ""
	}
	return match[1]
}

// A mailServer is aiosmtpd, which writes what it gets to a folder.
type mailServer struct{ address, dir string }

func startMailServer(t *testing.T) mailServer {
	t.Helper()
	program, err := exec.LookPath("aiosmtpd")
	if err != nil && os.Getenv("REQUIRE_TEST_TOOLS") == "" {
		t.Skip("needs aiosmtpd on PATH")
	}
	kit.Check(t, err)
	s := mailServer{"127.0.0.1:" + kit.Port(t), filepath.Join(t.TempDir(), "mail")}
	cmd := exec.CommandContext(t.Context(), program, "-n", "-l", s.address, "-c", "aiosmtpd.handlers.Mailbox", s.dir)
	kit.Check(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() })
	eventually(t, "the mail server", func() bool {
		conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", s.address)
		return err == nil && conn.Close() == nil
	})
	return s
}

func (s mailServer) url() string { return "smtp://" + s.address + "?from=agents@shop.example" }

type letter struct {
	mail.Header
	text string
}

// letters returns those with this in their subject.
func (s mailServer) letters(t *testing.T, subject string) (letters []letter) {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(s.dir, "new", "*"))
	kit.Check(t, err)
	for _, file := range files {
		raw, err := os.ReadFile(file)
		kit.Check(t, err)
		m, err := mail.ReadMessage(strings.NewReader(string(raw)))
		kit.Check(t, err)
		text, err := io.ReadAll(quotedprintable.NewReader(m.Body))
		kit.Check(t, err)
		if strings.Contains(m.Header.Get("Subject"), subject) {
			letters = append(letters, letter{m.Header, string(text)})
		}
	}
	return letters
}

func (s mailServer) await(t *testing.T, subject string) letter {
	t.Helper()
	eventually(t, "a letter about "+subject, func() bool { return len(s.letters(t, subject)) > 0 })
	return s.letters(t, subject)[0]
}
