package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"
)

// Nothing can be done about a terminal that cannot be written to.

func (a *app) printf(format string, args ...any) { _, _ = fmt.Fprintf(a.Stdout, format, args...) }

func (a *app) warnf(format string, args ...any) { _, _ = fmt.Fprintf(a.Stderr, format, args...) }

func printJSON[T any](w io.Writer, v T) error {
	enc := json.NewEncoder(w)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "  ")
	return enc.Encode(v)
}

// printTable aligns rows under a header.
func printTable(w io.Writer, header string, rows [][]string) error {
	return printAligned(w, append([][]string{strings.Split(header, " ")}, rows...))
}

func printAligned(w io.Writer, rows [][]string) error {
	var lines []string
	for _, row := range rows {
		for i := range row {
			row[i] = visible(row[i])
		}
		lines = append(lines, strings.Join(row, "\t"))
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	_, err := fmt.Fprintln(table, strings.Join(lines, "\n"))
	return cmp.Or(err, table.Flush())
}

// visible escapes what a terminal would act on: agents and customers write these texts.
func visible(text string) string {
	var b strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return b.String()
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}
