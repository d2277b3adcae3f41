package toolfile

import (
	"errors"

	"go.yaml.in/yaml/v4"
)

// syntaxError reports the parser's own message, at the position that it gives.
func (f *File) syntaxError(err error) {
	fault, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		f.Report(Span{1, 1, 1}, Error, "bad YAML: %v", err)
		return
	}
	at := Span{fault.Mark.Line, fault.Mark.Column, 1}
	// An unclosed quote or bracket is noticed only on a later line.
	if start := fault.ContextMark.Line; start > 0 && start != at.Line {
		f.Report(at, Error, "bad YAML: %s (%s from line %d)", fault.Message, fault.ContextMsg, start)
		return
	}
	f.Report(at, Error, "bad YAML: %s", fault.Message)
}
