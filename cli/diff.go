package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/tooling/powers"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

func (a *app) diffCommand() *cobra.Command {
	var format string
	var failOnWider bool
	cmd := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Show what each profile gains and loses",
		Long: "Compare two tool folders, or \"builtin\", as a server would enforce them. No store is contacted.\n\n" +
			"With --fail-on-wider, exits with 1 if any power grew, or a changed expression might have let it.",
		Example: a.examples("diff builtin tools.d", "diff --fail-on-wider --format github base/tools.d tools.d"),
		Args:    cobra.ExactArgs(2),
		RunE: func(_ *cobra.Command, args []string) error {
			before, err := a.powersIn(args[0])
			if err != nil {
				return err
			}
			after, err := a.powersIn(args[1])
			if err != nil {
				return err
			}
			changes := powers.DiffSets(before, after)
			wider := slices.ContainsFunc(changes, func(c powers.Change) bool { return c.Wider })
			if err := a.printChanges(changes, format, failOnWider); err != nil || !wider || !failOnWider {
				return err
			}
			return errReported
		},
	}
	cmd.Flags().BoolVar(&failOnWider, "fail-on-wider", false, "exit with 1 if any power may have grown")
	cmd.Flags().StringVar(&format, "format", "text", "text, json, or github to annotate a pull request")
	return cmd
}

func (a *app) powersIn(dir string) ([]powers.Powers, error) {
	// An empty name, as from an unset variable, must not stand for ./tools.d.
	if dir == "" {
		return nil, misusef("name two folders, or \"builtin\"")
	}
	source, err := a.namedFolder([]string{dir})
	if err != nil {
		return nil, err
	}
	set, findings := source.Load(nil)
	if set == nil {
		return nil, findings.Err()
	}
	return powers.OfSet(set), nil
}

func (a *app) printChanges(changes []powers.Change, format string, failOnWider bool) error {
	switch format {
	case "json":
		return printJSON(a.Stdout, map[string][]powers.Change{"changes": append([]powers.Change{}, changes...)})
	case "text", "github":
	default:
		return misusef("--format must be text, json or github")
	}
	for _, c := range changes {
		label, severity := "narrower", "notice"
		if c.Neutral {
			label = "neutral"
		}
		if c.Wider {
			label, severity = "wider", "warning"
		}
		if c.Wider && failOnWider {
			severity = "error"
		}
		if format == "github" {
			a.printf("%s\n", annotation(severity, registry.Finding{File: c.File, Message: c.String()}))
		} else {
			a.printf("%-9s %s\n", label, visible(c.String()))
		}
	}
	if len(changes) == 0 {
		a.printf("No power has changed.\n")
	}
	return nil
}
