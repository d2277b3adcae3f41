// Package toolfile reads the YAML of one tool file and reports faults at
// their exact line and column. It knows YAML, not what a tool is.
package toolfile

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/bom"
)

// MaxSize is the largest tool file read, in bytes.
const MaxSize = 256 << 10

const (
	// maxNodes counts aliases as written out, which stops an alias bomb.
	maxNodes    = 100_000
	maxFindings = 100
)

// A File is a parsed tool file, and collects the findings on it.
type File struct {
	Name string
	// Text is the content as UTF-8 with \n line ends.
	Text string
	// Root is nil when the YAML could not be read.
	Root     *Node
	Findings Findings

	lines []string
	// runes caches lines by character: one line can hold every value of the file.
	runes map[int][]rune
	// blocks holds, by indent, the last line found to be inside a block of text.
	blocks map[int]int
	nodes  int
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Parse reads a tool file. name is used in findings only.
func Parse(name string, data []byte) *File {
	f := &File{Name: name, runes: map[int][]rune{}, blocks: map[int]int{}}
	if len(data) > MaxSize {
		f.Report(Span{1, 1, 1}, Error, "the file is larger than the limit of 256 KiB; shorten it")
		return f
	}
	f.Text = lineEnds.Replace(string(bom.Decode(data)))
	f.lines = strings.Split(f.Text, "\n")
	if !f.isText() {
		return f
	}
	first, second, err := decode(f.Text)
	switch {
	case err != nil:
		f.syntaxError(err)
	case first == nil || first.Tag == "!!null":
		f.Report(Span{1, 1, 1}, Error, "the file is empty; write a tool or another kind of file in it, or delete it")
	case second != nil:
		f.Report(Span{second.Line, second.Column, 1}, Error, "a second YAML document starts here; keep one in each file, or list several services under services")
	default:
		if root := f.build(first, 0); f.nodes <= maxNodes {
			f.Root = root
		}
	}
	return f
}

// isText reports the first character that YAML would refuse without a position,
// or take for a line end that editors do not show.
func (f *File) isText() bool {
	for i, line := range f.lines {
		margin := indent(line)
		for at, r := range line {
			var fault string
			switch {
			case r == 0 || (r == utf8.RuneError && !strings.HasPrefix(line[at:], "\uFFFD")):
				fault = "the file is not UTF-8 here; save it as UTF-8"
			case (r != '\t' && printable(r) != r) || r == '\u2028' || r == '\u2029' || r == '\uFEFF':
				fault = fmt.Sprintf("the invisible character %U is not allowed; delete it", r)
			case (r == '\u00a0' || r == '\u3000') && at == margin && !f.inBlock(i):
				fault = fmt.Sprintf("the line is indented with %U, which only looks like a space; type plain spaces", r)
			default:
				continue
			}
			f.Report(Span{i + 1, utf8.RuneCountInString(line[:at]) + 1, 1}, Error, "%s", fault)
			return false
		}
	}
	return true
}

// inBlock reports whether the nearest less indented line opens a block of text.
func (f *File) inBlock(i int) bool {
	depth := indent(f.lines[i])
	known, seen := f.blocks[depth]
	// A line outside a block ends the reading, so it is never looked up.
	f.blocks[depth] = i
	for j := i - 1; j >= 0; j-- {
		if seen && j == known {
			return true
		}
		if line := strings.TrimRight(f.lines[j], "+- "); line != "" && indent(line) < depth {
			return strings.HasSuffix(line, "|") || strings.HasSuffix(line, ">")
		}
	}
	return false
}

func indent(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

// newerVersion matches a %YAML 1.2 directive, up to its last digit. The parser reads
// such a file, but refuses to be told so.
var newerVersion = regexp.MustCompile(`\A((?:[ \t]*(?:#.*)?\n|%.*\n)*%YAML[ \t]+1\.)2\b`)

// decode returns the content of the first document, and of a further one that has any.
func decode(text string) (first, second *yaml.Node, err error) {
	// A panic of the parser on a malformed file must not end a server that reloads.
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("%v", r)
		}
	}()
	dec := yaml.NewDecoder(strings.NewReader(newerVersion.ReplaceAllString(text, "${1}1")))
	for {
		var doc yaml.Node
		if err := dec.Decode(&doc); errors.Is(err, io.EOF) {
			return first, nil, nil
		} else if err != nil {
			return nil, nil, err
		}
		switch {
		case len(doc.Content) == 0 || doc.Content[0].Tag == "!!null":
		case first == nil:
			first = doc.Content[0]
		default:
			return first, doc.Content[0], nil
		}
	}
}

// A Span is a place in the file.
type Span struct{ Line, Column, Length int }

// Report adds a finding, unless the same one stands already.
func (f *File) Report(at Span, severity Severity, format string, args ...any) {
	at = f.within(at)
	finding := Finding{
		File: f.Name, Line: at.Line, Column: at.Column, length: at.Length,
		Warning: severity == Warning, Message: jsonvalue.Clip(fmt.Sprintf(format, args...), 1000),
		source: f.line(at.Line),
	}
	if f.Findings.count(severity) >= maxFindings {
		return
	}
	for _, earlier := range f.Findings {
		if earlier == finding {
			return
		}
	}
	f.Findings = append(f.Findings, finding)
}

// Full reports whether further errors are dropped, so that wording them is wasted.
func (f *File) Full() bool { return f.Findings.count(Error) >= maxFindings }

// within moves a place into the file: YAML puts a missing value past the end.
func (f *File) within(at Span) Span {
	at.Line = max(1, min(at.Line, len(f.lines)))
	at.Column = max(1, min(at.Column, len(f.characters(at.Line))+1))
	return at
}

func (f *File) characters(n int) []rune {
	if f.runes[n] == nil {
		f.runes[n] = []rune(f.line(n))
	}
	return f.runes[n]
}

func (f *File) line(n int) string {
	if n < 1 || n > len(f.lines) {
		return ""
	}
	return f.lines[n-1]
}
