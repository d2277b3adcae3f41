package bounded

import (
	"database/sql/driver"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"modernc.org/sqlite"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/names"
)

// Nothing interrupts a function, and some of SQLite's take minutes on two long texts.
// Those that a shop has no use for are refused, and the others are replaced.
var refusedFunctions = []string{"unhex", "json_patch", "jsonb_patch"}

// maxTrimmed bounds the characters to trim, in bytes.
const maxTrimmed = 200

// sqliteDriver has those, and functions that know more than ASCII.
var sqliteDriver = sync.OnceValue(func() *sqlite.Driver {
	d := new(sqlite.Driver)
	for name, change := range map[string]func(string) string{"upper": strings.ToUpper, "lower": strings.ToLower, "fold": names.Fold} {
		d.MustRegisterDeterministicScalarFunction(name, 1, func(_ *sqlite.FunctionContext, args []driver.Value) (driver.Value, error) {
			if text, isText := args[0].(string); isText {
				return change(text), nil
			}
			return args[0], nil
		})
	}
	for name, trim := range map[string]func(string, string) string{"trim": strings.Trim, "ltrim": strings.TrimLeft, "rtrim": strings.TrimRight} {
		registerOnTexts(d, name, 2, func(texts []string) (driver.Value, error) {
			if len(texts[1]) > maxTrimmed {
				return nil, fmt.Errorf("%s takes at most %d bytes of characters to remove", name, maxTrimmed)
			}
			return trim(texts[0], texts[1]), nil
		})
	}
	registerOnTexts(d, "instr", 2, instr)
	registerOnTexts(d, "replace", 3, replace)
	return d
})

// registerOnTexts adds a function that is NULL if an argument is.
func registerOnTexts(d *sqlite.Driver, name string, count int32, function func([]string) (driver.Value, error)) {
	d.MustRegisterDeterministicScalarFunction(name, count, func(_ *sqlite.FunctionContext, args []driver.Value) (result driver.Value, err error) {
		if !slices.Contains(args, nil) {
			texts := make([]string, len(args))
			for i, arg := range args {
				texts[i] = textOf(arg)
			}
			result, err = function(texts)
		}
		return result, err
	})
}

func textOf(value driver.Value) string {
	switch value := value.(type) {
	case []byte:
		return string(value)
	case float64:
		if value == math.Trunc(value) {
			return strconv.FormatFloat(value, 'f', 1, 64)
		}
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	return fmt.Sprint(value)
}

func instr(texts []string) (driver.Value, error) {
	before, _, isFound := strings.Cut(texts[0], texts[1])
	if !isFound {
		return int64(0), nil
	}
	return int64(utf8.RuneCountInString(before) + 1), nil
}

func replace(texts []string) (driver.Value, error) {
	text, old, replacement := texts[0], texts[1], texts[2]
	if old == "" {
		return text, nil
	}
	if len(text)+strings.Count(text, old)*(len(replacement)-len(old)) > MaxValue {
		return nil, errTooBig
	}
	return strings.ReplaceAll(text, old, replacement), nil
}
