package cli

import (
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// durationFlag also takes days, as tool files do.
type durationFlag struct{ value *time.Duration }

func (durationFlag) Type() string { return "duration" }

func (f durationFlag) String() string {
	const day = 24 * time.Hour
	if f.value == nil || *f.value == 0 {
		return "0"
	}
	if *f.value%day == 0 {
		return strconv.Itoa(int(*f.value/day)) + "d"
	}
	return f.value.String()
}

func (f durationFlag) Set(text string) error {
	d, err := registry.ParseDuration(text)
	if err != nil || d < 0 {
		return errors.New("write a length of time such as 90m, 24h or 7d")
	}
	*f.value = d
	return nil
}

// trimmed reads "a, b," as a and b. Nil stays nil.
func trimmed(list []string) []string {
	out := list[:0:0]
	for _, item := range list {
		if item = strings.TrimSpace(item); item != "" {
			out = append(out, item)
		}
	}
	return out
}

func parseID(text string) (int64, error) {
	id, err := strconv.ParseInt(text, 10, 64)
	if err != nil || id < 1 {
		return 0, misusef("%q is not an id", text)
	}
	return id, nil
}
