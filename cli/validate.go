package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/sentence"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

func (a *app) validateCommand() *cobra.Command {
	var format string
	var strict bool
	var rights []string
	cmd := &cobra.Command{
		Use:   "validate [DIR]",
		Short: "Check tool files, offline",
		Long: "Check every file in DIR (default ./tools.d) as a server would at start, and report all findings.\n\n" +
			"Exits with 0 when there is no error, 1 when there is one, and 2 on misuse.",
		Example: a.examples("validate", "validate --strict --format github tools.d"),
		Args:    cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			source, err := a.namedFolder(args)
			if err != nil {
				return err
			}
			source.Rights = rights
			set, findings := source.Load(nil)
			if err := a.printFindings(findings, format); err != nil {
				return err
			}
			faults, warnings := findings.Errors(), findings.Warnings()
			if faults > 0 || (strict && warnings > 0) {
				a.warnf("%s, %s\n", count(faults, "error"), count(warnings, "warning"))
				return errReported
			}
			if format != "json" {
				a.printf("ok: %s in %s, %s\n", describeSet(set), cmp.Or(source.Dir, registry.Builtin), count(warnings, "warning"))
			}
			return nil
		},
	}
	a.folderFlag(cmd)
	cmd.Flags().StringVar(&format, "format", "text", "text, json, or github to annotate a pull request")
	cmd.Flags().BoolVar(&strict, "strict", false, "fail on warnings too")
	cmd.Flags().StringSliceVar(&rights, "known-rights", nil, "the `rights` that your store's modules declare, which then give no warning")
	return cmd
}

func describeSet(set *registry.Set) string {
	parts := []string{count(len(set.All()), "tool")}
	add := func(n int, kind string) {
		if n > 0 {
			parts = append(parts, count(n, kind))
		}
	}
	prompts, resources := set.CountOfferings()
	services, measures := set.CountDeclared()
	add(services, "service")
	add(measures, "measure")
	add(len(set.Profiles()), "profile")
	add(prompts, "prompt")
	add(resources, "resource")
	return sentence.List(parts)
}

func (a *app) folderFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&a.flags.tools, "tools", "", "the same as DIR: a `folder`, or \"builtin\"")
}

// namedFolder never falls back to the built-ins: a check run in the wrong
// place must not pass.
func (a *app) namedFolder(args []string) (registry.Options, error) {
	if len(args) > 0 && a.flags.tools != "" {
		return registry.Options{}, misusef("name the folder once: as DIR or with --tools")
	}
	dir := cmp.Or(strings.Join(args, ""), a.flags.tools, defaultToolsDir)
	switch info, err := os.Stat(dir); {
	case dir == registry.Builtin:
	case err != nil:
		return registry.Options{}, misusef("there is no folder %s; name one, or \"builtin\"", dir)
	case !info.IsDir():
		return registry.Options{}, misusef("%s is a file; name its folder, %s, since tools are checked together", dir, filepath.Dir(dir))
	}
	return a.toolSource(dir), nil
}

func (a *app) printFindings(findings registry.Findings, format string) error {
	switch format {
	case "text":
		a.printf("%s", findings)
	case "json":
		return printJSON(a.Stdout, map[string]registry.Findings{"findings": append(registry.Findings{}, findings...)})
	case "github":
		for _, f := range findings {
			a.printf("%s\n", annotation(string(f.Severity()), f))
		}
	default:
		return misusef("--format must be text, json or github")
	}
	return nil
}

var (
	githubMessage  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	githubProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// annotation writes a finding as a GitHub Actions workflow command.
func annotation(severity string, f registry.Finding) string {
	place := "file=" + githubProperty.Replace(filepath.ToSlash(f.File))
	if f.Line > 0 {
		place += fmt.Sprintf(",line=%d,col=%d", f.Line, f.Column)
	}
	return fmt.Sprintf("::%s %s::%s", severity, place, githubMessage.Replace(f.Message))
}
