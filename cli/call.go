package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"log/slog"

	"github.com/spf13/cobra"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/bom"
	"github.com/gocommerce-mcp/gocommerce-mcp/server"
)

func (a *app) callCommand() *cobra.Command {
	var compact bool
	cmd := &cobra.Command{
		Use:   "call TOOL [JSON]",
		Short: "Call one tool",
		Long: "Call one tool as an agent would, through the same checks and onto the same trail.\n\n" +
			"JSON holds the arguments; - reads them from standard input. A refusal exits with 1.",
		Example: a.examples(`call --sandbox get_order '{"id": 1}'`, `call --sandbox list_orders --json`),
		Args:    cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			arguments, err := a.callArguments(args[1:])
			if err != nil {
				return err
			}
			return a.withServer(cmd.Context(), slog.LevelWarn, func(srv *server.Server, _ *target) error {
				result, err := srv.Call(cmd.Context(), args[0], arguments)
				return a.printResult(result, err, compact)
			})
		},
	}
	a.dispatchFlags(cmd)
	cmd.Flags().BoolVar(&compact, "json", false, "print the result on one line, and a refusal as {\"error\": text}")
	return cmd
}

func (a *app) callArguments(args []string) (json.RawMessage, error) {
	switch {
	case len(args) == 0:
		return nil, nil
	case args[0] != "-":
		return []byte(args[0]), nil
	}
	return io.ReadAll(io.LimitReader(bom.NewReader(a.Stdin), jsonvalue.MaxMessage+1))
}

func (a *app) printResult(result json.RawMessage, refusal error, compact bool) error {
	switch {
	case refusal != nil && compact:
		return errors.Join(json.NewEncoder(a.Stdout).Encode(map[string]string{"error": refusal.Error()}), errReported)
	case refusal != nil:
		return errors.New(visible(refusal.Error()))
	case !compact:
		var indented bytes.Buffer
		if err := json.Indent(&indented, result, "", "  "); err != nil {
			return err
		}
		result = indented.Bytes()
	}
	a.printf("%s\n", result)
	return nil
}
