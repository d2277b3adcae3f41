package cli

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/suggest"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/schema"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// A listedService is one entry of "services --json".
type listedService struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	File        string          `json:"file,omitempty"`
	Rights      []string        `json:"rights"`
	Mutating    bool            `json:"mutating"`
	Idempotent  bool            `json:"idempotent"`
	Everything  []string        `json:"everything,omitempty"`
	Input       json.RawMessage `json:"input,omitempty"`
	Output      json.RawMessage `json:"output,omitempty"`
	Meta        json.RawMessage `json:"meta,omitempty"`
	Incidental  []string        `json:"incidental,omitempty"`
	Effect      *service.Effect `json:"effect,omitempty"`
}

func (a *app) servicesCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "services [NAME]",
		Short:   "Show what a tool can bind",
		Long:    "List the services, or show one with its rights, its effect and its input and output fields.\n\nA field marked ? may be absent.",
		Example: a.examples("services", "services orders.refund"),
		Args:    cobra.MaximumNArgs(1), ValidArgsFunction: a.completeServices,
		RunE: func(_ *cobra.Command, args []string) error {
			services, findings := a.toolSource(a.flags.tools).Contracts()
			if err := findings.Err(); err != nil {
				return err
			}
			if len(args) == 1 {
				s, err := a.findService(args[0])
				if err != nil {
					return err
				}
				if !asJSON {
					return a.printService(s)
				}
				services = []*registry.Contract{s}
			}
			var rows [][]string
			var listed []listedService
			for _, s := range services {
				rows = append(rows, []string{s.Name, kindOf(s.Mutating), strings.Join(s.Rights, ","), s.Description})
				listed = append(listed, listedService{s.Name, s.Description, s.File, append([]string{}, s.Rights...), s.Mutating, s.Idempotent, s.Everything, s.Input, s.Output, s.Meta, s.Incidental, s.Effect})
			}
			if asJSON {
				return printJSON(a.Stdout, map[string][]listedService{"services": listed})
			}
			return printTable(a.Stdout, "SERVICE KIND RIGHTS DESCRIPTION", rows)
		},
	}
	a.toolFolderFlag(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON, with the schemas in full")
	return cmd
}

func (a *app) serviceNames() (names []string) {
	services, _ := a.toolSource(a.flags.tools).Contracts()
	for _, s := range services {
		names = append(names, s.Name)
	}
	return names
}

func (a *app) completeServices(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return a.serviceNames(), cobra.ShellCompDirectiveNoFileComp
}

func (a *app) findService(name string) (*registry.Contract, error) {
	services, findings := a.toolSource(a.flags.tools).Contracts()
	for _, s := range services {
		if s.Name == name {
			return s, nil
		}
	}
	return nil, cmp.Or(findings.Err(), misusef("unknown service %q%s", name, suggest.Hint(name, a.serviceNames())))
}

func (a *app) printService(s *registry.Contract) error {
	kind := kindOf(s.Mutating)
	if s.Mutating && !s.Idempotent {
		kind += "; a repeat may take effect twice"
	}
	a.printf("%s: %s\n\nRights  %s\nKind    %s\n", s.Name, s.Description, cmp.Or(strings.Join(s.Rights, ", "), "none"), kind)
	if s.Route.Path != "" {
		a.printf("Route   %s %s\n", s.Route.Method, s.Route.Path)
	}
	if s.File != "" {
		a.printf("File    %s\n", s.File)
	}
	for _, field := range s.Everything {
		a.printf("Note    leaving out %s means everything\n", field)
	}
	if s.Mutating {
		a.printEffect(s.Effect)
	}
	p := typePrinter{app: a}
	p.fields("Input", s.InputType)
	a.printf("\ndata: %s\n", p.spell(s.DataType, "Data"))
	if s.MetaType.Kinds == schema.Object {
		a.printf("meta: %s\n", p.spell(s.MetaType, "Meta"))
	}
	// Printing a record can name further ones.
	for i := 0; i < len(p.records); i++ {
		p.fields(p.records[i].Name, p.records[i])
	}
	return nil
}

// A typePrinter prints each named record once.
type typePrinter struct {
	*app
	records []*schema.Type
}

func (p *typePrinter) fields(title string, t *schema.Type) {
	p.printf("\n%s\n", title)
	for _, name := range slices.Sorted(maps.Keys(t.Fields)) {
		p.printf("  %-26s %s\n", fieldLabel(name, t.Fields[name]), p.spell(t.Fields[name], ""))
	}
	if len(t.Fields) == 0 {
		p.printf("  (no named fields)\n")
	}
}

func fieldLabel(name string, t *schema.Type) string {
	if t.Optional() {
		return name + "?"
	}
	return name
}

func (p *typePrinter) spell(t *schema.Type, fallbackName string) string {
	name := cmp.Or(t.Name, fallbackName)
	switch {
	case !t.Known():
		return "anything"
	case t.Enum != nil:
		return strings.Join(t.Enum, " | ")
	case t.Kinds&schema.Array != 0:
		return "list of " + p.spell(t.Item(), fallbackName)
	case len(t.Fields) == 0:
		return strings.TrimPrefix(strings.TrimPrefix(t.Kinds.String(), "an "), "a ")
	case name == "":
		var parts []string
		for _, field := range slices.Sorted(maps.Keys(t.Fields)) {
			parts = append(parts, fieldLabel(field, t.Fields[field])+": "+p.spell(t.Fields[field], ""))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case !slices.ContainsFunc(p.records, func(r *schema.Type) bool { return r.Name == name }):
		p.records = append(p.records, &schema.Type{Name: name, Fields: t.Fields})
	}
	return name
}
