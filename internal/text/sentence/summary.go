package sentence

import (
	"fmt"
	"slices"
	"strings"
)

// A Sentence keeps its values apart from its words, so that an agent and a
// merchant can each be told in their own way. It is a stored format.
type Sentence []Part

// A Part is plain text, unless it has a Kind.
type Part struct {
	Kind Kind   `json:"kind,omitempty"`
	Text string `json:"text"`
}

// A Kind says what a Part's text is.
type Kind string

// The kinds.
const (
	// Start and End are RFC 3339 times that bound a span.
	Start Kind = "start"
	End   Kind = "end"
	// UnknownEffect is the name of a service that does not say what it changes.
	UnknownEffect Kind = "unknown_effect"
)

// Add appends a part, and joins it to the one before if both are plain.
func (s Sentence) Add(p Part) Sentence {
	if last := len(s) - 1; last >= 0 && s[last].Kind == "" && p.Kind == "" {
		s[last].Text += p.Text
		return s
	}
	return append(s, p)
}

// IsPlain reports whether String loses nothing.
func (s Sentence) IsPlain() bool {
	return !slices.ContainsFunc(s, func(p Part) bool { return p.Kind != "" })
}

// String words the sentence for an agent.
func (s Sentence) String() string {
	var text strings.Builder
	for _, p := range s {
		switch p.Kind {
		case Start, End:
			text.WriteString(Word(p.Text))
		case UnknownEffect:
			text.WriteString("Call " + p.Text + ", whose effect is not known")
		default:
			text.WriteString(p.Text)
		}
	}
	return text.String()
}

// A Summary says what a call does: how many changes, and the first few. It is a stored format.
type Summary struct {
	Changes int        `json:"changes"`
	First   []Sentence `json:"first,omitempty"`
	// Target is the tool that a batch names.
	Target string `json:"target,omitempty"`
}

// String words the summary for an agent.
func (s Summary) String() string {
	switch s.Changes {
	case 0:
		return "No changes"
	case 1:
		return s.Examples(Sentence.String)
	}
	return fmt.Sprintf("%d changes: %s", s.Changes, s.Examples(Sentence.String))
}

// Examples words the first changes, and counts the rest.
func (s Summary) Examples(word func(Sentence) string) string {
	var texts []string
	for _, first := range s.First {
		texts = append(texts, word(first))
	}
	if more := s.Changes - len(s.First); more > 0 {
		texts = append(texts, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(texts, "; ")
}

// Clean returns a copy in which each text has been through clean.
func (s Summary) Clean(clean func(string) string) Summary {
	cleaned := Summary{Changes: s.Changes, Target: s.Target}
	for _, first := range s.First {
		parts := slices.Clone(first)
		for i := range parts {
			parts[i].Text = clean(parts[i].Text)
		}
		cleaned.First = append(cleaned.First, parts)
	}
	return cleaned
}

// FirstFew keeps the first of many sentences of one kind, and counts the rest.
func FirstFew(texts []string) []string {
	const few = 3
	if len(texts) <= few+1 {
		return texts
	}
	return append(slices.Clip(texts[:few]), fmt.Sprintf("The like holds for %d more.", len(texts)-few))
}

// Briefly joins the first few texts, and counts the rest.
func Briefly(texts []string, most int) string {
	if len(texts) <= most {
		return strings.Join(texts, "; ")
	}
	return fmt.Sprintf("%s; and %d more", strings.Join(texts[:most], "; "), len(texts)-most)
}
