package cli

import (
	"context"
	"encoding/json"
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/dispatcher"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// A listedTool is one entry of "list --json".
type listedTool struct {
	Name       string          `json:"name"`
	Mutating   bool            `json:"mutating"`
	Rights     []string        `json:"rights"`
	Service    string          `json:"service"`
	Toolset    string          `json:"toolset,omitempty"`
	File       string          `json:"file,omitempty"`
	Bytes      int             `json:"bytes"`
	Definition json.RawMessage `json:"definition"`
}

func (a *app) listCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the tools that would be served",
		Long: "List the tools that a server with these flags would offer a caller with every right.\n\n" +
			"BYTES is the size of the tool's definition, which takes up room in a model's context.\n" +
			"No store is contacted; its flags are accepted so that one set serves every command.",
		Example: a.examples("list", "list --tools builtin --toolsets all --json"),
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			set, profile, err := a.loadTools()
			if err != nil {
				return err
			}
			offered, err := a.offered(cmd.Context(), set, a.flags.Profile)
			if err != nil {
				return err
			}
			tools := []listedTool{}
			for _, t := range offered.List(cmd.Context()) {
				definition, err := protocol.Definition(t)
				if err != nil {
					return err
				}
				tools = append(tools, listedTool{t.Name, t.Mutating, append([]string{}, t.Rights...), t.Request.Service.Name, t.Toolset, t.File, len(definition), definition})
			}
			if asJSON {
				return printJSON(a.Stdout, map[string][]listedTool{"tools": tools})
			}
			if profile != nil && !profile.AllTools {
				return a.printTools(tools, nil)
			}
			return a.printTools(tools, set.Off())
		},
	}
	a.storeFlags(cmd)
	a.toolFlags(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON, with each definition as clients get it")
	return cmd
}

// offered asks a dispatcher, so that the list cannot differ from a server's.
func (a *app) offered(ctx context.Context, set *registry.Set, profile string) (*registry.Set, error) {
	inMemory, err := audit.Open(ctx, audit.Options{})
	if err != nil {
		return nil, err
	}
	d, err := dispatcher.New(ctx, set, dispatcher.Config{Trail: inMemory, Profile: profile, ReadOnly: a.flags.ReadOnly, Rights: a.flags.Rights})
	if err != nil {
		return nil, errors.Join(err, inMemory.Close())
	}
	anyone := service.WithCaller(ctx, service.Caller{ID: "anyone", AllRights: true})
	return d.Tools(anyone), inMemory.Close()
}

func (a *app) printTools(tools []listedTool, off []string) error {
	var rows [][]string
	total := 0
	for _, t := range tools {
		total += t.Bytes
		rows = append(rows, []string{t.Name, kindOf(t.Mutating), strings.Join(t.Rights, ","), t.Service, strconv.Itoa(t.Bytes)})
	}
	if err := printTable(a.Stdout, "TOOL KIND RIGHTS SERVICE BYTES", rows); err != nil {
		return err
	}
	a.printf("\n%s, %d bytes\n", count(len(tools), "tool"), total)
	if len(off) > 0 {
		a.printf("Toolsets off: %s\n", strings.Join(off, ", "))
	}
	return nil
}

func kindOf(mutating bool) string {
	if mutating {
		return "write"
	}
	return "read"
}
