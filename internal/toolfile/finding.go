package toolfile

import (
	"fmt"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
)

// A Finding is one thing wrong with a tool file, and where.
type Finding struct {
	File string `json:"file"`
	// Line and Column count from 1, columns in characters. Both are 0 when
	// the finding is about a whole folder or a tool written in Go.
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Message string `json:"message"`
	// Warning marks a finding that does not stop the tools from loading.
	Warning bool `json:"-"`

	length int
	source string
}

// A Severity says whether a finding stops the server.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Severity is Warning or Error.
func (f Finding) Severity() Severity {
	if f.Warning {
		return Warning
	}
	return Error
}

// MarshalJSON writes the finding with its severity.
func (f Finding) MarshalJSON() ([]byte, error) {
	type fields Finding
	return jsonvalue.Encode(struct {
		fields
		Severity Severity `json:"severity"`
	}{fields(f), f.Severity()})
}

// String gives the one-line form, file:line:col: message.
func (f Finding) String() string {
	message := f.Message
	if f.Warning {
		message = "warning: " + message
	}
	if f.Line == 0 {
		return f.File + ": " + message
	}
	return fmt.Sprintf("%s:%d:%d: %s", f.File, f.Line, f.Column, message)
}

// snippet gives the source line with the culprit underlined, or "".
func (f Finding) snippet() string {
	const width = 160
	line := []rune(strings.Map(printable, strings.ToValidUTF8(f.source, "?")))
	if strings.TrimSpace(string(line)) == "" {
		return ""
	}
	column := min(f.Column-1, len(line))
	start := max(0, column-width)
	line, column = line[start:min(len(line), column+width)], column-start
	length := max(1, min(f.length, len(line)-column))
	return fmt.Sprintf("%5d | %s\n      | %s^%s\n", f.Line, string(line), strings.Repeat(" ", column), strings.Repeat("~", length-1))
}

// printable keeps control characters in a file from reaching a terminal.
func printable(r rune) rune {
	if r < ' ' || (r >= 0x7f && r < 0xa0) {
		return ' '
	}
	return r
}

// Findings are in the order of file, line and column.
type Findings []Finding

// Errors counts the findings that stop the tools from loading.
func (fs Findings) Errors() int { return fs.count(Error) }

// Warnings counts the others.
func (fs Findings) Warnings() int { return fs.count(Warning) }

func (fs Findings) count(s Severity) (n int) {
	for _, f := range fs {
		if f.Severity() == s {
			n++
		}
	}
	return n
}

// String gives every finding with its snippet.
func (fs Findings) String() string {
	var b strings.Builder
	for _, f := range fs {
		b.WriteString(f.String() + "\n" + f.snippet())
	}
	return b.String()
}

// Err returns an error that lists the findings, or nil if all are warnings.
func (fs Findings) Err() error {
	if fs.Errors() == 0 {
		return nil
	}
	return fmt.Errorf("the tools did not load:\n%s", strings.TrimRight(fs.String(), "\n"))
}
