package testkit

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

// shownAddress is where the manual says that a server listens.
const shownAddress = "127.0.0.1:8081"

// A Step is a command in a page's console block, and the output shown under it.
type Step struct{ Command, Shown string }

var (
	consoleBlock = regexp.MustCompile("(?s)```console\n(.*?)```")
	// A command runs on through a here-document, or past a line that ends in a backslash.
	consoleCommand = regexp.MustCompile(`(?m)^\$ (.*<<'EOF'\n(?s:.*?)\nEOF|(?:.*\\\n)*.*)\n`)
	loopback       = regexp.MustCompile(`127\.0\.0\.1:\d+`)
)

// Steps returns those of a Markdown page, in order.
func Steps(page string) (steps []Step) {
	for _, block := range consoleBlock.FindAllStringSubmatch(page, -1) {
		outputs := consoleCommand.Split(block[1], -1)
		for i, command := range consoleCommand.FindAllStringSubmatch(block[1], -1) {
			steps = append(steps, Step{command[1], outputs[i+1]})
		}
	}
	return steps
}

// shows reads … as any text within a line, and alone on a line as any lines.
func (s Step) shows(output string) bool {
	wildcards := strings.NewReplacer("\n…\n", "\n(?s:.*\n)?", "…", ".*")
	pattern := wildcards.Replace("\n" + regexp.QuoteMeta(s.Shown))
	if output != "" {
		output = strings.TrimSuffix(output, "\n") + "\n"
	}
	return regexp.MustCompile("^" + pattern + "$").MatchString("\n" + output)
}

// A Reader types a page's commands into a shell, in an empty folder.
type Reader struct {
	*Home
	// Address is that of the server that was started last.
	Address string
}

// NewReader puts program's folder on the shell's PATH.
func NewReader(t testing.TB, program string) *Reader {
	shell := NewHome(t)
	shell.Program = "/bin/sh"
	shell.Env = append(shell.Env, "PATH="+filepath.Dir(program)+string(os.PathListSeparator)+os.Getenv("PATH"))
	return &Reader{Home: shell, Address: shownAddress}
}

// Follow runs the steps, and fails at the first that prints something other than the page shows.
func (r *Reader) Follow(t testing.TB, steps []Step) {
	t.Helper()
	for _, step := range steps {
		if output := r.run(t, step); !step.shows(output) {
			t.Fatalf("$ %s\n%s\nbut the page shows:\n%s", step.Command, output, step.Shown)
		}
	}
}

// Variables and the working folder last from one command to the next.
const (
	restoreShell = `[ ! -f "$HOME/.shell" ] || . "$HOME/.shell"` + "\n"
	saveShell    = "\n" + `{ set | grep '^[A-Z_]*=' | grep -v '^\(BASH\|IFS\|PS.\|PPID\|E\?UID\|SHELLOPTS\)'; export -p; echo "cd '$PWD'"; } >"$HOME/.shell"`
)

func (r *Reader) run(t testing.TB, step Step) (output string) {
	if strings.Contains(step.Command, "mcpctl serve ") && !strings.Contains(step.Command, "--help") {
		return r.serve(t, step.Command)
	}
	script := restoreShell + "exec 2>&1\n" + strings.ReplaceAll(step.Command, shownAddress, r.Address) + saveShell
	for giveUp := time.Now().Add(20 * time.Second); ; time.Sleep(50 * time.Millisecond) {
		output = strings.ReplaceAll(r.Run(t, "-c", script).Stdout, r.Address, shownAddress)
		// A server polls its folder, so an edit takes a moment to show.
		if step.shows(output) || !strings.HasPrefix(step.Command, "curl") || time.Now().After(giveUp) {
			return output
		}
	}
}

// serve leaves the server running on a free port, and returns its banner.
func (r *Reader) serve(t testing.TB, command string) (banner string) {
	server := r.Start(t, "-c", restoreShell+"exec env "+command+" --listen 127.0.0.1:0")
	for line := ""; !strings.HasPrefix(line, "Settings"); banner += line + "\n" {
		line = server.ReadLine(t)
	}
	r.Address = loopback.FindString(banner)
	return strings.ReplaceAll(banner, r.Address, shownAddress)
}
