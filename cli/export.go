package cli

import (
	"bufio"
	"encoding/csv"
	"encoding/json"
	"errors"
	"iter"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
)

func (a *app) auditExportCommand() *cobra.Command {
	var format string
	cmd := &cobra.Command{
		Use:     "export",
		Short:   "Write rows as JSON Lines or CSV, oldest first",
		Example: a.examples("audit export --sandbox > writes.jsonl", "audit export --sandbox --kind all --format csv > calls.csv"),
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			filter, err := readFilter(cmd)
			if err != nil {
				return err
			}
			if format != "jsonl" && format != "csv" {
				return misusef("--format must be jsonl or csv")
			}
			return a.withTrail(cmd.Context(), toRead, func(calls *audit.Trail, _ *target) error {
				out := bufio.NewWriter(a.Stdout)
				if format == "jsonl" {
					lines := json.NewEncoder(out)
					return errors.Join(eachRow(calls.Rows(cmd.Context(), filter), func(r audit.Row) error { return lines.Encode(r) }), out.Flush())
				}
				// Without the mark, Excel reads UTF-8 as another encoding. A write error stays in out.
				_, _ = out.WriteString("\uFEFF" + csvHeader + "\n")
				table := csv.NewWriter(out)
				err := eachRow(calls.Rows(cmd.Context(), filter), func(r audit.Row) error { return table.Write(csvRecord(r)) })
				table.Flush()
				return errors.Join(err, out.Flush())
			})
		},
	}
	a.storeFlags(cmd)
	filterFlags(cmd)
	cmd.Flags().StringVar(&format, "format", "jsonl", "jsonl, or csv for a spreadsheet")
	return cmd
}

const csvHeader = "id,called_at,kind,tool,outcome,reason,caller,transport,client,duration_ms,arguments,detail,approved_by,resolved_by,idempotency_key,hash,summary,record,profile,parent_id,undoes"

func csvRecord(r audit.Row) []string {
	record := []string{
		strconv.FormatInt(r.ID, 10), r.CalledAt.Format(time.RFC3339Nano), string(r.Kind), r.Tool, r.Outcome, r.Reason,
		r.Caller, r.Transport, r.Client, strconv.FormatInt(r.DurationMS, 10), string(r.Arguments), r.Detail,
		r.ApprovedBy, r.ResolvedBy, r.IdempotencyKey, r.ChainHash, r.Summary, r.Record, r.Profile, rowOrNothing(r.ParentID), rowOrNothing(r.Undoes),
	}
	for i, cell := range record {
		record[i] = asText(cell)
	}
	return record
}

func rowOrNothing(id int64) string {
	if id == 0 {
		return ""
	}
	return strconv.FormatInt(id, 10)
}

// asText keeps a spreadsheet from running a cell as a formula. Some locales
// split lines at semicolons or tabs, so a formula may start after one too.
func asText(cell string) string {
	var b strings.Builder
	atStart := true
	for _, r := range cell {
		if atStart && strings.ContainsRune("=+-@＝＋－＠", r) {
			b.WriteByte('\'')
		}
		b.WriteRune(r)
		atStart = strings.ContainsRune(";\t\r\n", r) || (atStart && (unicode.IsSpace(r) || r == '"'))
	}
	return b.String()
}

func eachRow(rows iter.Seq2[audit.Row, error], write func(audit.Row) error) error {
	for row, err := range rows {
		if err == nil {
			err = write(row)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
