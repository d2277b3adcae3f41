package cli

import (
	"context"
	"errors"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/tooling/tooltest"
)

func (a *app) testCommand() *cobra.Command {
	var only string
	var verbose bool
	cmd := &cobra.Command{
		Use:   "test [DIR]",
		Short: "Run the tests in tool and profile files",
		Long: "Run the tests of every tool and profile in DIR (default ./tools.d), toolsets included.\n\n" +
			"Each case goes through the real dispatcher, on a fresh sandbox. No real store is contacted.",
		Example: a.examples("test", "test --run refund_order -v"),
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			pattern, err := regexp.Compile(only)
			if err != nil {
				return misusef("--run: %w", err)
			}
			source, err := a.namedFolder(args)
			if err != nil {
				return err
			}
			runner, findings := tooltest.New(source)
			a.printf("%s", findings)
			if runner == nil {
				return errReported
			}
			return a.runCases(cmd.Context(), runner, pattern, verbose)
		},
	}
	a.folderFlag(cmd)
	cmd.Flags().StringVar(&only, "run", "", "run only the cases whose \"tool: name\" matches this `regexp`")
	cmd.Flags().BoolVarP(&verbose, "verbose", "v", false, "list the cases that pass too")
	return cmd
}

func (a *app) runCases(ctx context.Context, runner *tooltest.Runner, pattern *regexp.Regexp, verbose bool) error {
	var passed, failed int
	var untested []string
	for _, suite := range runner.Suites() {
		if len(suite.Cases) == 0 && !suite.Included && pattern.MatchString(suite.Name) {
			untested = append(untested, suite.Name)
		}
		for _, c := range suite.Cases {
			title := suite.Name + ": " + c.Name
			if !pattern.MatchString(title) {
				continue
			}
			failure, err := runner.Run(ctx, c)
			if err = errors.Join(err, ctx.Err()); err != nil {
				return err
			}
			if failure != nil {
				failed++
				a.printf("%s:%d: FAIL %s\n  expected  %s\n  actual    %s\n", suite.File, failure.Line, title, hang(failure.Expected), hang(failure.Actual))
				continue
			}
			if passed++; verbose {
				a.printf("ok   %s\n", title)
			}
		}
	}
	return a.summarise(passed, failed, untested)
}

func hang(text string) string { return strings.ReplaceAll(text, "\n", "\n            ") }

func (a *app) summarise(passed, failed int, untested []string) error {
	if len(untested) > 0 {
		a.printf("Without tests: %s\n", strings.Join(untested, ", "))
	}
	if passed+failed == 0 {
		return errors.New("no test ran")
	}
	a.printf("%d passed, %d failed\n", passed, failed)
	if failed > 0 {
		return errReported
	}
	return nil
}
