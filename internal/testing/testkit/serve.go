package testkit

import (
	"strings"
	"testing"
)

const anyPort = "--listen=127.0.0.1:0"

// A Server is a running "mcpctl serve" or "mcpctl sandbox". Its Token is the
// one it printed, or else the bootstrap credential.
type Server struct {
	*Process
	Client
	// Banner is what it printed before the client settings.
	Banner string
}

// Serve starts "mcpctl serve" on a free port.
func (h *Home) Serve(t testing.TB, flags ...string) *Server {
	t.Helper()
	return h.listening(t, "Settings", h.Args("serve", append([]string{anyPort}, flags...)...))
}

// Sandbox starts "mcpctl sandbox" on a free port.
func (h *Home) Sandbox(t testing.TB, flags ...string) *Server {
	t.Helper()
	return h.listening(t, "Sign-in", append([]string{"sandbox", anyPort}, flags...))
}

// listening reads the banner up to the line that starts with last.
func (h *Home) listening(t testing.TB, last string, args []string) *Server {
	t.Helper()
	s := &Server{Process: h.Start(t, args...)}
	for _, entry := range h.Env {
		if token, ok := strings.CutPrefix(entry, TokenEnv+"="); ok {
			s.Token = token
		}
	}
	for line := ""; !strings.HasPrefix(line, last); line = s.ReadLine(t) {
		s.Banner += line + "\n"
		switch words := strings.Fields(line); {
		case len(words) < 2:
		case words[0] == "MCP", words[0] == "Sandbox":
			s.URL = strings.TrimSuffix(words[1], "/mcp")
		case words[0] == "Token" && s.Token == "":
			s.Token = words[1]
		}
	}
	return s
}

// A Stdio is a running "mcpctl stdio".
type Stdio struct{ *Process }

// Stdio starts "mcpctl stdio".
func (h *Home) Stdio(t testing.TB, flags ...string) Stdio {
	t.Helper()
	s := Stdio{h.Start(t, h.Args("stdio", flags...)...)}
	// Until it answers, a signal could arrive before its handler does.
	s.Send(t, Request(1, "ping", "")).Want(t, `{"result":{}}`)
	return s
}

// Receive returns the next message.
func (s Stdio) Receive(t testing.TB) Reply {
	t.Helper()
	return Reply{JSON(s.ReadLine(t))}
}

// Send sends a message and returns the next that comes back.
func (s Stdio) Send(t testing.TB, message JSON) Reply {
	t.Helper()
	s.WriteLine(t, message)
	return s.Receive(t)
}

// Call calls a tool.
func (s Stdio) Call(t testing.TB, tool string, arguments JSON) Reply {
	t.Helper()
	return s.Send(t, ToolCall(1, tool, arguments))
}
