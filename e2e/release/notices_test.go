package release

import (
	"io"
	"mime/quotedprintable"
	"net"
	"net/mail"
	"net/textproto"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// The owner has chosen to be told of holds, and the notice of this approval is the first that waits for them.
func wantStoredNotice(t *testing.T, tr *trail, approval string) {
	t.Helper()
	l, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	kit.Check(t, err)
	defer l.Close()
	first := make(chan string, 1)
	go func() {
		defer l.Close()
		if conn, err := l.Accept(); err == nil {
			first <- takeLetter(textproto.NewConn(conn))
		}
	}()
	server := tr.serve(t, "--smtp", "smtp://"+l.Addr().String()+"?from=agents@shop.example")
	letter, err := mail.ReadMessage(strings.NewReader(kit.Await(t, "a letter", first)))
	kit.Check(t, err)
	text, err := io.ReadAll(quotedprintable.NewReader(letter.Body))
	kit.Check(t, err)
	kit.Contains(t, letter.Header.Get("To"), ownerAddress)
	kit.Contains(t, string(text), "Approval "+approval+" waits", "$300.00")
	server.Stop(t).Want(t, 0)
}

// takeLetter is a mail server that agrees to everything. A failure shows as an empty letter.
func takeLetter(conn *textproto.Conn) (letter string) {
	defer conn.Close()
	_ = conn.PrintfLine("220 ready")
	for {
		switch command, err := conn.ReadLine(); {
		case err != nil, command == "QUIT":
			_ = conn.PrintfLine("221 bye")
			return letter
		case command == "DATA":
			_ = conn.PrintfLine("354 go on")
			data, _ := conn.ReadDotBytes()
			letter = string(data)
		}
		_ = conn.PrintfLine("250 ok")
	}
}
