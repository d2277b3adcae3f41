package cli

import (
	"cmp"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/delivery"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/query"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/server"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

const (
	// oldAnswer is well over the time that a statement may take.
	oldAnswer     = 30 * time.Second
	progressEvery = 2 * time.Second
)

func (a *app) queryCommand() *cobra.Command {
	var asCSV bool
	cmd := &cobra.Command{
		Use:   "query [SQL]",
		Short: "Ask the shop anything, with one SELECT",
		Long: "Run one SQLite SELECT on a copy of the shop, and put the statement on the trail.\n\n" +
			"Each run loads the tables that it needs, and removes its copy afterwards.\n" +
			"Without SQL, it lists the tables and contacts no store.",
		Example: a.examples("query", `query --sandbox 'select status, count(*) from orders group by 1'`, `query --sandbox --csv 'select * from variants' > variants.csv`),
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if asCSV && len(args) == 0 {
				return misusef("--csv goes with a statement")
			}
			a.flags.ReadOnly, a.flags.Toolsets = true, []string{"all"}
			tool, tables, err := a.findQueryTool()
			if err != nil {
				return err
			}
			if len(args) == 0 {
				a.printf("%s\n", escapeControls(tables.Describe()))
				return nil
			}
			return a.withServer(cmd.Context(), slog.LevelWarn, func(srv *server.Server, _ *target) error {
				answer, err := a.ask(cmd.Context(), srv, tool, args[0])
				if err != nil {
					return errors.New(visible(err.Error()))
				}
				defer a.warnOfGaps(answer, time.Now())
				if asCSV {
					return printAnswerAsCSV(a.Stdout, answer)
				}
				return printAligned(a.Stdout, cellsOf(answer, "NULL", func(text string) string { return text }))
			})
		},
	}
	a.storeFlags(cmd)
	a.toolFolderFlag(cmd)
	cmd.Flags().StringVar(&a.flags.Profile, "profile", "", "see only what an agent with the profile of this `name` would (default \"default\")")
	cmd.Flags().BoolVar(&asCSV, "csv", false, "print CSV for a spreadsheet")
	return cmd
}

// findQueryTool returns the profile's tool that takes a statement, and the tables that it can read.
func (a *app) findQueryTool() (string, *query.Layout, error) {
	a.flags.Profile = cmp.Or(a.flags.Profile, registry.DefaultProfile)
	set, profile, err := a.loadTools()
	if err != nil {
		return "", nil, err
	}
	for _, tool := range profile.Tools {
		if tool.Queries() && !tool.Mutating && tool.Arguments.Declares("sql") {
			return tool.Name, set.TablesOf(profile), nil
		}
	}
	return "", nil, fmt.Errorf("the profile %s has no tool that runs SQL; pass another --profile, or --tools builtin", profile.Name)
}

// ask repeats the call for as long as the copy is loading.
func (a *app) ask(ctx context.Context, srv *server.Server, tool, sql string) (answer *query.Answer, err error) {
	var toldAt time.Time
	ctx = delivery.WithProgress(ctx, func(done, total int) {
		if time.Since(toldAt) >= progressEvery {
			toldAt = time.Now()
			a.warnf("loading the shop: %d of %d records\n", done, total)
		}
	})
	ctx = query.ForPerson(ctx, func(whole *query.Answer) { answer = whole })
	for {
		_, err := srv.Call(ctx, tool, jsonvalue.MustEncode(map[string]any{"sql": sql}))
		refusal, isRefusal := errors.AsType[*service.Error](err)
		switch {
		case ctx.Err() != nil:
			return nil, errors.New("interrupted")
		case isRefusal && refusal.Code == query.CodeLoading:
		case err == nil && answer == nil:
			return nil, fmt.Errorf("the tool %s did not run the statement", tool)
		default:
			return answer, err
		}
	}
}

func (a *app) warnOfGaps(answer *query.Answer, answeredAt time.Time) {
	if answer.More {
		a.warnf("warning: the answer was cut after %s; narrow the statement, or read on with OFFSET\n", count(len(answer.Rows), "row"))
	}
	if asOf, err := time.Parse(time.RFC3339, answer.AsOf); err == nil && answeredAt.Sub(asOf) > oldAnswer {
		a.warnf("warning: the answer is old, and may lack what has changed since %s\n", answer.AsOf)
	}
}

func printAnswerAsCSV(w io.Writer, answer *query.Answer) error {
	// Without the mark, Excel reads UTF-8 as another encoding.
	if _, err := io.WriteString(w, "\uFEFF"); err != nil {
		return err
	}
	return csv.NewWriter(w).WriteAll(cellsOf(answer, "", func(text string) string { return asText(escapeControls(text)) }))
}

// cellsOf returns the header and the rows. Only text goes through safe, so a negative number stays a number.
func cellsOf(answer *query.Answer, null string, safe func(string) string) [][]string {
	lines := make([][]string, 1+len(answer.Rows))
	for _, name := range answer.Columns {
		lines[0] = append(lines[0], safe(name))
	}
	for i, row := range answer.Rows {
		cells := make([]string, len(row))
		for j, value := range row {
			switch value := value.(type) {
			case string:
				cells[j] = safe(value)
			case int:
				cells[j] = strconv.Itoa(value)
			case float64:
				cells[j] = strconv.FormatFloat(value, 'f', -1, 64)
			default:
				cells[j] = null
			}
		}
		lines[1+i] = cells
	}
	return lines
}

// escapeControls is milder than visible: it keeps lines, tabs, and the joiners that some scripts need.
func escapeControls(text string) string {
	var b strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			b.WriteString(visible(string(r)))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}
